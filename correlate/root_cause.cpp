#include "correlate/root_cause.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "correlate/fates.h"
#include "correlate/silent_rank.h"
#include "proto/pattern.h"

namespace crashfold {
namespace {

constexpr size_t kMostQuotes = 4;
/// Last words are no further above the verdict than this, nor further below it.
constexpr std::uint64_t kLinesAbove = 80;
constexpr std::uint64_t kLinesAboveKill = 10;
constexpr std::uint64_t kLinesBelow = 12;

/// How much a death says about why it happened. The order is that of preference.
enum class Weight : std::uint8_t { none, status, abort, reason, fault };

bool is_fault(std::string_view signal) {
  return signal == "SIGSEGV" || signal == "SIGBUS" || signal == "SIGFPE" || signal == "SIGILL";
}

Weight weight_of(const Crash& crash) {
  if (is_fault(crash.signal)) return Weight::fault;
  if (!crash.frames.empty() || !crash.message.empty() || !crash.assertion.empty() ||
      !crash.exception.empty())
    return Weight::reason;
  return crash.signal.empty() || crash.signal == "SIGKILL" ? Weight::status : Weight::abort;
}

Outcome outcome_of(const Cause& reason) {
  return reason.fault == "out of memory" ? Outcome::out_of_memory
         : reason.fault == "time limit"  ? Outcome::time_limit
         : reason.fault == "cancelled"   ? Outcome::cancelled
                                         : Outcome::node_failure;
}

std::uint64_t first_line(std::span<const Quote> quotes) {
  return quotes.empty() ? 0 : quotes.front().line;
}

class Judge {
 public:
  explicit Judge(const JobRecord& record) : record_(record), verdict_{.job = record.job} {
    sort_deaths();
  }

  JobVerdict judge() {
    decide();
    if (cause_ != nullptr) mark_alike();
    add_fates(record_, parts_, verdict_);
    // A launcher may have told the cause's rank better than its own output did.
    if (verdict_.alike && verdict_.alike->count == 1 && verdict_.cause &&
        verdict_.cause->crash.event.rank) {
      verdict_.alike->ranks = std::to_string(*verdict_.cause->crash.event.rank);
      for (Placing& placing : verdict_.placings) {
        if (placing.order == verdict_.alike->order) placing.ranks = verdict_.alike->ranks;
      }
    }
    return std::move(verdict_);
  }

 private:
  using Death = const JobDeath*;

  [[nodiscard]] const Crash& crash(Death death) const { return record_.stacks[death->stack]; }
  Part& part(Death death) { return parts_[death - record_.deaths.data()]; }

  [[nodiscard]] std::unordered_set<std::int64_t> ranks_with(
      std::initializer_list<Aftermath> wanted) const {
    std::unordered_set<std::int64_t> ranks;
    for (const JobDeath& death : record_.deaths) {
      if (death.event.rank && std::ranges::count(wanted, crash(&death).aftermath) > 0)
        ranks.insert(*death.event.rank);
    }
    return ranks;
  }

  /// A victim's rank goes on to abort or exit, which another log or the store may tell apart.
  void sort_deaths() {
    const auto victims = ranks_with({Aftermath::lost_peer, Aftermath::waited});
    for (const JobDeath& death : record_.deaths) {
      const Crash& own = crash(&death);
      const bool follows = weight_of(own) <= Weight::abort && !own.ended_from_outside() &&
                           death.event.rank && victims.contains(*death.event.rank);
      parts_.push_back(own.handled && !own.secondary ? Part::survived
                       : own.secondary || own.aftermath != Aftermath::none || follows
                           ? Part::secondary
                           : Part::other);
    }
  }

  /// The first death that `wanted` accepts. One that names its rank or host says more.
  Death find(Part in, const auto& wanted) {
    Death found = nullptr;
    const auto known = [](Death death) {
      return std::pair(death->event.rank.has_value(), !death->event.host.empty());
    };
    for (const JobDeath& death : record_.deaths) {
      if (part(&death) == in && wanted(crash(&death)) &&
          (found == nullptr || known(&death) > known(found)))
        found = &death;
    }
    return found;
  }

  /// Whether a launcher had told of `first`, or its step had ended, before `later` began.
  static bool was_over_before(Death first, Death later) {
    if (!first->event.step.empty() && !later->event.step.empty() &&
        first->event.step != later->event.step)
      return first < later;
    return first->event.source == later->event.source && first->quotes.size() > 1 &&
           first->quotes.back().line < first_line(later->quotes);
  }

  Death strongest_failure() {
    Death best = nullptr;
    const auto merit = [&](Death death) {
      return std::pair(weight_of(crash(death)),
                       !crash(death).frames.empty() && is_fault(crash(death).signal));
    };
    for (const JobDeath& death : record_.deaths) {
      const Crash& own = crash(&death);
      if (part(&death) != Part::other || own.ended_from_outside() ||
          own.unwinder == Unwinder::snapshot || own.signal == "SIGKILL")
        continue;
      const bool is_settled = best != nullptr && weight_of(crash(best)) >= Weight::reason &&
                              was_over_before(best, &death) && crash(best).signal != own.signal;
      const bool is_better_known =
          best != nullptr && !best->event.rank && death.event.rank &&
          record_.signatures[death.stack].group == record_.signatures[best->stack].group;
      if (best == nullptr || is_better_known || (merit(&death) > merit(best) && !is_settled))
        best = &death;
    }
    return best;
  }

  Death outside_reason() {
    for (const std::string_view fault :
         {"out of memory", "node failure", "time limit", "cancelled"}) {
      if (Death found = find(Part::other, [&](const Crash& own) { return own.fault == fault; }))
        return found;
    }
    return nullptr;
  }

  /// A scheduler's reason explains all that comes after it. A failure that came before leaves its
  /// peers waiting for the time limit.
  bool outside_explains(Death outside, Death failure) const {
    if (failure == nullptr) return true;
    const Outcome outcome = outcome_of(crash(outside));
    const bool is_sudden = outcome == Outcome::out_of_memory || outcome == Outcome::node_failure;
    if (weight_of(crash(failure)) == Weight::status)
      return is_sudden || outside < failure || failure->quotes.empty() || crash(failure).guessed;
    return outside < failure || (is_sudden && !was_over_before(failure, outside) &&
                                 weight_of(crash(failure)) != Weight::fault);
  }

  void decide() {
    Death failure = strongest_failure();
    Death outside = outside_reason();
    Death kill = find(Part::other, [](const Crash& own) {
      return own.signal == "SIGKILL" && !own.ended_from_outside();
    });
    Death waiter =
        find(Part::secondary, [](const Crash& own) { return own.aftermath == Aftermath::waited; });
    if (waiter == nullptr)
      waiter =
          find(Part::other, [](const Crash& own) { return own.unwinder == Unwinder::snapshot; });
    const bool has_reason = failure != nullptr && weight_of(crash(failure)) > Weight::status;
    if (outside != nullptr && outside_explains(outside, failure)) {
      const Outcome outcome = outcome_of(crash(outside));
      const bool ends_hang = waiter != nullptr && waiter < outside &&
                             crash(waiter).aftermath == Aftermath::waited &&
                             (outcome == Outcome::time_limit || outcome == Outcome::cancelled);
      return ends_hang ? blame_hang(waiter) : blame(outside, outcome);
    }
    if (has_reason)
      return is_forgiven(failure) ? void(part(failure) = Part::survived) : blame_failure(failure);
    if (kill != nullptr && (waiter == nullptr || kill < waiter) &&
        (failure == nullptr || (is_alone(kill) && crash(failure).fault.empty())))
      return blame_kill(kill);
    if (waiter != nullptr) return blame_hang(waiter);
    if (failure != nullptr) return blame_exit(failure);
    if (Death caught = caught_by_lost_rank()) {
      part(caught) = Part::other;
      return blame_failure(caught);
    }
    decide_by_last_words();
  }

  /// A rank may catch an error, print it and exit. Its peers then lose it, and it loses no one.
  Death caught_by_lost_rank() {
    const auto victims = ranks_with({Aftermath::lost_peer});
    if (victims.empty()) return nullptr;
    Death latest = nullptr;
    for (const JobDeath& death : record_.deaths) {
      if (part(&death) == Part::survived && death.event.rank &&
          !victims.contains(*death.event.rank))
        latest = &death;
    }
    return latest;
  }

  /// An exception that was printed at the program's top level, in a job that then says it did well.
  [[nodiscard]] bool is_forgiven(Death failure) const {
    const bool succeeded =
        !record_.remarks.empty() && record_.remarks.back().tone == Remark::Tone::success &&
        first_line(record_.remarks.back().crash.quotes) > first_line(failure->quotes);
    return succeeded && failure->quotes.size() == 1 && crash(failure).signal.empty() &&
           crash(failure).code.empty() && record_.deaths.size() == 1;
  }

  /// A launcher kills all that are left, and anyone else just one.
  [[nodiscard]] bool is_alone(Death kill) const {
    return std::ranges::none_of(record_.deaths, [&](const JobDeath& other) {
      return &other != kill && crash(&other).signal == "SIGKILL" &&
             other.event.rank != kill->event.rank;
    });
  }

  void blame(Death death, Outcome outcome) {
    cause_ = death;
    verdict_.outcome = outcome;
    Crash& blamed =
        verdict_.cause.emplace(JobCause{crash(death), record_.signatures[death->stack]}).crash;
    if (blamed.event.key != death->event.key) {
      // The stack is kept once, with another process's addresses.
      blamed.fault_address.reset();
      for_each_frame(blamed, [](Frame& frame) {
        if (frame.offset) frame.address.reset();
      });
    }
    blamed.event = death->event;
    blamed.handled = false;
    if (!death->message.empty()) blamed.message = death->message;
    quote(death->event, death->quotes);
  }

  /// Completes a stack from what a launcher said of it elsewhere.
  void blame_failure(Death failure) {
    blame(failure, Outcome::failure);
    Crash& blamed = verdict_.cause->crash;
    static const Pattern killed_for_memory(R"((?i)\bkilled\b.*\bmemory)");
    if (killed_for_memory.occurs_in(blamed.message.substr(0, blamed.message.find('\n'))))
      verdict_.outcome = Outcome::out_of_memory;
    if (weight_of(blamed) == Weight::abort) return add_last_words(failure, Remark::Tone::fatal);
    // Under srun, a label names the node's launcher and not the rank that it started.
    const bool is_label = std::ranges::any_of(record_.deaths, [&](const JobDeath& other) {
      return crash(&other).aftermath == Aftermath::launcher &&
             other.event.rank == failure->event.rank;
    });
    for (const JobDeath& other : record_.deaths) {
      const Crash& told = crash(&other);
      if (&other == failure || !told.frames.empty() || part(&other) != Part::other ||
          blamed.frames.empty())
        continue;
      const bool is_same_rank = other.event.rank && other.event.rank == blamed.event.rank &&
                                other.event.source != failure->event.source;
      const bool names_it = !told.signal.empty() && told.signal == blamed.signal &&
                            other.event.rank && (!blamed.event.rank || is_label);
      if (!is_same_rank && !names_it) continue;
      blamed.event.rank = other.event.rank;
      if (blamed.event.host.empty()) blamed.event.host = other.event.host;
      part(&other) = Part::survived;
      return quote(other.event, other.quotes);
    }
  }

  void blame_kill(Death kill) {
    blame(kill, Outcome::killed);
    if (is_alone(kill) && kill->event.rank) return;
    verdict_.cause->crash.event.rank.reset();
    // To MPICH's launcher, a rank that exits looks like one that was killed.
    add_last_words(kill, Remark::Tone::error, kLinesAboveKill);
    if (cause_ == kill && verdict_.cause->crash.message.empty()) return;
    verdict_.outcome = Outcome::failure;
    verdict_.cause->crash.signal.clear();
  }

  void blame_exit(Death exit) {
    blame(exit, Outcome::failure);
    add_last_words(exit, Remark::Tone::error);
    const bool has_victims = find(Part::secondary, [](const Crash& own) {
                               return own.aftermath == Aftermath::lost_peer;
                             }) != nullptr;
    if (!has_victims || exit->event.rank || !verdict_.cause->crash.message.empty()) return;
    verdict_.cause.reset();
    verdict_.outcome = Outcome::unknown;
    cause_ = nullptr;
  }

  void blame_hang(Death waiter) {
    const std::optional<std::int64_t> silent = silent_rank(record_);
    const auto own = std::ranges::find_if(record_.deaths, [&](const JobDeath& death) {
      return silent && death.event.rank == silent;
    });
    if (own != record_.deaths.end() && crash(&*own).unwinder == Unwinder::snapshot)
      return blame(&*own, Outcome::hang);
    blame(waiter, Outcome::hang);
    Crash& blamed = verdict_.cause->crash;
    if (blamed.unwinder == Unwinder::snapshot) return blamed.event.rank.reset();
    // The waiter's stack and words are all that there is, but it isn't at fault.
    blamed.event = {.source = blamed.event.source,
                    .host = own == record_.deaths.end() ? "" : own->event.host,
                    .rank = silent,
                    .job = blamed.event.job};
    blamed.signal.clear();
    cause_ = nullptr;
  }

  /// Gives a cause that says nothing the last complaint before it, or an error that seemed handled.
  void add_last_words(Death silent, Remark::Tone at_least, std::uint64_t above = kLinesAbove) {
    const std::uint64_t line = first_line(silent->quotes);
    const auto fits = [&](const Event& event, std::span<const Quote> quotes) {
      const bool is_near =
          line == 0 || (event.source != silent->event.source && event.rank) ||
          (first_line(quotes) + above >= line && first_line(quotes) <= line + kLinesBelow);
      return is_near && (!event.rank || !silent->event.rank || event.rank == silent->event.rank);
    };
    const Remark* best = nullptr;
    const auto merit = [&](const Remark& remark) {
      return std::pair(first_line(remark.crash.quotes) <= line, remark.tone);
    };
    for (const Remark& remark : record_.remarks) {
      if (remark.tone == Remark::Tone::success || remark.tone < at_least ||
          remark.crash.aftermath != Aftermath::none ||
          !fits(remark.crash.event, remark.crash.quotes))
        continue;
      // A complaint of several lines says most in its first.
      const bool goes_on = best != nullptr &&
                           (first_line(remark.crash.quotes) == first_line(best->crash.quotes) + 1);
      if (best == nullptr || merit(remark) > merit(*best) ||
          (merit(remark) == merit(*best) && !goes_on))
        best = &remark;
    }
    Death survived = nullptr;
    for (const JobDeath& death : record_.deaths) {
      if (part(&death) == Part::survived && at_least == Remark::Tone::error &&
          fits(death.event, death.quotes))
        survived = &death;
    }
    if (survived != nullptr &&
        (best == nullptr || first_line(survived->quotes) > first_line(best->crash.quotes) ||
         (best->tone == Remark::Tone::error &&
          first_line(survived->quotes) + crash(survived).frames.size() * 3 + kLinesBelow >
              first_line(best->crash.quotes)))) {
      blame(survived, Outcome::failure);
      if (silent->event.rank) verdict_.cause->crash.event.rank = silent->event.rank;
      part(silent) = Part::survived;
    } else if (best != nullptr) {
      adopt(*best);
    }
  }

  void adopt(const Remark& remark) {
    if (!verdict_.cause) verdict_.cause.emplace(JobCause{remark.crash});
    verdict_.cause->signature = {};
    Crash& blamed = verdict_.cause->crash;
    blamed.complete_from(remark.crash);
    if (!blamed.event.rank) blamed.event.rank = remark.crash.event.rank;
    const size_t verdicts = verdict_.evidence.size();
    quote(remark.crash.event, remark.crash.quotes);
    std::rotate(verdict_.evidence.begin(),
                verdict_.evidence.begin() + static_cast<std::ptrdiff_t>(verdicts),
                verdict_.evidence.end());
  }

  /// No process was seen to fail by itself, and no launcher says that one did.
  void decide_by_last_words() {
    const auto victim = std::ranges::find(parts_, Part::secondary);
    const auto last =
        std::find_if(record_.remarks.rbegin(), record_.remarks.rend(), [&](const Remark& remark) {
          return remark.tone == Remark::Tone::success ||
                 (remark.tone == Remark::Tone::fatal &&
                  (remark.ends_log || victim != parts_.end()));
        });
    const bool is_fatal = last != record_.remarks.rend() && last->tone == Remark::Tone::fatal;
    if (is_fatal && last->crash.aftermath == Aftermath::none) {
      verdict_.outcome = Outcome::failure;
      adopt(*last);
    } else if (is_fatal) {
      verdict_.outcome =
          last->crash.aftermath == Aftermath::waited ? Outcome::hang : Outcome::unknown;
      quote(last->crash.event, last->crash.quotes);
    } else if (victim != parts_.end()) {
      verdict_.outcome = Outcome::unknown;
      const JobDeath& first = record_.deaths[victim - parts_.begin()];
      quote(first.event, first.quotes);
    }
  }

  void quote(const Event& event, std::span<const Quote> quotes) {
    const bool has_several_logs = !record_.deaths.empty() && record_.deaths.front().event.source !=
                                                                 record_.deaths.back().event.source;
    for (const Quote& one : quotes.first(std::min(quotes.size(), kMostQuotes))) {
      verdict_.evidence.push_back(fmt::format(
          "{}line {}: {}", has_several_logs ? event.source + ", " : "", one.line, one.text));
    }
  }

  void mark_alike() {
    const std::string& group = record_.signatures[cause_->stack].group;
    for (const JobDeath& death : record_.deaths) {
      if (&death != cause_ && part(&death) != Part::other) continue;
      if (record_.signatures[death.stack].group == group &&
          (verdict_.outcome != Outcome::hang ||
           record_.signatures[death.stack].variant == record_.signatures[cause_->stack].variant)) {
        part(&death) = Part::cause;
      } else if (weight_of(crash(&death)) == Weight::status || crash(&death).ended_from_outside() ||
                 verdict_.outcome != Outcome::failure) {
        part(&death) = Part::secondary;
      }
    }
  }

  const JobRecord& record_;
  JobVerdict verdict_;
  std::vector<Part> parts_;
  Death cause_ = nullptr;
};

}  // namespace

JobVerdict judge_job(const JobRecord& record) { return Judge(record).judge(); }

}  // namespace crashfold
