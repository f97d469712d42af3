#pragma once

#include <optional>

#include "input/input.h"
#include "input/stream.h"

namespace crashfold {

// docs/inputs.md states these limits.
constexpr int kMaxLayers = 8;
/// An input may unpack to this much, and `kMaxExpansion` times its own size more.
constexpr std::uint64_t kFreeExpansion = 1 << 30;
/// A core is mostly zeros.
constexpr std::uint64_t kFreeExpansionOfCore = std::uint64_t{64} << 30;
constexpr std::uint64_t kMaxExpansion = 2000;

/// An input, or a file in one, with its packing taken off.
class Log : public Stream {
 public:
  /// "logs.tar.gz/node1/job.log" for a member of an archive.
  std::string source;
  std::optional<Time> modified;
  LogFile file;

  /// Enough to tell what it is. Valid until `read` is called.
  [[nodiscard]] virtual std::string_view first_bytes() const = 0;
  /// Whether `read` ended early. It doesn't throw: the failure has been reported.
  [[nodiscard]] virtual bool is_cut() const = 0;
};

/// Whether a file's first bytes are enough to tell its packing and encoding.
bool is_telling(std::string_view head);
/// Whether they begin an archive or a compressed stream.
bool is_packed(std::string_view head);

/// Gives `visit` each log in `input`, which is known by its bytes and not by its name. A plain
/// file's blocks are passed on as they are. Each fault is reported once, and what can be read
/// around it is.
void for_each_log(Input& input, const std::function<void(Log&)>& visit, const FailureSink& failure);

}  // namespace crashfold
