#include "report/bug_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "report/report_sections.h"

namespace crashfold::report {
namespace {

constexpr size_t kTitleLimit = 255;

struct Saving {
  std::string_view what;
  void (*apply)(Room& room);
};

/// The least useful part first. After the last, any report fits any tracker.
constexpr std::array kSavings{
    Saving{"the original text", [](Room& r) { r.original_text = 4'000; }},
    Saving{"long names", [](Room& r) { r.name = 200; }},
    Saving{"handler, runtime and repeated frames", [](Room& r) { r.frames = Frames::folded; }},
    Saving{"the original text", [](Room& r) { r.original_text = 0; }},
    Saving{"other stacks", [](Room& r) { r.other_stacks = false; }},
    Saving{"links", [](Room& r) { r.links = 8; }},
    Saving{"long names", [](Room& r) { r.name = 100; }},
    Saving{"the middle of the stack", [](Room& r) { r.stack_lines = 100; }},
    Saving{"similar groups", [](Room& r) { r.similar_groups = false; }},
    Saving{"variants", [](Room& r) { r.variants = 3; }},
    Saving{"build ids", [](Room& r) { r.build_ids = 6; }},
    Saving{"the message", [](Room& r) { r.message = 1'000; }},
    Saving{"the middle of the stack", [](Room& r) { r.stack_lines = 25; }},
    Saving{"links", [](Room& r) { r.links = 0; }},
    Saving{"long names", [](Room& r) { r.name = 40; }},
};

/// Shortens the longest parts first, so that the line stays in view.
std::string fitted_title(const GroupDetail& group) {
  for (size_t width = kTitleLimit;; width -= width / 8 + 1) {
    const std::string title = title_of(
        group, [&](std::string_view raw) { return without_mentions(clip(one_line(raw), width)); });
    if (title.size() <= kTitleLimit) return title;
  }
}

}  // namespace

BugReport bug_report(const GroupDetail& group, const ReportOptions& options) {
  const Dialect& dialect = dialect_of(options.markup);
  Room room{.frames = options.frames};
  BugReport report = write_sections(group, options, room);
  std::vector<std::string_view> cut;
  std::string notice;
  for (const Saving& saving : kSavings) {
    const size_t size = report.heading.size() + report.body.size();
    if (size + notice.size() + options.reserve <= dialect.body_limit) break;
    saving.apply(room);
    BugReport smaller = write_sections(group, options, room);
    if (smaller.body == report.body) continue;
    report = std::move(smaller);
    if (std::ranges::count(cut, saving.what) == 0) cut.push_back(saving.what);
    notice = dialect.paragraph(fmt::format(
        "{} {}. For more: {}", dialect.strong("Cut to fit:"), fmt::join(cut, "; "),
        dialect.code(fmt::format("crashfold export {} --format html", short_id(group.id)))));
  }
  report.title = fitted_title(group);
  report.body += notice;
  report.body.pop_back();
  return report;
}

std::string document(std::span<const BugReport> reports, Markup markup) {
  std::string text;
  for (const BugReport& report : reports) {
    text += fmt::format("{}{}{}", text.empty() ? "" : "\n", report.heading, report.body);
  }
  if (markup != Markup::html) return text;
  return html_page(reports.size() == 1 ? reports[0].title : "Crash reports", text);
}

}  // namespace crashfold::report
