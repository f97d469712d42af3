#include "daemon/server.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <unordered_set>

#include "os/unix_socket.h"

namespace crashfold::daemon {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kPause = 1s;
constexpr auto kTick = 20ms;
/// On stopping, how long clients get to finish sending, and then again to finish reading.
constexpr auto kGrace = 2s;
/// With this much work out, no client is read until the worker has caught up.
constexpr size_t kMaxQueued = 8000;

struct Connection {
  explicit Connection(Local::socket accepted)
      : socket(std::move(accepted)), silence(socket.get_executor()) {}

  Local::socket socket;
  asio::steady_timer silence;
  Conversation conversation;
  std::string sending;
  bool cut_short = false;
};
using Client = std::shared_ptr<Connection>;

/// Moves bytes between the clients' sockets and their conversations, on one thread. Reading never
/// waits for writing, so a client that doesn't read its answers stalls no one.
class Server {
 public:
  Server(const Settings& settings, const Log& log)
      : path_(settings.socket), log_(log), worker_(settings, log) {
    acceptor_.assign(Local(), listen_unix(path_).release());
    acceptor_.non_blocking(true);
  }

  void run() {
    signals_.async_wait([this](error_code, int) { stop(); });
    await_clients();
    io_.run();
  }

 private:
  void await_clients() {
    acceptor_.async_wait(Local::acceptor::wait_read, [this](error_code) {
      if (!acceptor_.is_open()) return;
      if (accept_waiting()) return await_clients();
      // Out of descriptors. The clients wait in the backlog until others have left.
      timer_.expires_after(kTick);
      timer_.async_wait([this](error_code cancelled) {
        if (!cancelled && acceptor_.is_open()) await_clients();
      });
    });
  }

  /// Returns whether the backlog is empty.
  bool accept_waiting() {
    while (true) {
      error_code error;
      Local::socket socket = acceptor_.accept(error);
      if (error) return error == asio::error::would_block;
      const auto client = std::make_shared<Connection>(std::move(socket));
      clients_.insert(client);
      read(client);
    }
  }

  void read(const Client& client) {
    if (queued_ >= kMaxQueued) return held_back_.push_back(client);
    // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): it neither blocks nor holds a
    // lock
    const ssize_t size =
        recv(client->socket.native_handle(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) return await_bytes(client);
    if (size <= 0) {
      client->conversation.end(client->cut_short);  // Whether it closed or died.
    } else {
      client->conversation.receive({buffer_.data(), static_cast<size_t>(size)});
    }
    advance(client);
    // The other clients get their turns before this one's next.
    if (!client->conversation.ended()) asio::post(io_, [this, client] { read(client); });
  }

  void await_bytes(const Client& client) {
    client->silence.expires_after(kPause);
    client->silence.async_wait([this, client](error_code cancelled) {
      if (cancelled) return;
      client->conversation.pause();
      advance(client);
    });
    client->socket.async_wait(Local::socket::wait_read, [this, client](error_code) {
      client->silence.cancel();
      read(client);
    });
  }

  void advance(const Client& client) {
    if (Work work = client->conversation.take_work(); !work.empty()) {
      const size_t weight = std::max<size_t>(work.crashes.size(), 1);
      queued_ += weight;
      // Only this thread may own a connection. `clients_` keeps it until it has all its answers.
      worker_.submit(std::move(work), [this, weight, weak = std::weak_ptr(client)](Reply reply) {
        asio::post(io_, [this, weight, weak, reply = std::move(reply)] {
          answer(Client(weak), reply, weight);
        });
      });
    }
    write(client);
  }

  void answer(const Client& client, const Reply& reply, size_t weight) {
    queued_ -= weight;
    client->conversation.answer(reply);
    write(client);
    while (queued_ < kMaxQueued && !held_back_.empty()) {
      const Client next = std::move(held_back_.front());
      held_back_.pop_front();
      read(next);
    }
  }

  void write(const Client& client) {
    if (!client->sending.empty()) return;
    client->sending = client->conversation.take_output();
    if (client->sending.empty()) {
      if (client->conversation.complete()) clients_.erase(client);
      return;
    }
    // A failure means that the client has gone, which changes nothing for what it sent.
    asio::async_write(client->socket, asio::buffer(client->sending),
                      [this, client](error_code, size_t) {
                        client->sending.clear();
                        write(client);
                      });
  }

  void stop() {
    log_("stopping, once what has arrived is stored");
    unlink(path_.c_str());
    drain(std::chrono::steady_clock::now() + kGrace);
  }

  void drain(std::chrono::steady_clock::time_point deadline) {
    if (acceptor_.is_open() && accept_waiting()) acceptor_.close();
    if (clients_.empty()) return io_.stop();
    const auto late = std::chrono::steady_clock::now() - deadline;
    for (const Client& client : clients_) {
      // What a client has written can still be read after this.
      if (late > 0s && !std::exchange(client->cut_short, true)) {
        shutdown(client->socket.native_handle(), SHUT_RD);
      }
      if (late > kGrace && client->conversation.complete()) {
        shutdown(client->socket.native_handle(), SHUT_WR);
        client->socket.cancel();
      }
    }
    timer_.expires_after(kTick);
    timer_.async_wait([this, deadline](error_code) { drain(deadline); });
  }

  std::string path_;
  const Log& log_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGTERM, SIGINT};
  Local::acceptor acceptor_{io_};
  asio::steady_timer timer_{io_};
  std::unordered_set<Client> clients_;
  std::deque<Client> held_back_;
  size_t queued_ = 0;
  std::vector<char> buffer_ = std::vector<char>(256 << 10);  ///< Shared: an idle client has none.
  Worker worker_;
};

/// The usual 1,024 descriptors are fewer than a job has ranks.
void allow_many_clients() {
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace

void serve(const Settings& settings, const Log& log) {
  allow_many_clients();
  Server server(settings, log);
  log(fmt::format("listening on {}, storing in {}", settings.socket, settings.db));
  server.run();
}

}  // namespace crashfold::daemon
