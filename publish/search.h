#pragma once

// Which bug is a group's?

#include <algorithm>

#include "proto/group.h"
#include "remote/trackers/tracker.h"

namespace crashfold {
class Client;
}

namespace crashfold::publish {

/// The ids that a group's history mentions.
struct Identity {
  std::vector<std::string> ids;     ///< Its own, then those that now open it, the latest first.
  std::vector<std::string> parted;  ///< Those that have become, or stayed, another bug.

  [[nodiscard]] bool has(const std::string& id) const { return std::ranges::count(ids, id) > 0; }
  [[nodiscard]] bool has_parted_from(const std::string& id) const {
    return std::ranges::count(parted, id) > 0;
  }
};

Identity identity_of(const GroupDetail& group, Client& store);

/// The bug at `link` if that is in this tracker's `project` or has moved out of it, else the one
/// that is marked as the group's. Of several: one that was filed under its present id, then an open
/// one, then the oldest. A bug that was closed as a duplicate leads to its original, unless that is
/// more public.
std::optional<trackers::Bug> find_bug(trackers::Tracker& tracker, const Identity& identity,
                                      const std::string& link, const std::string& project);

/// The bug that another machine filed for the group just before we filed `ours`, if there is one.
std::optional<trackers::Bug> find_rival(trackers::Tracker& tracker, const Identity& identity,
                                        const trackers::Bug& ours);

}  // namespace crashfold::publish
