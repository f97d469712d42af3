#include "report/caught.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "proto/job.h"
#include "proto/text.h"
#include "report/group.h"
#include "report/other_stacks.h"

namespace crashfold::report {
namespace {

/// "0-2, 4-15"
std::string ranges(const std::set<std::int64_t>& numbers) {
  return short_ranges(range_list({numbers.begin(), numbers.end()}));
}

/// A rank that polls for a message is in another of MPI's functions at every look.
Key place_in_program(const CaughtThread& thread) {
  const GroupDetail& detail = thread.detail;
  KeyBuilder key;
  key.add(thread.is_first ? detail.id : "").add(detail.culprit.line);
  for (const Verdict& verdict : detail.verdicts) {
    if (verdict.role != Role::own && verdict.role != Role::culprit) continue;
    key.add(verdict.name).add(detail.sample.frames.at(verdict.frame).line);
  }
  return key.take();
}

std::string group_of(const Fold& fold) {
  const bool is_new = std::ranges::any_of(fold, &CaughtThread::is_new);
  return fmt::format("group {}{}", short_id(fold.front()->detail.id), is_new ? " (new)" : "");
}

}  // namespace

std::vector<Fold> fold_threads(std::span<const CaughtThread> threads) {
  std::vector<Fold> folds;
  std::map<Key, size_t> positions;
  for (const CaughtThread& thread : threads) {
    const auto [position, unseen] = positions.try_emplace(place_in_program(thread), folds.size());
    if (unseen) folds.emplace_back();
    folds[position->second].push_back(&thread);
  }
  // Their addresses are in the order in which they came.
  std::ranges::sort(folds, {}, [](const Fold& fold) {
    const GroupDetail& detail = fold.front()->detail;
    const bool is_hang = fold.front()->is_first && detail.sample.unwinder == Unwinder::snapshot;
    return std::tuple(!fold.front()->is_first, detail.secondary,
                      is_hang ? std::ssize(fold) : -std::ssize(fold), fold.front());
  });
  return folds;
}

std::string who(const Fold& fold) {
  std::set<std::int64_t> ranks;
  std::set<std::int64_t> pids;
  std::set<std::string_view> programs;
  for (const CaughtThread* thread : fold) {
    const Crash& crash = thread->detail.sample;
    if (crash.event.rank) ranks.insert(*crash.event.rank);
    if (crash.event.pid) pids.insert(*crash.event.pid);
    programs.insert(file_name(crash.program));
  }
  const bool by_rank = !ranks.empty() && ranks.size() >= pids.size();
  const std::set<std::int64_t>& numbers = by_rank ? ranks : pids;
  std::string text = "the command";
  if (numbers.size() == 1) {
    text = fmt::format("{} {}", by_rank ? "rank" : "process", *numbers.begin());
  } else if (!numbers.empty()) {
    text = fmt::format("{} {} ({})", number(std::ssize(numbers)), by_rank ? "ranks" : "processes",
                       ranges(numbers));
  }
  if (!fold.front()->is_first) {
    const std::string threads = fold.size() == 1 ? fold.front()->detail.sample.thread
                                                 : number(std::ssize(fold)) + " other threads";
    return one_line(fmt::format("{} of {}", threads, text));
  }
  if (programs.size() == 1 && !programs.contains(""))
    text += fmt::format(" of {}", *programs.begin());
  if (fold.size() > std::max<size_t>(numbers.size(), 1)) {
    text += fmt::format(", {} times", number(std::ssize(fold)));
  }
  return one_line(text);
}

std::string fold_text(const Fold& fold, const SourceExcerpt& source, Frames frames,
                      const Style& style) {
  GroupDetail detail = fold.front()->detail;
  if (!fold.front()->is_first) {
    return fmt::format("{}\n{}", style.paint(Tone::dim, "── " + who(fold)),
                       leading_stacks(detail, frames, style));
  }
  detail.source = source;
  return fmt::format("{}\n{}",
                     style.paint(Tone::dim, fmt::format("── {}: {}", who(fold), group_of(fold))),
                     crash_text(detail, frames, style));
}

std::string fold_line(const Fold& fold) {
  const GroupDetail& detail = fold.front()->detail;
  const std::string what = cause(detail);
  return one_line(fmt::format("{}: {} in {}, {}", who(fold), what.empty() ? "crash" : what,
                              culprit_name(detail), group_of(fold)));
}

}  // namespace crashfold::report
