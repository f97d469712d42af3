#pragma once

#include <chrono>
#include <optional>
#include <unordered_map>
#include <vector>

#include "store/engine/engine.h"
#include "store/engine/postgres/libpq.h"
#include "store/errors.h"

namespace crashfold::store::postgres {

/// The connection broke, so a new one may work.
struct Lost : Unavailable {
  using Unavailable::Unavailable;
};

/// Integers of every width, and sums, are in decimal.
using Row = std::vector<std::optional<std::string>>;

/// Part of a statement's answer.
struct Part {
  std::vector<Row> rows;
  std::int64_t changes = 0;
};

/// A connection to a server, which is waited for only as long as it shows signs of life.
/// Any failure closes it, which ends its transaction, and throws `Unavailable`.
class Link {
 public:
  /// Loads libpq and checks the URL, but doesn't connect. A writer passes over read-only servers.
  Link(std::string url, Access access);

  void open();
  [[nodiscard]] bool is_open() const { return connection_ != nullptr; }
  void close() { connection_.reset(); }

  /// Runs statements, and drops their rows.
  void script(const std::string& sql);
  /// Sends a statement, whose rows then come one at a time.
  void send(const char* sql, Arguments arguments);
  /// The next part of the oldest unanswered statement's answer. Empty at its end.
  std::optional<Part> receive();

  /// Sends a statement with the arguments from `first` up to `end`, with no wait between them.
  /// Receive all the answers, and then call `end_pipeline`.
  void send_pipeline(const char* sql, size_t first, size_t end,
                     const Engine::ArgumentsOf& arguments);
  void end_pipeline();

  [[noreturn]] void fail(std::string_view cause);

 private:
  struct Parameters;
  using Clock = std::chrono::steady_clock;

  PGconn* connection();
  /// Returns the statement's name.
  const char* prepare(const char* sql, const Parameters& given);
  void send_prepared(const char* name, const Parameters& given);
  void await_result();
  void require(int success);
  [[noreturn]] void fail_with(const PGresult* answer);
  [[nodiscard]] std::vector<const char*> option_values() const;

  std::string url_;
  Access access_;
  Owned<PGconn> connection_;
  std::unordered_map<const char*, std::string> statements_;
  std::string last_failure_;
  Clock::time_point next_attempt_;
};

}  // namespace crashfold::store::postgres
