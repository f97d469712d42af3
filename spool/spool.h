#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "os/file.h"
#include "proto/error.h"
#include "proto/key.h"
#include "proto/requests.h"

namespace crashfold {

/// Names a file in a spool.
struct SpoolEntry {
  enum class Kind : std::uint8_t {
    record,   ///< `<key>.crash`: one record of the handler's.
    request,  ///< `<key>.json`: the line `crashfold: {…}` of a submit request.
    bundle,   ///< `<key>-<crashes>.bundle.gz`: the same line in gzip, as a node queues it.
  };
  Key key;
  Kind kind = Kind::record;
  std::uint64_t crashes = 0;  ///< In a bundle.

  /// Nothing if no entry has such a name.
  static std::optional<SpoolEntry> from_name(std::string_view name);
  [[nodiscard]] std::string name() const;

  auto operator<=>(const SpoolEntry&) const = default;
};

/// Starts the names of the marks that `is_first_to_ask` leaves.
constexpr std::string_view kAskedPrefix = ".asked-";

/// Whether a file of this name is a spool's draft, mark or damaged entry.
bool is_spool_litter(std::string_view name);

/// An entry that no release could ever store.
struct DamagedEntry : Error {
  using Error::Error;
};

struct SpoolFile {
  std::string bytes;
  uid_t owner = 0;  ///< Its sender.
};

/// A folder where crashes wait to be stored. Other users may write there, and several readers may
/// drain it at once, since a key counts once. A folder that doesn't exist is an empty spool.
class Spool {
 public:
  explicit Spool(Path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Path path(const SpoolEntry& entry) const { return folder_ / entry.name(); }

  /// Oldest first. Throws `Error` if the folder can't be listed.
  [[nodiscard]] std::vector<SpoolEntry> list() const;

  /// Nothing if another reader has taken it. Throws `DamagedEntry` if it is too large, or anything
  /// but a regular file with one name: a link could pass for another user's file. Throws another
  /// `Error` if it can't be read now.
  [[nodiscard]] std::optional<SpoolFile> read(const SpoolEntry& entry) const;

  /// For after the commit. Given an `owner`, another user's file stays. False if it is still there.
  bool remove(const SpoolEntry& entry, std::optional<uid_t> owner = std::nullopt) const;

  /// The same for each of `entries`. For thousands, it lists the folder and spares the absent ones.
  void remove_all(std::span<const SpoolEntry> entries, uid_t owner) const;

  /// Renames an entry that can't be stored to `<name>.damaged`, so that it isn't tried again.
  void set_aside(const SpoolEntry& entry) const;

  /// Adds an entry atomically, making the folder if need be. Throws `Error`, also if it is full.
  void write(const SpoolEntry& entry, std::string_view bytes) const;

  /// The same for a submit request, under a new name. It is on the disk when this returns.
  SpoolEntry add(const Submit& crashes, SpoolEntry::Kind kind = SpoolEntry::Kind::request) const;

  /// Removes drafts that writers abandoned, and all but the latest files that were set aside.
  /// Returns whether a crash has found the spool full since the last call.
  bool sweep() const;
  /// For its only writer, who knows that nobody will finish them.
  void remove_drafts() const;

 private:
  Path folder_;
};

}  // namespace crashfold
