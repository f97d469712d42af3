#pragma once

// The handler's record, whose bytes proto/wire.h describes. Any bytes are safe to give to these.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/crash.h"
#include "proto/error.h"

namespace crashfold {

struct RecordModule {
  std::string path;      ///< As its frames spell it.
  std::string build_id;  ///< In hex, as read from the process's memory. Empty if it has none.
  Address bias = 0;      ///< A frame's address, less its offset.
  /// A position among the descriptors that were passed with the record. Check it against their
  /// number: a spooled record has none.
  std::optional<size_t> descriptor;

  bool operator==(const RecordModule&) const = default;
};

struct Record {
  /// Its `exception` is a mangled name, which the symbolizer demangles.
  Crash crash;
  std::vector<RecordModule> modules;
};

/// Whether `bytes`, however few, begin as a record does. False for none at all.
bool begins_record(std::string_view bytes);

/// The size of the record that `bytes` begin with, or nothing until its header is all there.
/// Throws `Error` if they begin no record, or one of another version or an impossible size.
std::optional<size_t> record_size(std::string_view bytes);

/// Decodes exactly one record. Throws `Error` if it is damaged.
Record decode_record(std::string_view bytes);
/// The same, into the memory of the record before, whose frames must be unchanged or moved away.
void decode_record(std::string_view bytes, Record& record);

/// Reads the message that a dying process left in its memory, or else words its `si_code`.
void explain_death(Crash& crash, std::optional<std::int64_t> signal_code);

/// Cuts a stream into its records.
class RecordStream {
 public:
  /// Gives `visit` each crash that `bytes` complete. Throws `Error` at a damaged record, after
  /// which there is no telling where the next one starts.
  void feed(std::string_view bytes, const std::function<void(Crash&&)>& visit);
  /// Of a record that hasn't ended.
  [[nodiscard]] size_t held_bytes() const { return unfinished_.size(); }

 private:
  std::string unfinished_;
};

/// What the handler would send. Each frame needs its `address`, and belongs to the module with its
/// `module` as path. Throws `Error` if the record is too large.
std::string encode_record(const Record& record);

}  // namespace crashfold
