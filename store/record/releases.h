#pragma once

#include <compare>

#include "store/engine/connection.h"

namespace crashfold::store {

/// The order of two versions: 1.9 < 1.10-rc1 < 1.10 = v1.10.0 < 1.10-3-g5d2f1c0. Unordered if
/// either is no version, as a commit's hash isn't, or if they start with different words.
std::partial_ordering compare_versions(std::string_view a, std::string_view b);

/// Notes that `release` existed at `time`.
void note_release(Connection& db, const std::string& release, Time time);

/// By version, else by when each was first heard of. Both must have been noted.
bool is_before(Connection& db, const std::string& release, const std::string& other);

}  // namespace crashfold::store
