#include "publish/mark.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "proto/key.h"
#include "proto/text.h"

namespace crashfold::publish {
namespace {

constexpr std::string_view kWord = "crashfold-mark";
constexpr std::string_view kDefused = "crashfold_mark";

std::string line_of(std::string_view fields, Ink ink) {
  if (ink == Ink::bare) return fmt::format("{} {}", kWord, fields);
  return ink == Ink::hidden ? fmt::format("<!-- {} {} -->", kWord, fields)
                            : fmt::format("[{} {} ]", kWord, fields);
}

/// The fields of a line that is a mark, or empty.
std::string_view fields_of(std::string_view line) {
  if (!consume(line, "<!-- ")) consume(line, "[");
  return consume(line, kWord) ? line : "";
}

std::string_view field(std::string_view fields, std::string_view name) {
  for (std::string_view word : split(fields, ' ')) {
    if (consume(word, name) && consume(word, "=")) return word;
  }
  return "";
}

Mark read_mark(std::string_view fields) {
  Mark mark{.count = parse_number(field(fields, "count")).value_or(0),
            .last_seen = parse_time(field(fields, "seen")).value_or(Time{}),
            .title = std::string(field(fields, "title")),
            .project = std::string(field(fields, "project"))};
  for (const std::string_view id : split(field(fields, "groups"), ',')) {
    if (id.size() == 16 && std::ranges::all_of(id, is_hex)) mark.ids.emplace_back(id);
  }
  return mark;
}

void add_reports(const trackers::Comment& comment, std::vector<Posted>& reports) {
  const std::string_view text = comment.text;
  size_t begin = 0;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view fields = fields_of(line);
    const size_t at = line.data() - text.data();
    if (fields.starts_with(" begin ")) begin = at;
    if (Mark mark = read_mark(fields); !mark.ids.empty()) {
      const bool is_intact = digest(text.substr(begin, at - begin)) == field(fields, "text");
      reports.push_back({std::move(mark), comment, begin, at + line.size(), is_intact});
    }
  }
}

}  // namespace

std::string marked(std::string text, const Mark& mark, Ink ink) {
  for (size_t at = 0; (at = text.find(kWord, at)) != std::string::npos;) {
    text.replace(at, kWord.size(), kDefused);
  }
  if (ink == Ink::hidden) {
    // The ids are in view as well, so that no search depends on an index keeping comments.
    text = fmt::format(
        "{}\n{}\n<sub>crashfold keeps this report of `{}` up to date. What you write above or "
        "below it stays.</sub>\n",
        line_of("begin", ink), text, fmt::join(mark.ids, "` `"));
  }
  const auto fields = fmt::format("groups={} count={} seen={} title={} project={} text={}",
                                  fmt::join(mark.ids, ","), mark.count, format_time(mark.last_seen),
                                  mark.title, mark.project, digest(text));
  return fmt::format("{}\n{}", text, line_of(fields, ink));
}

std::vector<Posted> reports_in(const trackers::Bug& bug) {
  std::vector<Posted> reports;
  for (const trackers::Comment& comment : bug.texts) add_reports(comment, reports);
  return reports;
}

std::string recurrence_mark(const std::string& group, Time closed, bool regressed, Ink ink) {
  return line_of(fmt::format("{}={} closed={}", regressed ? "regressed" : "recurred", group,
                             format_time(closed)),
                 ink);
}

std::string digest(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char c) { return is_blank(c) || c == '\r' || c == '\n'; });
  return Key::of(kept).hex().substr(0, 12);
}

}  // namespace crashfold::publish
