#include "report/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "proto/text.h"
#include "report/facts.h"
#include "report/moves.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

constexpr size_t kMaxJunctions = 20;
constexpr size_t kMaxParts = 8;

std::string sentence(const HistoryEntry& entry) {
  // {0} is the entry's group, {1} its other group, and {2} its text.
  static const std::map<std::string_view, std::pair<const char*, const char*>>
      with_and_without_text{
          {"new", {"first stored, from release {2}", "first stored"}},
          {"regressed", {"regressed in {2}", "regressed"}},
          {"resolve", {"resolved in {2}", "resolved"}},
          {"ignore", {"", "ignored"}},
          {"reopen", {"", "reopened"}},
          {"note", {"{2}", ""}},
          {"link", {"linked to {2}", "removed the link"}},
          {"merge", {"", "merged {0} into {1}"}},
          {"unmerge", {"", "undid the merge of {0} into {1}"}},
          {"split", {"split {2} off {0} as {1}", ""}},
          {"unsplit", {"", "undid the split of {0} off {1}"}},
          {"undo", {"undid {2}", ""}},
          {"moved", {"{2} moved crashes from {1} to {0}", ""}},
          {"forget", {"forgot {2} of its crashes", ""}},
      };
  const auto found = with_and_without_text.find(entry.action);
  if (found == with_and_without_text.end()) return entry.action + ' ' + entry.text;
  return fmt::format(fmt::runtime(entry.text.empty() ? found->second.second : found->second.first),
                     short_id(entry.group), short_id(entry.other), entry.text);
}

std::string junctions_text(std::span<const Junction> junctions, const char* title,
                           const char* arrow, const Style& style) {
  std::string text;
  for (const Junction& junction : junctions.first(std::min(junctions.size(), kMaxJunctions))) {
    std::vector<Row> rows;
    for (const Successor& part :
         std::span(junction.parts).first(std::min(junction.parts.size(), kMaxParts))) {
      rows.push_back({{part.group == junction.group ? "=" : arrow},
                      {number(part.count)},
                      {short_id(part.group)},
                      {part.signature}});
    }
    if (junction.parts.size() > kMaxParts) {
      rows.push_back({{fmt::format("… and {} more", junction.parts.size() - kMaxParts)}});
    }
    text += fmt::format("\n{} {}  {} ({})\n{}", title, one_line(short_id(junction.group)),
                        style.paint(Tone::strong, one_line(junction.signature)),
                        one_line(junction.status),
                        table({{""}, {"", Cut::never, true}, {""}, {"", Cut::end}}, rows, style));
  }
  if (junctions.size() > kMaxJunctions) {
    text += fmt::format("\n… and {} more; --json lists all\n", junctions.size() - kMaxJunctions);
  }
  return text;
}

/// The moves of whole groups to ids of their own.
Moves renamings(const Regrouped& result) {
  Moves renamed{.moves = result.moves};
  std::erase_if(renamed.moves, [&](const Move& move) {
    return std::ranges::count(result.splits, move.from, &Junction::group) > 0 ||
           std::ranges::count(result.merges, move.to, &Junction::group) > 0;
  });
  return renamed;
}

}  // namespace

std::string history_text(const GroupDetail& group, const Style& style) {
  if (std::ranges::count(group.history, "new", &HistoryEntry::action) == std::ssize(group.history))
    return "";
  std::vector<Row> rows;
  for (const HistoryEntry& entry : group.history) {
    std::string said = sentence(entry);
    const bool names_its_group = !entry.other.empty();
    if (entry.group != group.id && !names_its_group) said += " (as " + short_id(entry.group) + ')';
    bool is_first = true;
    for (const std::string_view line : split(said, '\n')) {
      rows.push_back(
          {{is_first ? date(entry.time) : "", Tone::dim},
           {is_first ? entry.who : ""},
           {std::string(line), entry.action == "regressed" ? Tone::alert : Tone::plain}});
      is_first = false;
    }
  }
  return '\n' + table({{"WHEN"}, {"WHO"}, {"HISTORY"}}, std::move(rows), style);
}

std::string triaged_text(const Triage& request, const Triaged& result, const Style& style) {
  static constexpr std::array kDone{"Noted",           "Linked",   "Resolved",
                                    "Ignored",         "Reopened", "Merged",
                                    "Undid the merge", "Split",    "Undid the split"};
  std::string text = kDone.at(static_cast<size_t>(request.action));
  if (request.action == Action::link && request.text.empty()) text = "Removed the link";
  if (request.action == Action::resolve) {
    text += request.text.empty()
                ? ". A crash from now on is a regression"
                : fmt::format(". A crash from {} or a later release is a regression",
                              one_line(request.text));
  }
  std::vector<Row> rows;
  rows.reserve(result.groups.size());
  for (const Group& group : result.groups) {
    rows.push_back({{short_id(group.id)},
                    {number(group.count)},
                    {group.status},
                    {group.signature, Tone::strong},
                    {short_location(group.culprit)},
                    {group.link}});
  }
  text += ".\n\n" + table({{"GROUP"},
                           {"COUNT", Cut::never, true},
                           {"STATUS"},
                           {"SIGNATURE", Cut::end},
                           {"WHERE", Cut::start},
                           {"LINK"}},
                          std::move(rows), style);
  if (request.action != Action::merge && request.action != Action::split) return text;
  text += "\nLater crashes go the same way. To undo it: crashfold ";
  text += fmt::format("{} --undo", name_of(request.action));
  for (const Move& move : result.moves.moves) {
    text += ' ' + one_line(short_id(request.action == Action::merge ? move.from : move.to));
  }
  return text + '\n';
}

std::string regrouped_text(const Regrouped& result, bool dry_run, const Style& style) {
  std::int64_t moved = 0;
  for (const Move& move : result.moves) moved += move.count;
  const std::string all = counted(result.crashes, "crash", "crashes");
  const std::string ending =
      dry_run ? "\nNothing was changed. To adopt these rules, leave out --dry-run.\n"
              : "\nThe rules are adopted, and every old id still opens.\n";
  if (moved == 0)
    return fmt::format("None of {} {}.\n{}", all, dry_run ? "would move" : "moved", ending);
  const Moves renamed = renamings(result);
  return fmt::format("{} of {} {}: {}, {}, {}.\n", number(moved), all,
                     dry_run ? "would move" : "moved",
                     counted(std::ssize(result.splits), "split", "splits"),
                     counted(std::ssize(result.merges), "merge", "merges"),
                     counted(std::ssize(renamed.moves), "new id", "new ids")) +
         junctions_text(result.splits, "Split", "→", style) +
         junctions_text(result.merges, "Merge", "←", style) +
         (renamed.moves.empty() ? "" : "\nNew ids\n" + moves_table(renamed, style)) + ending;
}

std::string forgotten_text(const Forgotten& result) {
  std::string text = fmt::format("{} in {}", counted(result.crashes, "crash", "crashes"),
                                 counted(result.groups, "group", "groups"));
  if (result.emptied == 0) return text;
  return fmt::format("{} ({} entirely, with notes and history)", text,
                     counted(result.emptied, "group", "groups"));
}

}  // namespace crashfold::report
