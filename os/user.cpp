#include "os/user.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr int kMaxGroups = 1024;

std::string path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

/// `permission` is `S_IROTH` or `S_IXOTH`.
bool permits(const Descriptor& file, const User& user, mode_t permission) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) return false;
  if (status.st_uid == user.uid) return (status.st_mode & permission << 6) != 0;
  if (getxattr(path_of(file).c_str(), "system.posix_acl_access", nullptr, 0) > 0) return false;
  return (status.st_mode & (user.is_in(status.st_gid) ? permission << 3 : permission)) != 0;
}

}  // namespace

User User::at_end_of(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) fail_errno("SO_PEERCRED");
  std::array<gid_t, kMaxGroups> groups;
  size = sizeof groups;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, groups.data(), &size) != 0) size = 0;
  User user{peer.uid, {groups.begin(), groups.begin() + size / sizeof(gid_t)}};
  user.groups.push_back(peer.gid);
  return user;
}

User User::with_id(uid_t uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> text;
  if (getpwuid_r(uid, &entry, text.data(), text.size(), &found) != 0 || found == nullptr)
    return {uid};
  std::array<gid_t, kMaxGroups> groups;
  int count = kMaxGroups;
  getgrouplist(entry.pw_name, entry.pw_gid, groups.data(), &count);
  return {uid, {groups.begin(), groups.begin() + std::min(count, kMaxGroups)}};
}

bool User::is_us() const { return uid == 0 || uid == geteuid(); }

bool User::is_in(gid_t group) const { return std::ranges::count(groups, group) > 0; }

std::string user_name(uid_t uid) {
  std::array<char, 1 << 14> buffer{};
  passwd entry{};
  passwd* found = nullptr;
  getpwuid_r(uid, &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(uid);
}

gid_t group_named(const std::string& name) {
  if (const auto number = parse_number<gid_t>(name)) return *number;
  const group* entry = getgrnam(name.c_str());
  if (entry == nullptr) fail("there is no group \"{}\"", name);
  return entry->gr_gid;
}

Descriptor open_as(const std::optional<User>& user, const Path& path) {
  if (!user || user->is_us()) return open_regular(path);
  // Links are resolved first and then refused, so that what is checked is what gets opened.
  std::error_code error;
  const Path resolved = canonical(path, error);
  if (error) fail("{}: {}", path.native(), error.message());
  Descriptor step(open("/", O_PATH | O_CLOEXEC));
  for (const Path& name : resolved.relative_path()) {
    if (!permits(step, *user, S_IXOTH)) break;
    step = Descriptor(openat(step.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  }
  struct stat status{};
  if (fstat(step.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !permits(step, *user, S_IROTH)) {
    fail("{}: not a file that user {} may read", path.native(), user->uid);
  }
  Descriptor file(open(path_of(step).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) fail_errno("{}", path.native());
  return file;
}

bool may_read(const std::optional<User>& user, const Path& path) {
  try {
    return !user || user->is_us() || open_as(user, path);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace crashfold
