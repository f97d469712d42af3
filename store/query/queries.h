#pragma once

// What the store's queries share. All of these need a transaction.

#include <functional>
#include <string>
#include <string_view>

#include "proto/group.h"
#include "store/engine/connection.h"

namespace crashfold::store {

/// The one id that starts with `prefix`, whether or not its group still has crashes. Else it
/// throws.
std::string full_id(Connection& db, std::string_view prefix);

/// `group`, or its largest successor if it is empty.
std::string current_id(Connection& db, const std::string& group);

/// The id of the group that `prefix` opens today. Throws `Error` unless it names exactly one.
std::string open_group(Connection& db, std::string_view prefix);

using StackFilter = std::function<bool(std::int64_t stack)>;

StackFilter stacks_of_user(Connection& db, const std::string& group, const std::string& user);

/// A group that has crashes, with no trend. Its totals and its sample are of the `wanted` stacks.
Group group_summary(Connection& db, const std::string& id, const StackFilter& wanted = {});

}  // namespace crashfold::store
