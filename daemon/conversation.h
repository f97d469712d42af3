#pragma once

#include <optional>
#include <string>
#include <utility>

#include "daemon/job.h"
#include "ingest/decoder.h"
#include "proto/messages.h"

namespace crashfold::daemon {

/// The protocol of one connection, with no I/O: bytes go in, work and lines of output come out.
class Conversation {
 public:
  /// What is agreed outside the bytes, as by a URL's query.
  struct Terms {
    Greeting greeting;           ///< What it sets beats the first line.
    bool by_content = false;     ///< Text is known by its bytes, as a file is.
    bool takes_bundles = false;  ///< A `submit` line is then crashes, and not a request.
    Batcher::Keep keep = Batcher::Keep::events;
    /// If it is set, the text is one job's log: one piece of work, whose remarks go here.
    std::shared_ptr<std::vector<Remark>> remarks;
  };

  explicit Conversation(uid_t sender) : Conversation(sender, {}) {}
  Conversation(uid_t sender, Terms terms) : sender_(sender), terms_(std::move(terms)) {}
  Conversation(const Conversation&) = delete;

  void receive(std::string_view bytes, const SharedFiles& files);
  /// The client is silent. Call it several times a second then, and its last trace is soon taken.
  void pause();
  /// Nothing more will be read. `why` is empty if that was the client's choice, and is otherwise
  /// told to it. What it has sent counts either way.
  void end(const std::string& why);
  [[nodiscard]] bool ended() const { return stage_ == Stage::ended; }
  /// Whether some of the input was refused, as opposed to the work that came of it.
  [[nodiscard]] bool found_fault() const { return found_fault_; }

  /// One piece of work is out at a time, which keeps the answers in order. The next gathers
  /// meanwhile. Empty if there is none, or the last hasn't had its `answer`.
  Work take_work();
  void answer(const Reply& reply);
  [[nodiscard]] bool is_waiting() const { return crashes_out_.has_value(); }
  /// The next piece of work is as large as it should get.
  [[nodiscard]] bool is_full() const { return batcher_.full() && !terms_.remarks; }

  /// What to send next. It is bounded, so a client that never reads loses answers but no crashes.
  std::string take_output() { return std::exchange(output_, {}); }
  /// No more output will follow.
  [[nodiscard]] bool complete() const {
    return ended() && !is_waiting() && batcher_.empty() && request_.empty();
  }

  /// About how much memory its unfinished input and unread output take.
  [[nodiscard]] size_t held_bytes() const;
  /// About how much its next piece of work takes.
  [[nodiscard]] size_t queued_bytes() const { return batcher_.bytes() + request_.size(); }

 private:
  enum class Stage : std::uint8_t { first_line, crashes, ended };

  void read_first_line(std::string_view& bytes);
  void greet(std::string line);
  void start_crashes(const Greeting& greeting);
  void refuse(const std::string& why);
  void close_if_complete();

  uid_t sender_;
  Terms terms_;
  bool found_fault_ = false;
  Stage stage_ = Stage::first_line;
  std::string unfinished_;  ///< The first line.
  std::optional<Decoder> decoder_;
  std::optional<Done> done_;  ///< A request doesn't get this last line.
  std::string failure_;       ///< The decoder's.
  std::string request_;
  Batcher batcher_{terms_.keep};
  std::vector<SpoolEntry> spooled_;
  std::optional<size_t> crashes_out_;
  std::string output_;
};

}  // namespace crashfold::daemon
