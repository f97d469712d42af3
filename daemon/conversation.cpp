#include "daemon/conversation.h"

#include <utility>

#include "daemon/limits.h"
#include "input/bundle.h"
#include "proto/error.h"
#include "proto/json.h"
#include "proto/record.h"

namespace crashfold::daemon {

void Conversation::receive(std::string_view bytes, const SharedFiles& files) {
  if (stage_ == Stage::first_line && unfinished_.empty() &&
      (begins_record(bytes) || (terms_.takes_bundles && begins_bundle(bytes)))) {
    start_crashes({});
  }
  if (stage_ == Stage::first_line) read_first_line(bytes);
  if (stage_ != Stage::crashes) return;
  batcher_.add_files(files);
  decoder_->feed(bytes);
  if (!failure_.empty()) end(std::exchange(failure_, {}));
}

void Conversation::read_first_line(std::string_view& bytes) {
  const size_t newline = bytes.find('\n');
  const bool is_whole = newline != std::string_view::npos;
  unfinished_ += bytes.substr(0, is_whole ? newline + 1 : newline);
  bytes.remove_prefix(is_whole ? newline + 1 : bytes.size());

  // Text may start with our name too, as our own messages do.
  static const std::string opening = std::string(kGreetingPrefix) + '{';
  if (!unfinished_.starts_with(opening) && !opening.starts_with(unfinished_)) {
    start_crashes({});
    decoder_->feed(std::exchange(unfinished_, {}));
  } else if (unfinished_.size() > limits::kRequestBytes) {
    end(fmt::format("the first line is longer than {} MB", limits::kRequestBytes >> 20));
  } else if (is_whole) {
    greet(std::exchange(unfinished_, {}));
  }
}

void Conversation::greet(std::string line) {
  line.erase(0, kGreetingPrefix.size());
  const bool is_short = line.size() <= limits::kGreetingBytes;
  Greeting greeting;
  try {
    if (is_short) greeting = from_json<Greeting>(line);
  } catch (const Error& error) {
    // The sender may never read this, so its crashes count all the same.
    refuse(fmt::format("the first line is ignored: {}", error.what()));
  }
  if (greeting.request.empty() && is_short) return start_crashes(greeting);
  request_ = std::move(line);
  stage_ = Stage::ended;
}

void Conversation::start_crashes(const Greeting& greeting) {
  Source source{.job = terms_.greeting.job.empty() ? greeting.job : terms_.greeting.job};
  Event labels{greeting};
  Source{.labels = terms_.greeting}.complete(labels);
  source.labels = labels;
  const auto add_crash = [this](Crash&& crash) {
    // The handler has also left it in the spool, under its key.
    if (crash.text.empty()) spooled_.push_back({crash.event.key});
    batcher_.add(std::move(crash));
  };
  const std::string& given = terms_.greeting.id.empty() ? greeting.id : terms_.greeting.id;
  // Two users may both call a job "1".
  const std::string id = given.empty() ? "" : fmt::format("{}:{}", sender_, given);
  decoder_.emplace(
      std::move(source),
      Decoder::Sinks{add_crash, [this](Submit&& crashes) { batcher_.add(std::move(crashes)); },
                     [this](const std::string& why) { failure_ = why; }},
      Parser::Identity{.by_content = terms_.by_content, .client_id = id});
  decoder_->on_text([this](Parser& parser) {
    parser.limit_memory(limits::kSortedBytes);
    if (terms_.remarks) parser.read_as_one_job();
  });
  done_.emplace();
  stage_ = Stage::crashes;
}

void Conversation::refuse(const std::string& why) {
  found_fault_ = true;
  output_ += refusal_line(why);
}

void Conversation::pause() {
  if (decoder_) decoder_->pause();
}

void Conversation::end(const std::string& why) {
  if (stage_ == Stage::first_line && why.empty()) receive("\n", {});
  if (ended()) return;
  if (!why.empty()) refuse(why);
  if (decoder_) {
    ParseSummary summary = decoder_->finish(!why.empty());
    decoder_.reset();
    if (!failure_.empty()) refuse(failure_);
    done_->signals_without_trace = summary.signals_without_trace;
    if (terms_.remarks) *terms_.remarks = std::move(summary.remarks);
    done_->warnings = std::move(summary.warnings);
  }
  std::string().swap(unfinished_);
  stage_ = Stage::ended;
  close_if_complete();
}

Work Conversation::take_work() {
  if (is_waiting() || (batcher_.empty() && request_.empty())) return {};
  const size_t bytes = queued_bytes();
  Work work{std::exchange(request_, {}), batcher_.take(), std::exchange(spooled_, {}), bytes};
  crashes_out_ = work.crashes();
  return work;
}

void Conversation::answer(const Reply& reply) {
  const size_t crashes = std::exchange(crashes_out_, std::nullopt).value_or(0);
  const bool has_room = output_.size() < limits::kUnreadAnswerBytes;
  if (has_room) output_ += reply.lines;
  if (!done_) return;
  done_->crashes += crashes;
  if (reply.refused) done_->refused += crashes;
  if (!has_room) done_->unanswered += crashes;
  close_if_complete();
}

void Conversation::close_if_complete() {
  if (done_ && complete()) output_ += to_json(*done_) + '\n';
}

size_t Conversation::held_bytes() const {
  return unfinished_.size() + output_.size() + (decoder_ ? decoder_->held_bytes() : 0);
}

}  // namespace crashfold::daemon
