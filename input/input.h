#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "os/descriptor.h"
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
class Input {
 public:
  /// Throws `Error` if it can't be read, or is a device that would never end.
  explicit Input(std::string path);

  /// False if a stream stayed silent for all of `patience`.
  [[nodiscard]] bool wait(std::chrono::milliseconds patience) const;
  /// The next bytes, in `buffer`. Empty at the end. Throws `Error`.
  std::string_view read(std::span<char> buffer);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// A regular file's.
  [[nodiscard]] std::optional<Time> modified() const { return modified_; }

 private:
  std::string path_;
  Descriptor file_;
  std::optional<Time> modified_;
};

/// A path as messages spell it.
std::string_view input_name(std::string_view path);

}  // namespace crashfold
