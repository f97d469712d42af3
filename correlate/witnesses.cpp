#include "correlate/witnesses.h"

#include <algorithm>
#include <utility>

#include "proto/text.h"

namespace crashfold {
namespace {

/// Deaths that are further apart than this in a log are never the same.
constexpr std::uint64_t kReach = 64 << 10;
/// Past these, a witness can't say which of the stacks it means, so they needn't wait for one.
constexpr size_t kStacksHeld = 32;
constexpr size_t kCausesHeld = 8;
constexpr size_t kMostWaiting = 4096;
constexpr size_t kMostTests = 1 << 14;
constexpr size_t kShortestEcho = 12;

bool is_cause(const Crash& crash) {
  return !crash.secondary && !crash.handled && crash.aftermath == Aftermath::none;
}

bool has_reason(const Crash& crash) {
  return !crash.exception.empty() || !crash.assertion.empty() || !crash.message_file.empty() ||
         (!crash.message.empty() && crash.signal != "SIGSEGV");
}

bool is_clean_up(const Crash& crash) {
  return crash.signal == "SIGTERM" || crash.signal == "SIGKILL";
}

/// A stored stack doesn't get the signal, which would make its group depend on who else spoke.
void learn_from(const Crash& witness, Crash& crash, bool is_for_store) {
  Event& event = crash.event;
  if (!event.rank) event.rank = witness.event.rank;
  if (event.host.empty()) event.host = witness.event.host;
  if (event.test.empty()) event.test = witness.event.test;
  if (event.job.empty()) event.job = witness.event.job;
  if (event.step.empty()) event.step = witness.event.step;
  crash.quotes.insert(crash.quotes.end(), witness.quotes.begin(), witness.quotes.end());
  if (crash.frames.empty()) {
    if (crash.program.empty()) crash.program = witness.program;
    if (!is_clean_up(witness) || !has_reason(crash)) crash.complete_from(witness);
  } else if (!is_for_store && crash.signal.empty() && crash.language() == Language::native &&
             !is_clean_up(witness)) {
    crash.signal = witness.signal;
  }
  if (!witness.frames.empty()) crash.handled = false;
  if (crash.code.empty() && crash.signal.empty() && !is_for_store) crash.code = witness.code;
}

}  // namespace

void Witnesses::add(Crash&& crash, const Telling& telling) {
  advance(telling.offset - std::min<std::uint64_t>(telling.offset, crash.text.size()));
  end_ = std::max(end_, telling.offset);
  if (is_cause(crash) && !telling.yields)
    first_cause_ = std::min(first_cause_.value_or(end_), telling.offset);
  if (crash.frames.empty() || telling.is_witness) {
    held_.push_back({std::move(crash), telling});
    if (++waiting_ == kMostWaiting && !holds_all_) settle();
    return;
  }
  ++stacks_;
  causes_ += static_cast<size_t>(!crash.secondary);
  if (!holds_all_ && stacks_ > kStacksHeld &&
      (stacks_ == kStacksHeld + 1 || causes_ == kCausesHeld + 1))
    release_stacks(causes_ <= kCausesHeld);
  const bool waits =
      holds_all_ || stacks_ <= kStacksHeld || (!crash.secondary && causes_ <= kCausesHeld);
  deaths_.enter(crash, telling.teller, waits ? std::optional(held_.size()) : std::nullopt);
  if (waits) {
    held_.push_back({std::move(crash), telling, true});
  } else {
    crash.secondary |= crash.aftermath == Aftermath::waited && first_cause_;
    sink_(std::move(crash));
  }
}

void Witnesses::advance(std::uint64_t offset) {
  if (offset <= end_ + kReach || holds_all_ || (held_.empty() && deaths_.held_bytes() == 0)) return;
  settle();
  deaths_ = {};
  stacks_ = causes_ = 0;
  first_cause_.reset();
}

void Witnesses::release_stacks(bool keeps_causes) {
  for (Held& held : held_) {
    if (!held.is_entered || held.is_gone || (keeps_causes && !held.crash.secondary)) continue;
    held.is_gone = true;
    sink_(std::move(held.crash));
  }
}

void Witnesses::settle() {
  // Those that say most come first, so that the others are taken for their witnesses.
  const auto rank_of = [](const Held& held) {
    return !held.telling.is_witness    ? (has_reason(held.crash) ? 0 : 1)
           : held.crash.frames.empty() ? 3
                                       : 2;
  };
  for (int rank = 0; rank <= 3; ++rank) {
    for (size_t place = 0; place < held_.size(); ++place) {
      if (!held_[place].is_entered && !held_[place].is_gone && rank_of(held_[place]) == rank)
        judge(place);
    }
  }
  std::vector<Held> all = std::exchange(held_, {});
  std::vector<Held*> order;
  for (Held& held : all) {
    if (!held.is_gone) order.push_back(&held);
  }
  if (holds_all_)
    std::ranges::sort(order, {}, [](Held* held) { return std::pair(held->telling.offset, held); });
  for (Held* held : order) {
    auto& [crash, telling, is_entered, is_gone] = *held;
    // A kill that came first may be the cause of all the rest.
    const bool is_explained =
        first_cause_ && (crash.signal != "SIGKILL" || first_cause_ < telling.offset);
    if ((telling.yields || crash.aftermath == Aftermath::waited) && is_explained) {
      crash.secondary = true;
      if (crash.aftermath == Aftermath::none) crash.aftermath = Aftermath::clean_up;
    }
    sink_(std::move(crash));
  }
  deaths_.forget_places();
  waiting_ = 0;
}

void Witnesses::judge(size_t place) {
  Held& held = held_[place];
  const bool has_own_reason = !held.telling.is_witness && has_reason(held.crash);
  held.is_gone = is_retold(held) || (has_own_reason && is_echo(held.crash));
  if (held.is_gone) return;
  const auto match = deaths_.match(held.crash, held.telling.teller,
                                   held.telling.is_witness ? DeathRegister::witness
                                   : has_own_reason        ? DeathRegister::own_reason
                                                           : DeathRegister::own_signal);
  held.is_gone = match.has_value();
  if (!match) {
    held.is_entered = true;
    deaths_.enter(held.crash, held.telling.teller, place);
  } else if (match->place && !held_[*match->place].is_gone) {
    Held& told = held_[*match->place];
    if (is_cause(held.crash) && !held.telling.yields) told.telling.yields = false;
    const Crash only_quotes{.quotes = held.crash.quotes};
    learn_from(match->is_certain ? held.crash : only_quotes, told.crash, !holds_all_);
  }
}

/// The words that come with a stack are often printed once more, above or below it.
bool Witnesses::is_echo(const Crash& words) {
  const std::string_view message =
      std::string_view(words.message).substr(0, words.message.find('\n'));
  if (message.size() < kShortestEcho) return false;
  const auto agree = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  for (Held& held : std::span(held_).first(std::min(held_.size(), kMostWaiting / kStacksHeld))) {
    Crash& crash = held.crash;
    if (held.is_gone || crash.frames.empty() || !agree(crash.event.pid, words.event.pid) ||
        !agree(crash.event.rank, words.event.rank) || !contains(crash.text, message)) {
      continue;
    }
    crash.complete_from({.message_file = words.message_file, .message_line = words.message_line});
    return true;
  }
  return !words.event.pid && !words.event.rank && deaths_.has_stack_with(words.message);
}

/// ctest lists the tests that died once more at its end, however far that is.
bool Witnesses::is_retold(const Held& witness) {
  if (witness.crash.event.test.empty() || !witness.telling.is_witness) return false;
  if (tests_.size() == kMostTests) tests_.clear();
  const auto [entry, is_first] =
      tests_.try_emplace(witness.crash.event.test, witness.telling.teller);
  return !is_first && entry->second != witness.telling.teller;
}

}  // namespace crashfold
