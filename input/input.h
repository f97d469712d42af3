#pragma once

#include <sys/stat.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/stream.h"
#include "os/descriptor.h"
#include "os/stop_request.h"
#include "proto/evidence.h"
#include "proto/time.h"

namespace crashfold {

constexpr std::string_view kStandardInput = "-";

/// The files that a command line names.
struct InputList {
  std::vector<std::string> paths;
  std::vector<std::string> problems;       ///< Folders that couldn't be listed.
  std::optional<std::uint64_t> bytes = 0;  ///< Unknown if one of them is a stream.
};

/// Keeps the order given, and replaces a folder with the regular files below it, sorted. Links to
/// folders are followed only where they are named. No names at all mean standard input.
InputList list_inputs(const std::vector<std::string>& names);

/// An open file, pipe or terminal.
class Input final : public Stream {
 public:
  /// Throws `Error` if it can't be read, or is a device that would never end.
  explicit Input(std::string path);

  [[nodiscard]] bool wait(std::chrono::milliseconds patience) const override;
  /// A pipe also ends shortly after SIGINT or SIGTERM, so that what came through it isn't lost.
  std::string_view read() override;

  [[nodiscard]] int seekable_file() const override { return modified_ ? file_.get() : -1; }

  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// A regular file's.
  [[nodiscard]] std::optional<Time> modified() const { return modified_; }

  /// Empty for standard input, which may be any file, and for a pipe.
  [[nodiscard]] const LogFile& file() const { return log_file_; }

 private:
  std::string path_;
  Descriptor file_;
  std::optional<Time> modified_;
  LogFile log_file_;
  std::optional<StopRequest> stop_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kBlockSize);
  std::uint64_t bytes_read_ = 0;
};

LogFile log_file(const std::string& path, const struct stat& status);
void name_file(LogFile& file, std::string path);

/// A path as messages spell it.
std::string_view input_name(std::string_view path);

}  // namespace crashfold
