#include "daemon/systemd.h"

#include <sys/socket.h>

#include <cstdlib>

#include "os/environment.h"
#include "os/library.h"

// libsystemd's, declared here so that a build needs no systemd.
extern "C" {
int sd_listen_fds(int unset_environment);
int sd_is_socket_unix(int fd, int type, int listening, const char* path, size_t length);
int sd_notify(int unset_environment, const char* state);
int sd_watchdog_enabled(int unset_environment, std::uint64_t* microseconds);
}

namespace crashfold::daemon::systemd {
namespace {

constexpr int kFirstPassed = 3;

struct Api {
  Library library{"libsystemd.so.0", "run under systemd"};
  CRASHFOLD_IMPORT(sd_listen_fds);
  CRASHFOLD_IMPORT(sd_is_socket_unix);
  CRASHFOLD_IMPORT(sd_notify);
  CRASHFOLD_IMPORT(sd_watchdog_enabled);
};

const Api& api() {
  static const Api instance;
  return instance;
}

bool is_set(const char* name) { return !variable(name).empty(); }

}  // namespace

Descriptor activated_socket() {
  const int count = is_set("LISTEN_FDS") ? api().sd_listen_fds(1) : 0;
  if (count == 0) return {};
  if (count != 1 || api().sd_is_socket_unix(kFirstPassed, SOCK_STREAM, 1, nullptr, 0) <= 0) {
    fail("the socket unit must have one ListenStream= with a path, and no Accept=yes");
  }
  return Descriptor(kFirstPassed);
}

void notify(const char* state) {
  if (is_set("NOTIFY_SOCKET")) api().sd_notify(0, state);
}

std::optional<std::chrono::microseconds> watchdog_period() {
  std::uint64_t period = 0;
  if (!is_set("WATCHDOG_USEC") || api().sd_watchdog_enabled(0, &period) <= 0) return std::nullopt;
  return std::chrono::microseconds(period);
}

}  // namespace crashfold::daemon::systemd
