#include "remote/daemon_client.h"

#include <sys/socket.h>

#include <array>

#include "os/unix_socket.h"
#include "proto/error.h"
#include "proto/json.h"
#include "proto/messages.h"

namespace crashfold {
namespace {

constexpr timeval kPatience{.tv_sec = 300};

Descriptor connect_daemon(const std::string& socket) {
  Descriptor connection = connect_unix(socket);
  if (!connection) {
    const std::string reason = std::generic_category().message(errno);
    fail("{0}: no daemon answers there ({1}).\n  Start one with: crashfold serve --socket {0}",
         socket, reason);
  }
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(connection.get(), SOL_SOCKET, option, &kPatience, sizeof kPatience);
  }
  return connection;
}

}  // namespace

std::string call_daemon(const std::string& socket, std::string_view request) {
  const Descriptor connection = connect_daemon(socket);
  const std::string what = socket + ": the daemon didn't answer";
  write_all(connection.get(), fmt::format("{}{}\n", kGreetingPrefix, request), what);
  shutdown(connection.get(), SHUT_WR);

  std::string answer;
  std::array<char, 1 << 16> buffer;
  while (const size_t size = read_some(connection.get(), buffer, what)) {
    answer.append(buffer.data(), size);
  }
  const size_t end = answer.find('\n');
  if (end == std::string::npos) fail("{}. Try again: no crash will count twice.", what);
  answer.resize(end);
  if (answer.starts_with(R"({"error":)")) throw Error(from_json<Refusal>(answer).error);
  return answer;
}

void require_daemon(const std::string& socket) { connect_daemon(socket); }

}  // namespace crashfold
