#include "correlate/fates.h"

#include <map>
#include <tuple>

namespace crashfold {

namespace {

std::vector<std::string> path_of(const Crash& crash, const Signature& signature) {
  std::vector<std::string> path;
  for (const Verdict& verdict : blamed_stack(crash, signature).verdicts) {
    if (verdict.role == Role::own || verdict.role == Role::culprit)
      path.insert(path.begin(), verdict.name);
  }
  return path;
}

}  // namespace

void add_fates(const JobRecord& record, std::span<const Part> parts, JobVerdict& verdict) {
  struct Tally {
    Fate fate;
    Part part;
    std::vector<std::int64_t> ranks;
    std::map<std::string_view, std::vector<std::int64_t>> by_host;
  };
  std::vector<Tally> tallies;
  std::map<std::tuple<Part, std::string_view, std::string_view, std::string_view>, size_t> places;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i] == Part::survived) continue;
    const Event& event = record.deaths[i].event;
    const Crash& crash = record.stacks[record.deaths[i].stack];
    const Signature& signature = record.signatures[record.deaths[i].stack];
    const bool is_captured = crash.unwinder == Unwinder::snapshot && !crash.secondary;
    const auto [place, is_first] = places.try_emplace(
        {parts[i], signature.group, parts[i] == Part::cause ? std::string_view() : event.step,
         is_captured ? signature.variant : std::string_view()},
        tallies.size());
    if (is_first) {
      tallies.push_back({{.group = signature.group,
                          .signature = signature.text,
                          .kind = signature.kind,
                          .culprit = signature.culprit,
                          .signal = crash.signal,
                          .aftermath = crash.aftermath,
                          .step = event.step,
                          .time = event.time,
                          .order = std::ssize(tallies) + 1},
                         parts[i]});
      if (is_captured) tallies.back().fate.path = path_of(crash, signature);
    }
    Tally& tally = tallies[place->second];
    ++tally.fate.count;
    if (!event.rank) continue;
    tally.ranks.push_back(*event.rank);
    tally.by_host[event.host].push_back(*event.rank);
  }
  for (auto& [fate, part, ranks, by_host] : tallies) {
    fate.ranks = range_list(std::move(ranks));
    for (auto& [host, own] : by_host)
      verdict.placings.push_back({std::string(host), range_list(std::move(own)), fate.order});
    if (part == Part::cause && !verdict.alike) {
      verdict.alike = std::move(fate);
    } else {
      (part == Part::secondary ? verdict.secondary : verdict.others).push_back(std::move(fate));
    }
  }
}

}  // namespace crashfold
