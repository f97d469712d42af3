#include "daemon/conversation.h"

#include "proto/error.h"
#include "proto/json.h"
#include "service/reading.h"

namespace crashfold::daemon {
namespace {

/// A longer first line can only be a request, and is left to the worker to read.
constexpr size_t kMaxGreetingSize = 64 << 10;
constexpr size_t kMaxRequestSize = 256 << 20;
constexpr size_t kMaxUnreadOutput = 64 << 20;

}  // namespace

std::string refusal_line(std::string why) { return to_json(Refusal{std::move(why)}) + '\n'; }

void Conversation::receive(std::string_view bytes) {
  if (stage_ == Stage::first_line) read_first_line(bytes);
  if (stage_ == Stage::text) parser_->feed(bytes);
}

void Conversation::read_first_line(std::string_view& bytes) {
  const size_t newline = bytes.find('\n');
  const bool is_whole = newline != std::string_view::npos;
  first_line_ += bytes.substr(0, is_whole ? newline + 1 : newline);
  bytes.remove_prefix(is_whole ? newline + 1 : bytes.size());

  // Text may start with our name too, as our own messages do.
  static const std::string opening = std::string(kGreetingPrefix) + '{';
  if (!first_line_.starts_with(opening) && !opening.starts_with(first_line_)) {
    start_text({});
    parser_->feed(std::exchange(first_line_, {}));
  } else if (first_line_.size() > kMaxRequestSize) {
    first_line_ = {};
    refuse(fmt::format("the first line is longer than {} MB", kMaxRequestSize >> 20));
    stage_ = Stage::ended;
  } else if (is_whole) {
    greet(std::exchange(first_line_, {}));
  }
}

void Conversation::greet(std::string line) {
  line.erase(0, kGreetingPrefix.size());
  Greeting greeting;
  try {
    if (line.size() <= kMaxGreetingSize) greeting = from_json<Greeting>(line);
  } catch (const Error& error) {
    // The sender may never read this, so its crashes count all the same.
    refuse(fmt::format("the first line is ignored: {}", error.what()));
  }
  if (greeting.request.empty() && line.size() <= kMaxGreetingSize) return start_text(greeting);
  work_.request = std::move(line);
  stage_ = Stage::ended;
}

void Conversation::start_text(const Greeting& greeting) {
  const auto collect = [this, labels = Labels(greeting)](Crash&& crash) {
    complete_event(crash.event, labels, now());
    work_.crashes.push_back(std::move(crash));
  };
  parser_.emplace(collect, Parser::Identity{.by_content = false, .client_id = greeting.id});
  done_.emplace();
  stage_ = Stage::text;
}

void Conversation::refuse(const std::string& why) { output_ += refusal_line(why); }

void Conversation::pause() {
  if (stage_ == Stage::text) parser_->flush();
}

void Conversation::end(bool cut_short) {
  if (stage_ == Stage::first_line) receive("\n");
  if (stage_ != Stage::text) return;
  ParseSummary summary = parser_->finish();
  parser_.reset();
  done_->signals_without_trace = summary.signals_without_trace;
  done_->warnings = std::move(summary.warnings);
  if (cut_short) done_->warnings.emplace_back("the daemon stopped before the text had ended");
  stage_ = Stage::ended;
  close_if_complete();
}

Work Conversation::take_work() {
  if (!work_.empty()) unanswered_.push_back(work_.crashes.size());
  return std::exchange(work_, {});
}

void Conversation::answer(const Reply& reply) {
  const size_t crashes = unanswered_.front();
  unanswered_.pop_front();
  const bool has_room = output_.size() < kMaxUnreadOutput;
  if (has_room) output_ += reply.lines;
  if (!done_) return;
  done_->crashes += crashes;
  done_->refused += reply.refused;
  if (!has_room) done_->unanswered += crashes;
  close_if_complete();
}

void Conversation::close_if_complete() {
  if (complete()) output_ += to_json(*done_) + '\n';
}

}  // namespace crashfold::daemon
