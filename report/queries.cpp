#include "report/queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "proto/text.h"
#include "report/facts.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

constexpr double kWorthShowing = 0.15;
constexpr double kWorthMentioning = 0.4;
constexpr size_t kMaxSharedFrames = 4;
constexpr size_t kMaxShares = 40;

std::string shared_text(const Similar& similar) {
  const auto shown =
      std::span(similar.shared).first(std::min(similar.shared.size(), kMaxSharedFrames));
  const size_t more = similar.shared.size() - shown.size();
  return fmt::format("shares {}{}", fmt::join(shown, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string title(const Group& group, const Style& style) {
  const std::string what = cause(group);
  const std::string where = short_location(group.culprit);
  return fmt::format("{} in {}{}", what.empty() ? "Crash" : one_line(what),
                     style.paint(Tone::strong, one_line(culprit_name(group))),
                     where.empty() ? "" : " at " + one_line(where));
}

std::string verdict(const MatchedGroup& matched, Time now, const Style& style) {
  const auto& [signature, known, similar] = matched.match;
  const Group ours{
      {}, signature.group, signature.text, signature.kind, matched.signal, signature.culprit};
  std::string text = fmt::format(
      "{} {}{}\n",
      known ? style.paint(Tone::strong, "Known:") : style.paint(Tone::fresh, "Not known:"),
      title(ours, style),
      matched.crashes > 1 ? fmt::format(" ({} times)", number(matched.crashes)) : "");
  if (known) {
    text += fmt::format("  Group {} is {}{}: {}, the last {}\n", one_line(short_id(known->id)),
                        one_line(known->status),
                        known->status == "resolved" && !known->fixed_in.empty()
                            ? " in " + one_line(known->fixed_in)
                            : "",
                        counted(known->count, "crash", "crashes"), age(known->last_seen, now));
    if (!known->link.empty()) text += fmt::format("  {}\n", one_line(known->link));
  }
  return text + similar_text(similar, style);
}

/// The answer to "one bad node, or a bug on all of them?"
std::string spread(const Breakdown& breakdown) {
  const auto& [group, by, shares, hosts_in_store] = breakdown;
  const auto named = std::ranges::count_if(shares, [](const Share& s) { return !s.name.empty(); });
  const std::string noun = by.starts_with("tag:") ? "value" : by;
  std::string text = counted(group.count, "crash", "crashes");
  if (named == 0) return fmt::format("{}, none of which names its {}", text, one_line(by));
  text += fmt::format(", {} {}", by == "host" || by == "rank" || by == "day" ? "on" : "in",
                      counted(named, noun, noun + "s"));
  if (hosts_in_store > 1) text += fmt::format(" of the {} that report", number(hosts_in_store));
  const Share& top = *std::ranges::max_element(shares, {}, &Share::count);
  if (named > 1 && !top.name.empty() && top.count * 3 > group.count * 2) {
    text += ", mostly " + one_line(top.name);
  }
  if (const auto unknown = std::ranges::find(shares, "", &Share::name); unknown != shares.end()) {
    text +=
        fmt::format(", not counting {} whose {} is unknown", number(unknown->count), one_line(by));
  }
  if (by != "host") return text;
  if (group.secondary) return text + ". They followed from other failures, so they blame no host";
  constexpr std::int64_t kEnough = 3;
  if (top.count * 3 > group.count * 2 && !top.name.empty()) {
    const bool recurs =
        top.count >= kEnough && top.last_seen - top.first_seen > std::chrono::minutes(1);
    return recurs && hosts_in_store > 1 ? text + ". That points to the node" : text;
  }
  return named >= kEnough ? text + ". That points to the code" : text;
}

}  // namespace

std::string sparkline(const Trend& trend) {
  constexpr std::array kBars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::int64_t top = trend.counts.empty() ? 0 : std::ranges::max(trend.counts);
  std::string bars;
  if (top <= 0) return bars;
  for (const std::int64_t count : trend.counts) {
    bars += kBars.at((count * (std::ssize(kBars) - 1) + top - 1) / top);
  }
  return bars;
}

bool is_worth_showing(const Similar& other) {
  return other.score >= kWorthShowing && !other.shared.empty();
}

std::string similar_text(std::span<const Similar> similar, const Style& style) {
  std::vector<Row> rows;
  for (const Similar& other : similar) {
    if (!is_worth_showing(other)) continue;
    rows.push_back({{short_id(other.group)},
                    {fmt::format("{:.2f}", other.score)},
                    {number(other.count)},
                    {other.status},
                    {other.signature, Tone::strong}});
    rows.push_back({{}, {shared_text(other), Tone::dim}});
    if (!other.link.empty()) rows.push_back({{}, {other.link}});
  }
  if (rows.empty()) return "";
  return '\n' + table({{"SIMILAR"},
                       {"SCORE"},
                       {"COUNT", Cut::never, true},
                       {"STATUS"},
                       {"SIGNATURE", Cut::end}},
                      std::move(rows), style);
}

std::string resemblance_line(std::string_view group, std::span<const Similar> similar,
                             const Style& style) {
  if (similar.empty() || similar[0].score < kWorthMentioning || similar[0].shared.empty())
    return "";
  const std::string line =
      one_line(fmt::format("  {} is similar to {} ({}): {}", short_id(group),
                           short_id(similar[0].group), similar[0].status, shared_text(similar[0])));
  return clip(line, style.width, style.width > 0 ? Cut::end : Cut::never) + '\n';
}

std::string match_text(std::span<const MatchedGroup> groups, Time now, const Style& style) {
  if (groups.empty()) return "No crashes found.\n";
  std::string text;
  std::string known;
  for (const MatchedGroup& group : groups) {
    text += verdict(group, now, style) + '\n';
    if (group.match.known && known.empty()) known = one_line(short_id(group.match.known->id));
  }
  return text + (known.empty() ? "Nothing was stored. Next: crashfold ingest LOG\n"
                               : fmt::format("Next: crashfold show {}\n", known));
}

std::string breakdown_text(const Breakdown& breakdown, const Style& style) {
  std::span<const Share> shown = breakdown.shares;
  const size_t size = std::min(shown.size(), kMaxShares);
  shown = breakdown.by == "day" ? shown.last(size) : shown.first(size);
  const auto total = static_cast<double>(breakdown.group.count);
  std::vector<Row> rows;
  for (const Share& share : shown) {
    rows.push_back({share.name.empty() ? Cell{"(unknown)", Tone::dim} : Cell{share.name},
                    {number(share.count)},
                    {fmt::format("{:.0f}%", 100 * static_cast<double>(share.count) / total)},
                    {breakdown.by == "day" ? "" : date(share.first_seen)},
                    {breakdown.by == "day" ? "" : date(share.last_seen)}});
  }
  const std::string heading = upper_case(one_line(breakdown.by));
  const auto more = std::ssize(breakdown.shares) - std::ssize(shown);
  return fmt::format(
      "{}\n{}\n\n{}{}", title(breakdown.group, style), spread(breakdown),
      table({{heading, Cut::end},
             {"COUNT", Cut::never, true},
             {"SHARE", Cut::never, true},
             {"FIRST SEEN"},
             {"LAST SEEN"}},
            std::move(rows), style),
      more > 0 ? fmt::format("  … and {} more, which --json lists\n", number(more)) : "");
}

}  // namespace crashfold::report
