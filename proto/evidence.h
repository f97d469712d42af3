#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "proto/key.h"

namespace crashfold {

/// The file that a crash was read from. Names are hashed, since they are only ever compared.
struct LogFile {
  std::uint64_t path = 0;    ///< Absolute, or within its archive. 0 if there is no file.
  std::uint64_t series = 0;  ///< The path without its numbers, which run-1.log and run-2.log share.
  std::uint64_t inode = 0;
  std::int64_t modified = 0;  ///< In nanoseconds since 1970.
  std::int64_t size = 0;
  bool names_job = false;  ///< The event's job is taken from a name such as slurm-8812.out.

  bool operator==(const LogFile&) const = default;
  static void fields(auto& self, auto& field) {
    field("path", self.path);
    field("series", self.series);
    field("inode", self.inode);
    field("modified", self.modified);
    field("size", self.size);
    field("names_job", self.names_job);
  }
};

/// What tells an event from another that got the same key; see docs/counting.md.
struct Evidence {
  /// What the key is made of.
  enum class Basis : std::uint8_t {
    unique,    ///< Nothing that another event could have.
    process,   ///< A host, a pid and addresses.
    time,      ///< A printed time and the frames.
    content,   ///< The input's bytes up to the trace, which another run may print too.
    position,  ///< A client's id and the trace's number.
  };

  Basis basis = Basis::unique;
  /// The input ends in this trace, or a part of the trace is missing.
  bool may_be_partial = false;
  /// A hash of what the trace printed and its key leaves out, such as the fault address.
  std::uint32_t detail = 0;
  /// Equal for a part of a trace and the whole of it. Six bytes; for a printed time, its seconds.
  std::int64_t opening = 0;
  std::vector<Key> former_keys;  ///< What earlier releases made of the same text.
  LogFile file;

  static void fields(auto& self, auto& field) {
    field("basis", self.basis);
    field("may_be_partial", self.may_be_partial);
    field("detail", self.detail);
    field("opening", self.opening);
    field("former_keys", self.former_keys);
    field("file", self.file);
  }
};

/// What was assumed of a crash whose text was read before, where the evidence doesn't settle it.
enum class Assumed : std::uint8_t { nothing, copy, another_run };

const std::vector<std::string_view>& names_of(Evidence::Basis);
const std::vector<std::string_view>& names_of(Assumed);

}  // namespace crashfold
