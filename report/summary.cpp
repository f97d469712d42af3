#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "proto/text.h"
#include "report/facts.h"
#include "report/queries.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

/// `third` is what the command adds to a group's own columns.
std::string group_table(std::vector<Row> rows, const Column& third, const Style& style) {
  return table({{"GROUP"},
                {"COUNT", Cut::never, true},
                third,
                {"GROWTH", Cut::never, true},
                {"TREND"},
                {"STATUS"},
                {"CAUSE", Cut::end},
                {"CULPRIT", Cut::start},
                {"WHERE", Cut::start}},
               std::move(rows), style);
}

Row group_row(const Group& group, std::string third, Cell status, const Style& style) {
  const std::string where = short_location(group.culprit);
  if (group.secondary) status = {"secondary", Tone::dim};
  return {{short_id(group.id)},
          {number(group.count)},
          {std::move(third)},
          {group.growth ? fmt::format("{:+}", *group.growth) : ""},
          {style.is_narrow() ? "" : sparkline(group.trend)},
          std::move(status),
          {cause(group)},
          {culprit_name(group), Tone::strong},
          {style.is_narrow() ? std::string(file_name(where)) : where}};
}

std::string ending(std::int64_t left_out, const Group& first, std::string_view notes = "") {
  const std::string more =
      left_out > 0 ? fmt::format("  … and {} more: crashfold list --limit 0\n", number(left_out))
                   : "";
  return fmt::format("{}{}{}\n{}\n", more, notes.empty() ? "" : "\n", notes,
                     first.secondary ? "All of these followed from a failure that isn't among them."
                                     : "Next: crashfold show " + one_line(short_id(first.id)));
}

}  // namespace

std::string crashes_in_groups(std::int64_t crashes, std::int64_t groups) {
  return fmt::format("{} in {}", counted(crashes, "crash", "crashes"),
                     counted(groups, "group", "groups"));
}

std::string scope_of(const Filter& filter, const Quote& quote) {
  std::string scope = filter.new_in.empty() ? "" : " new in " + quote(filter.new_in);
  if (filter.since) scope += " since " + date(floor<std::chrono::hours>(*filter.since));
  return scope;
}

std::string ingest_text(const IngestSummary& summary, const Style& style) {
  if (summary.entries.empty()) return "No crashes found, so nothing was stored.\n";
  std::string text =
      style.paint(Tone::strong, crashes_in_groups(summary.crashes, summary.group_count));
  text += fmt::format(" ({} new)", summary.new_groups == 0 ? "none" : number(summary.new_groups));
  if (summary.repeats == summary.crashes) {
    text += ": stored before, so nothing changed";
  } else if (summary.repeats > 0) {
    text += fmt::format(": {} added, {}", number(summary.crashes - summary.repeats),
                        counted(summary.repeats, "repeat", "repeats"));
  }
  if (summary.assumed_copies > 0) {
    text += fmt::format(
        "\nAssumed: {} from a copy of an earlier log. If it is another run's, add --equal-logs "
        "runs or --job ID.",
        counted(summary.assumed_copies, "crash is", "crashes are"));
  }
  if (summary.assumed_runs > 0) {
    text += fmt::format(
        "\nAssumed: {} from another run with the same output. For copies of one log, add "
        "--equal-logs copies.",
        counted(summary.assumed_runs, "crash is", "crashes are"));
  }
  const bool totals_differ = std::ranges::any_of(
      summary.entries, [](const auto& entry) { return entry.added != entry.group.count; });
  std::vector<Row> rows;
  rows.reserve(summary.entries.size());
  for (const auto& [group, added, is_new] : summary.entries) {
    rows.push_back(group_row(group, totals_differ ? number(added) : "",
                             is_new ? Cell{"new", Tone::fresh} : Cell{group.status}, style));
  }
  std::string resemblances;
  std::set<std::string> mentioned;
  for (const auto& [id, similar] : summary.similar) {
    // Two new groups may each be the other's nearest.
    if (similar.empty() || mentioned.contains(id + similar[0].group)) continue;
    mentioned.insert(similar[0].group + id);
    resemblances += resemblance_line(id, similar, style);
  }
  return text + "\n\n" + group_table(rows, {"ADDED", Cut::never, true}, style) +
         ending(summary.group_count - std::ssize(rows), summary.entries.front().group,
                resemblances);
}

std::string news_line(const IngestSummary::Entry& entry, Time now, const Style& style) {
  const std::string where = short_location(entry.group.culprit);
  return fmt::format("{}  {}  {:>5}  {}  {} in {}{}\n", style.paint(Tone::dim, format_time(now)),
                     one_line(short_id(entry.group.id)), "+" + number(entry.added),
                     entry.is_new ? style.paint(Tone::fresh, "new") : "   ",
                     one_line(cause(entry.group)),
                     style.paint(Tone::strong, one_line(culprit_name(entry.group))),
                     where.empty() ? "" : "  " + one_line(where));
}

std::string list_text(const GroupList& list, Time now, const Style& style, const Filter& filter) {
  if (list.groups.empty() && filter != Filter{}) return "No stored crash passes these filters.\n";
  if (list.groups.empty()) return "No crashes are stored yet.\n\nNext: crashfold ingest LOG\n";
  const bool hide_status =
      style.is_narrow() &&
      std::ranges::count(list.groups, "open", &Group::status) == std::ssize(list.groups);
  std::vector<Row> rows;
  rows.reserve(list.groups.size());
  for (const Group& group : list.groups) {
    rows.push_back(group_row(group, style.is_narrow() ? "" : age(group.last_seen, now),
                             {hide_status ? "" : group.status}, style));
  }
  return style.paint(Tone::strong, crashes_in_groups(list.crash_count, list.group_count)) +
         scope_of(filter, one_line) + "\n\n" + group_table(rows, {"LAST SEEN"}, style) +
         ending(list.group_count - std::ssize(rows), list.groups.front());
}

}  // namespace crashfold::report
