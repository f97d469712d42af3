#include "report/group.h"

#include <fmt/format.h>

#include "proto/text.h"
#include "report/other_stacks.h"
#include "report/queries.h"
#include "report/table.h"
#include "report/triage.h"

namespace crashfold::report {
namespace {

constexpr size_t kMaxMessageLines = 8;
constexpr size_t kMaxMessageColumns = 600;

/// Breaks at spaces. `text` is printable, and its later lines start with `indent` spaces.
std::string wrapped(std::string_view first, std::string_view text, size_t indent,
                    const Style& style) {
  std::string result(first);
  size_t used = indent;
  for (const std::string_view word : split(text, ' ')) {
    if (style.width > 0 && used > indent && used + columns(word) > style.width) {
      result.back() = '\n';
      result.append(indent, ' ');
      used = indent;
    }
    result.append(word).push_back(' ');
    used += columns(word) + 1;
  }
  result.back() = '\n';
  return result;
}

std::string headline(const GroupDetail& group, const Style& style) {
  std::string what = one_line(cause(group));
  // A sanitizer's own spelling, such as "heap-use-after-free", stays as it is.
  if (!what.empty() && !contains(what, "-"))
    what[0] = static_cast<char>(std::toupper(what[0] & 0xff));
  std::string text = style.paint(Tone::alert, what.empty() ? "Crash" : what);
  if (group.culprit.name.empty())
    return fmt::format("{} {}\n", text, without_culprit(group.sample));
  text += " in " + style.paint(Tone::strong, one_line(group.culprit.name));
  if (!group.culprit.file.empty()) text += " at " + one_line(short_location(group.culprit));
  return text + '\n';
}

std::string message(const Crash& crash, const Style& style) {
  const std::string said = last_words(crash);
  if (said.empty()) return "";
  const std::vector<std::string_view> lines = split(said, '\n');
  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), kMaxMessageLines); ++i) {
    text += wrapped("  ", clip(one_line(lines[i]), kMaxMessageColumns), 2, style);
  }
  return lines.size() > kMaxMessageLines ? text + "  …\n" : text;
}

std::string source(const GroupDetail& group, const Style& style) {
  if (group.source.lines.empty()) return "";
  std::string text = "\n  " + style.paint(Tone::dim, one_line(group.source.file));
  text += group.source.modified ? " (changed since the crash)\n" : "\n";
  for (const auto& [line, is_culprit] : source_lines(group)) {
    const std::string fitted =
        clip("  " + line, style.width, style.width > 0 ? Cut::end : Cut::never);
    text += style.paint(is_culprit ? Tone::strong : Tone::plain, fitted) + '\n';
  }
  return text;
}

std::string others(const GroupDetail& group, Frames frames, const Style& style) {
  const OtherStacks stacks = other_stacks(group, frames, style);
  std::string text;
  for (const auto& [title, frame_lines] : stacks.shown) {
    text += fmt::format("\n  {}\n{}", style.paint(Tone::dim, "── " + one_line(title)), frame_lines);
  }
  return stacks.rest.empty() ? text : fmt::format("{}\n  {}\n", text, stacks.rest);
}

std::string variants(const GroupDetail& group, const Style& style) {
  if (group.variant_count < 2) return "";
  std::vector<Row> rows;
  rows.reserve(group.variants.size());
  for (const Variant& variant : group.variants) {
    rows.push_back({{variant.id},
                    {number(variant.count)},
                    {short_location(variant.culprit)},
                    {call_path(variant)}});
  }
  std::string text = '\n' + table({{"VARIANT"},
                                   {"COUNT", Cut::never, true},
                                   {"WHERE", Cut::start},
                                   {"CALLED FROM", Cut::end}},
                                  rows, style);
  const std::int64_t more = group.variant_count - std::ssize(group.variants);
  return more > 0 ? fmt::format("{}  … and {} more\n", text, number(more)) : text;
}

std::string successors(const GroupDetail& group, const Style& style) {
  if (group.successors.empty()) return "";
  std::vector<Row> rows;
  rows.reserve(group.successors.size());
  for (const Successor& successor : group.successors) {
    rows.push_back({{short_id(successor.group)}, {number(successor.count)}, {successor.signature}});
  }
  return table({{"MOVED TO"}, {"COUNT", Cut::never, true}, {"SIGNATURE", Cut::end}}, rows, style);
}

}  // namespace

std::string crash_text(const GroupDetail& group, Frames frames, const Style& style) {
  std::string text = headline(group, style) + message(group.sample, style) + '\n' +
                     leading_stacks(group, frames, style);
  const std::vector<std::string> notes = stack_notes(group.sample, group.verdicts, one_line);
  if (!notes.empty()) text += '\n';
  for (const std::string& note : notes) text += wrapped("  ", note, 2, style);
  return text + source(group, style);
}

std::string group_text(const GroupDetail& group, Frames frames, const Style& style) {
  constexpr size_t kLabelWidth = 14;
  std::string text;
  if (!group.former_id.empty()) {
    text = fmt::format(
        "The crashes of {} have moved{}.\n\n{}\n", one_line(short_id(group.former_id)),
        group.successors.size() > 1 ? ", and most are in the group below" : " to the group below",
        successors(group, style));
  }
  text += crash_text(group, frames, style) + others(group, frames, style) + '\n';
  for (const auto& [label, value] : facts(group, one_line)) {
    const std::string padded = fmt::format("  {:<{}}", label, kLabelWidth - 2);
    text += wrapped(style.paint(Tone::dim, padded), value, kLabelWidth, style);
  }
  if (group.trend.counts.size() > 1) {
    text += fmt::format("{}{} ({} h a bar)\n",
                        style.paint(Tone::dim, fmt::format("{:<{}}", "  Trend", kLabelWidth)),
                        sparkline(group.trend), number(group.trend.hours));
  }
  text += variants(group, style) + similar_text(group.similar, style) + history_text(group, style);
  if (group.former_id.empty() && !group.successors.empty()) text += '\n' + successors(group, style);
  return text +
         fmt::format("\nNext: crashfold export {} > report.md\n", one_line(short_id(group.id)));
}

}  // namespace crashfold::report
