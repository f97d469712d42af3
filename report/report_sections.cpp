#include "report/report_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/text.h"
#include "report/other_stacks.h"
#include "report/queries.h"

namespace crashfold::report {
namespace {

/// Keeps the stack's inner end, its culprit, and the few lines that tell how it started.
std::string shortened(const std::string& stack, size_t most) {
  const std::vector<std::string_view> lines = split(stack, '\n');
  if (lines.size() <= most) return stack;
  const size_t outer = most / 5;
  std::string text;
  std::int64_t skipped = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i >= most - outer && i + outer + 1 < lines.size() && !trim(lines[i]).starts_with('>')) {
      ++skipped;
      continue;
    }
    if (skipped > 0) text += fmt::format("     …  {} cut\n", counted(skipped, "line", "lines"));
    skipped = 0;
    text.append(lines[i]).push_back('\n');
  }
  return text;
}

class Sections {
 public:
  Sections(const GroupDetail& group, const ReportOptions& options, const Room& room)
      : group_(group), links_(options.links), write_(dialect_of(options.markup)), room_(room) {}

  [[nodiscard]] std::string heading() const { return write_.heading(1, title_of(group_, code_)); }

  [[nodiscard]] std::string body() const {
    return message() + summary() + section("Stack", stack()) + section("Source", source()) +
           section("Other stacks", others()) + section("Variants", variants()) +
           section("Similar groups", similar()) + section("Build ids", build_ids()) + original();
  }

 private:
  [[nodiscard]] std::string section(std::string_view title, const std::string& blocks) const {
    return blocks.empty() ? "" : write_.heading(2, title) + blocks;
  }

  /// The first `most` items, and how many of `total` that leaves out.
  [[nodiscard]] std::string list(std::vector<std::string> items, size_t most,
                                 std::int64_t total = 0) const {
    total = std::max(total, std::ssize(items));
    items.resize(std::min(items.size(), most));
    if (items.empty()) return "";
    const std::int64_t more = total - std::ssize(items);
    if (more > 0) items.push_back(fmt::format("and {} more", number(more)));
    return write_.list(items);
  }

  [[nodiscard]] std::string message() const {
    const std::string said = printable(last_words(group_.sample));
    return said.empty() ? "" : write_.listing(clip(said, room_.message));
  }

  [[nodiscard]] std::string summary() const {
    std::vector<Fact> all = facts(group_, code_);
    if (const std::string& function = group_.culprit.function; contains(function, "<")) {
      all.insert(all.begin() + 2, {"Function", code_(function)});
    }
    if (std::ranges::count_if(group_.trend.counts, [](auto count) { return count > 0; }) > 1) {
      all.push_back({"Trend", fmt::format("{} ({} h a bar)", sparkline(group_.trend),
                                          number(group_.trend.hours))});
    }
    std::vector<std::string> items;
    items.reserve(all.size());
    for (const auto& [label, text] : all) {
      items.push_back(fmt::format("{} {}", write_.strong(fmt::format("{}:", label)), text));
    }
    return write_.list(items);
  }

  [[nodiscard]] std::string stack() const {
    const std::string lines = leading_stacks(group_, room_.frames, style_);
    std::string blocks = lines.empty() ? "" : write_.listing(shortened(lines, room_.stack_lines));
    for (const std::string& note : stack_notes(group_.sample, group_.verdicts, code_)) {
      blocks += write_.paragraph(note);
    }
    return blocks;
  }

  [[nodiscard]] std::string source() const {
    if (group_.source.lines.empty()) return linked_frames();
    std::string lines;
    for (const SourceLine& line : source_lines(group_)) lines += clip(line.text, room_.name) + '\n';
    const char* caveat = group_.source.modified ? " (the file has changed since the crash)" : "";
    return write_.paragraph(code_(location(group_.culprit)) + caveat) + write_.listing(lines) +
           linked_frames();
  }

  /// No markup has links inside a listing.
  [[nodiscard]] std::string linked_frames() const {
    std::vector<std::string> items;
    size_t function = 0;
    const auto add = [&](const Place& place) {
      const size_t at = function++;
      if (at >= links_.size() || links_[at].empty()) return;
      const std::string item = fmt::format("{} at {}", code_(place.name),
                                           write_.link(code_(short_location(place)), links_[at]));
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    };
    for (const Frame& frame : group_.sample.frames) {
      std::ranges::for_each(frame.inlined, add);
      add(frame);
    }
    return list(std::move(items), room_.links);
  }

  [[nodiscard]] std::string others() const {
    if (!room_.other_stacks) return "";
    const OtherStacks stacks = other_stacks(group_, room_.frames, style_);
    std::string blocks;
    for (const auto& [title, lines] : stacks.shown) {
      blocks += write_.paragraph(code_(title)) + write_.listing(lines);
    }
    return stacks.rest.empty() ? blocks : blocks + write_.paragraph(stacks.rest);
  }

  [[nodiscard]] std::string variants() const {
    if (group_.variant_count < 2) return "";
    std::vector<std::string> items;
    for (const Variant& variant : group_.variants) {
      std::string& item = items.emplace_back(counted(variant.count, "crash", "crashes"));
      if (!variant.culprit.file.empty()) item += " at " + code_(short_location(variant.culprit));
      if (!variant.callers.empty()) item += " called from " + code_(call_path(variant));
    }
    return list(std::move(items), room_.variants, group_.variant_count);
  }

  [[nodiscard]] std::string similar() const {
    std::vector<std::string> items;
    for (const Similar& other : group_.similar) {
      if (!room_.similar_groups || !is_worth_showing(other)) continue;
      std::string& item = items.emplace_back(fmt::format(
          "{} {}: {}, {}, score {:.2f}", code_(short_id(other.group)), code_(other.signature),
          counted(other.count, "crash", "crashes"), status_word(other.status), other.score));
      if (!other.link.empty()) item += ", " + code_(other.link);
    }
    return list(std::move(items), Room::kAll);
  }

  [[nodiscard]] std::string build_ids() const {
    std::vector<std::string> items;
    for (const Frame& frame : group_.sample.frames) {
      if (frame.build_id.empty()) continue;
      const std::string item = fmt::format(
          "{} {}{}", code_(frame.build_id), code_(file_name(frame.module)),
          frame.binary == Binary::consistent ? " (of the file found here: the trace has none)"
                                             : "");
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    }
    return list(std::move(items), room_.build_ids);
  }

  [[nodiscard]] std::string original() const {
    const std::string text = printable(group_.sample.text);
    if (text.empty() || room_.original_text == 0) return "";
    std::string blocks = write_.listing(clip(text, room_.original_text));
    if (columns(text) > room_.original_text) {
      blocks += write_.paragraph(fmt::format("This is the start of {} characters.",
                                             number(static_cast<std::int64_t>(columns(text)))));
    }
    return write_.aside("Original text", blocks);
  }

  const GroupDetail& group_;
  const std::vector<std::string>& links_;
  const Dialect& write_;
  const Room& room_;
  const Style style_{.width = 2 * room_.name};
  const Quote code_ = [this](std::string_view raw) {
    return write_.code(clip(one_line(raw), room_.name));
  };
};

}  // namespace

std::string title_of(const GroupDetail& group, const Quote& quote) {
  const std::string what = cause(group);
  std::string text = fmt::format("{} {}", what.empty() ? "Crash" : quote(what),
                                 group.culprit.name.empty() ? without_culprit(group.sample)
                                                            : "in " + quote(group.culprit.name));
  if (!group.culprit.file.empty()) text += " at " + quote(short_location(group.culprit));
  // Two checks or exceptions in one function are two bugs, which mustn't share a title.
  if (const size_t colon = group.kind.find(": "); colon != std::string::npos) {
    text += ": " + quote(group.kind.substr(colon + 2));
  }
  return text;
}

BugReport write_sections(const GroupDetail& group, const ReportOptions& options, const Room& room) {
  const Sections sections(group, options, room);
  return {.heading = sections.heading(), .body = sections.body()};
}

}  // namespace crashfold::report
