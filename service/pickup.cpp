#include "service/pickup.h"

#include <unistd.h>

#include <utility>

#include "proto/error.h"
#include "proto/record.h"

namespace crashfold {

void Pickup::drain(const Path& folder) { drained_.insert((folder / "").parent_path()); }

std::optional<Pickup::Parcel> Pickup::open(const Spool& spool, const SpoolEntry& entry) const {
  const bool drains = drained_.contains(spool.folder());
  const std::string path = spool.path(entry);
  std::optional<SpoolFile> file;
  try {
    if (file = spool.read(entry); !file) return std::nullopt;
    return Parcel{decode_spooled(entry, file->bytes), drains ? spool.folder().native() : path,
                  file->bytes.size()};
  } catch (const Error& error) {
    // Another user, or a later release, may be able to store it.
    const bool is_damaged =
        dynamic_cast<const NewerRecord*>(&error) == nullptr && access(path.c_str(), R_OK) == 0;
    if (drains && is_damaged) spool.set_aside(entry);
    fail("{}{}{}", file ? path + ": " : "", error.what(),
         drains && is_damaged ? "; set aside as *.damaged" : "");
  }
}

void Pickup::taken(const Spool& spool, const SpoolEntry& entry) {
  if (!drained_.contains(spool.folder())) return;
  taken_from_.insert(spool.folder());
  taken_.emplace_back(spool, entry);
}

void Pickup::remove_taken() {
  for (const auto& [spool, entry] : std::exchange(taken_, {})) {
    if (!spool.remove(entry)) unremoved_.insert(spool.folder());
  }
}

std::vector<std::string> Pickup::sweep() const {
  std::vector<std::string> warnings;
  for (const Path& folder : taken_from_) {
    if (unremoved_.contains(folder)) {
      warnings.push_back(
          fmt::format("{}: some crashes are stored but stay there, as only their senders and the "
                      "folder's owner may remove them. None will count twice",
                      folder.native()));
    }
    if (!Spool(folder).sweep()) continue;
    warnings.push_back(
        fmt::format("{}: the spool was full, so some crashes may be missing. Run a daemon, or "
                    "store them more often",
                    folder.native()));
  }
  return warnings;
}

}  // namespace crashfold
