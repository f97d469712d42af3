#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "parser/parser.h"
#include "proto/messages.h"

namespace crashfold::daemon {

/// What a client has asked for: one request, or crashes to store.
struct Work {
  std::string request;
  std::vector<Crash> crashes;

  [[nodiscard]] bool empty() const { return request.empty() && crashes.empty(); }
};

/// What the worker made of it.
struct Reply {
  std::string lines;          ///< One a crash, or the request's result.
  std::uint64_t refused = 0;  ///< Crashes that weren't stored.
};

/// The protocol of one connection, with no I/O: bytes go in, work and lines of output come out.
class Conversation {
 public:
  Conversation() = default;
  Conversation(const Conversation&) = delete;

  void receive(std::string_view bytes);
  /// The client has been silent for a while, so the trace that it sent last is taken as whole.
  void pause();
  /// Nothing more will come. `cut_short` says that this wasn't the client's choice.
  void end(bool cut_short);
  [[nodiscard]] bool ended() const { return stage_ == Stage::ended; }

  /// Each piece of work that isn't empty must get its `answer`, in order.
  Work take_work();
  void answer(const Reply& reply);

  /// What to send next. It is bounded, so a client that never reads loses answers but no crashes.
  std::string take_output() { return std::exchange(output_, {}); }
  /// No more output will follow.
  [[nodiscard]] bool complete() const { return ended() && work_.empty() && unanswered_.empty(); }

 private:
  enum class Stage : std::uint8_t { first_line, text, ended };

  void read_first_line(std::string_view& bytes);
  void greet(std::string line);
  void start_text(const Greeting& greeting);
  void refuse(const std::string& why);
  void close_if_complete();

  Stage stage_ = Stage::first_line;
  std::string first_line_;
  std::optional<Parser> parser_;
  std::optional<Done> done_;  ///< Only text gets this last line.
  Work work_;
  std::deque<size_t> unanswered_;  ///< The number of crashes in each piece of work that is out.
  std::string output_;
};

/// A line that refuses a crash or a request.
std::string refusal_line(std::string why);

}  // namespace crashfold::daemon
