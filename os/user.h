#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "os/file.h"

namespace crashfold {

/// Someone on whose behalf a daemon acts.
struct User {
  uid_t uid = 0;
  std::vector<gid_t> groups;

  /// The process at the other end of a Unix socket, as the kernel knew it when it connected.
  static User at_end_of(int socket);
  /// With the groups that the system's database lists.
  static User with_id(uid_t uid);

  /// Root, or the user that this process runs as: either can read all that we can.
  [[nodiscard]] bool is_us() const;
  [[nodiscard]] bool is_in(gid_t group) const;

  bool operator==(const User&) const = default;

  static void fields(auto& self, auto& field) {
    field.always("uid", self.uid);
    field("groups", self.groups);
  }
};

/// Throws `Error` if there is none of that name or number.
gid_t group_named(const std::string& name);

/// The login name, or the number for a user who has none.
std::string user_name(uid_t uid);

/// As `open_regular`, but only if `user` too may read the file and pass each folder above it. Where
/// an access control list could decide, only the owner may.
Descriptor open_as(const std::optional<User>& user, const Path& path);

bool may_read(const std::optional<User>& user, const Path& path);

}  // namespace crashfold
