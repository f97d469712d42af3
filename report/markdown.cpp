#include <fmt/format.h>

#include "proto/text.h"
#include "report/group.h"
#include "report/other_stacks.h"

namespace crashfold::report {
namespace {

constexpr size_t kMaxOriginalColumns = 20'000;

/// A run of backticks that `text` can't close.
std::string backticks(std::string_view text, size_t fewest) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    fewest = std::max(fewest, run + 1);
  }
  std::string ticks(fewest, '`');
  return ticks;
}

std::string code(std::string_view raw) {
  const std::string text = one_line(raw);
  // Two runs with nothing between them would be one, and open a span instead of closing it.
  const char* padding = text.empty() || contains(text, "`") ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", backticks(text, 1), padding, text);
}

std::string block(std::string_view raw) {
  std::string text = printable(raw);
  text.erase(text.find_last_not_of('\n') + 1);
  return fmt::format("{0}text\n{1}\n{0}\n\n", backticks(text, 3), text);
}

std::string opening(const GroupDetail& group) {
  const std::string what = cause(group);
  std::string text = fmt::format("# {} {}", what.empty() ? "Crash" : code(what),
                                 group.culprit.name.empty() ? without_culprit(group.sample)
                                                            : "in " + code(group.culprit.name));
  if (!group.culprit.file.empty()) text += " at " + code(short_location(group.culprit));
  text += "\n\n";
  if (!group.sample.message.empty()) text += block(group.sample.message);
  for (const auto& [label, value] : facts(group, code)) {
    text += fmt::format("- **{}:** {}\n", label, value);
  }
  return text + '\n';
}

std::string stack(const GroupDetail& group, Frames frames) {
  std::string text = "## Stack\n\n" + block(stack_text(group.sample, group.verdicts, frames, {}));
  for (const std::string& note : stack_notes(group.sample, group.verdicts, code)) {
    text += note + "\n\n";
  }
  return text;
}

std::string source(const GroupDetail& group) {
  if (group.source.lines.empty()) return "";
  std::string listing;
  for (const SourceLine& line : source_lines(group)) listing += line.text + '\n';
  return fmt::format("## Source\n\n{}{}\n\n{}", code(location(group.culprit)),
                     group.source.modified ? " (the file has changed since the crash)" : "",
                     block(listing));
}

std::string others(const GroupDetail& group, Frames frames) {
  const OtherStacks stacks = other_stacks(group, frames, {});
  if (stacks.shown.empty()) return "";
  std::string text = "## Other stacks\n\n";
  for (const auto& [title, frame_lines] : stacks.shown) {
    text += code(title) + "\n\n" + block(frame_lines);
  }
  return stacks.rest.empty() ? text : text + stacks.rest + "\n\n";
}

std::string variants(const GroupDetail& group) {
  if (group.variant_count < 2) return "";
  std::string text = "## Variants\n\n";
  for (const Variant& variant : group.variants) {
    text += "- " + counted(variant.count, "crash", "crashes");
    if (!variant.culprit.file.empty()) text += " at " + code(short_location(variant.culprit));
    if (!variant.callers.empty()) text += " called from " + code(call_path(variant));
    text += '\n';
  }
  const std::int64_t more = group.variant_count - std::ssize(group.variants);
  if (more > 0) text += fmt::format("- and {} more\n", number(more));
  return text + '\n';
}

std::string original(const Crash& sample) {
  if (sample.text.empty()) return "";
  return fmt::format("<details>\n<summary>Original text</summary>\n\n{}</details>\n\n",
                     block(clip(printable(sample.text), kMaxOriginalColumns)));
}

}  // namespace

std::string group_markdown(const GroupDetail& group, Frames frames) {
  std::string text = opening(group) + stack(group, frames) + source(group) + others(group, frames) +
                     variants(group) + original(group.sample);
  text.pop_back();
  return text;
}

}  // namespace crashfold::report
