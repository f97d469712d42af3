#include "correlate/record_matcher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "correlate/addresses.h"
#include "correlate/sequels.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr std::chrono::seconds kMemory{30};
constexpr size_t kMaxRemembered = 1000;

long count_addresses(const Crash& crash) {
  return std::ranges::count_if(crash.frames, [](const Frame& f) { return f.address.has_value(); });
}

const Frame* innermost_of_python(const Crash& crash) {
  const auto found = std::ranges::find(crash.frames, Language::python, &Frame::language);
  return found == crash.frames.end() ? nullptr : &*found;
}

/// 0 if `text` is of another fault than `record`; else higher the more they have in common.
long likeness(const Crash& record, const Crash& text) {
  if (text.event.pid && text.event.pid != record.event.pid) return 0;
  if (text.event.rank && record.event.rank && text.event.rank != record.event.rank) return 0;
  const Frame* ours = innermost_of_python(record);
  const Frame* theirs = innermost_of_python(text);
  if (ours != nullptr && theirs != nullptr) {
    const bool is_same_line =
        ours->line == theirs->line && file_name(ours->file) == file_name(theirs->file);
    return is_same_line && text.signal == record.signal ? 1 : 0;
  }
  const long addresses = count_addresses(text);
  const long shared = std::ranges::count_if(
      text.frames, [&](const Frame& f) { return holds(record.frames, f.address); });
  const bool same_signal = !text.signal.empty() && text.signal == record.signal;
  // Any two stacks of a process share their outer frames, so those alone prove nothing: an error
  // that it caught earlier is a crash of its own.
  const bool same_stack =
      (shared > 1 && shared + 1 >= addresses) ||
      (!record.frames.empty() && holds(text.frames, record.frames.front().address));
  const bool same_exception =
      !record.exception.empty() &&
      (shared > 0 || (!text.assertion.empty() && text.assertion == record.assertion));
  const bool same_death = text.event.pid && !record.signal.empty();
  // MPI tells of its abort in words of its own, and of a handler's too.
  const bool same_abort =
      text.frames.empty() && text.signal.empty() && !text.ended_from_outside() &&
      (record.fault == "MPI_Abort" || text.fault == "MPI_Abort" || text.event.rank);
  const bool is_same_fault = same_abort || same_death || same_stack || same_exception ||
                             (same_signal && (addresses == 0 || shared > 0));
  return is_same_fault ? 1 + shared : 0;
}

void complete(Crash& record, const Crash& text) {
  // A text of the signal itself says what the record says. One of what led to it says more.
  const bool says_why = !text.assertion.empty() || text.signal != record.signal;
  if (says_why && record.assertion.empty() && (!text.frames.empty() || !text.message.empty())) {
    if (!text.message.empty()) record.message = text.message;
    if (record.signal == "SIGABRT" && record.fault.empty()) record.fault = text.fault;
    record.assertion = text.assertion;
    record.message_file = text.message_file;
    record.message_line = text.message_line;
  }
  if (record.message.empty()) record.message = text.message;
  if (record.event.test.empty()) record.event.test = text.event.test;
  if (text.aftermath == Aftermath::lost_peer) {
    record.aftermath = text.aftermath;
    record.secondary = true;
  }
  // An interpreter's stack tells what the native one can't.
  if (!text.frames.empty() && count_addresses(text) == 0 && innermost_of_python(record) == nullptr)
    add_stack(record, text);
}

}  // namespace

void RecordMatcher::add_record(Crash&& record, Clock::time_point time) {
  records_.push_back({std::move(record), time});
}

void RecordMatcher::add_text(Crash&& text, Clock::time_point time) {
  texts_.push_back({std::move(text), time});
}

std::optional<RecordMatcher::Clock::time_point> RecordMatcher::earliest() const {
  const auto record = std::ranges::find(records_, false, &Entry::taken);
  if (record == records_.end()) {
    return texts_.empty() ? std::nullopt : std::optional(texts_.front().time);
  }
  return texts_.empty() ? record->time : std::min(record->time, texts_.front().time);
}

bool RecordMatcher::absorb(const Crash& text) {
  Entry* best = nullptr;
  long best_likeness = 0;
  for (Entry& record : records_) {
    if (record.formats.contains(text.format)) continue;
    if (const long value = likeness(record.crash, text); value > best_likeness) {
      best = &record;
      best_likeness = value;
    }
  }
  if (best == nullptr) return false;
  best->formats.insert(text.format);
  complete(best->crash, text);
  return true;
}

std::vector<Crash> RecordMatcher::take(Clock::time_point time) {
  // Of several like errors, the last is the one that killed the process.
  for (Entry& text : std::views::reverse(texts_)) text.taken = absorb(text.crash);
  std::erase_if(texts_, [](const Entry& text) { return text.taken; });

  std::vector<Crash> crashes;
  for (; !texts_.empty() && texts_.front().time <= time; texts_.pop_front()) {
    crashes.push_back(std::move(texts_.front().crash));
  }
  for (Entry& record : records_) {
    if (record.time <= time && !std::exchange(record.taken, true)) crashes.push_back(record.crash);
  }
  while (!records_.empty() && records_.front().taken &&
         (records_.size() > kMaxRemembered || records_.front().time < time - kMemory)) {
    records_.pop_front();
  }
  return crashes;
}

}  // namespace crashfold
