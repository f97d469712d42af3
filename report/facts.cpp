#include "report/facts.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "proto/text.h"
#include "report/terminal.h"

namespace crashfold::report {
namespace {

constexpr size_t kMaxShares = 5;

std::string shares_text(const std::vector<Share>& shares, std::int64_t total, const Quote& quote) {
  if (shares.size() == 1 && shares[0].count == total) return quote(shares[0].name);
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(shares.size(), kMaxShares); ++i) {
    parts.push_back(fmt::format("{} ({})", quote(shares[i].name), number(shares[i].count)));
  }
  std::string text = fmt::to_string(fmt::join(parts, ", "));
  if (shares.size() == parts.size()) return text;
  return fmt::format("{} and {} more", text, number(std::ssize(shares) - std::ssize(parts)));
}

std::string origin(const Crash& sample, const Quote& quote) {
  const Event& event = sample.event;
  std::string text = quote(sample.format) + " trace";
  if (!sample.program.empty()) text += " of " + quote(sample.program);
  if (!event.source.empty() && event.source != "-") text += " in " + quote(event.source);
  if (!event.user.empty()) text += ", user " + quote(event.user);
  if (event.rank) text += fmt::format(", rank {}", *event.rank);
  if (event.pid) text += fmt::format(", pid {}", *event.pid);
  if (!sample.thread.empty()) text += ", thread " + quote(sample.thread);
  return text;
}

std::string expand_tabs(std::string_view line) {
  constexpr size_t kTabStop = 4;
  std::string text;
  for (const char c : line) {
    text.append(c == '\t' ? kTabStop - text.size() % kTabStop : 1, c == '\t' ? ' ' : c);
  }
  return text;
}

}  // namespace

std::string number(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", number(count), count == 1 ? one : many);
}

std::string size_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.0f} kB", std::max(1.0, size / 1e3))
                    : fmt::format("{:.1f} MB", size / 1e6);
}

std::string date(Time time) {
  return fmt::format("{:%F %R} UTC", fmt::gmtime(time.time_since_epoch().count()));
}

std::string age(Time time, Time now) {
  using namespace std::chrono;
  const seconds past = now - time;
  if (past < -1min || past >= days(30)) return date(time).substr(0, date(time).find(' '));
  if (past < 1min) return "just now";
  if (past < 1h) return fmt::format("{} min ago", past / 1min);
  if (past < days(2)) return fmt::format("{} h ago", past / 1h);
  return fmt::format("{} days ago", past / days(1));
}

std::string short_id(std::string_view id) { return std::string(id.substr(0, 12)); }

std::string location(const Place& place) {
  return place.line == 0 ? place.file : fmt::format("{}:{}", place.file, place.line);
}

std::string short_location(const Place& place) {
  const std::string full = location(place);
  const size_t last = full.rfind('/');
  const size_t before = last == 0 || last == std::string::npos ? last : full.rfind('/', last - 1);
  return before == 0 || before == std::string::npos ? full : full.substr(before + 1);
}

std::string cause(const Group& group) {
  std::string kind = group.kind.substr(0, group.kind.find(':'));
  if (kind.empty() && contains(group.fault, "-")) return group.fault;
  if (kind.empty() || kind == "abort") return group.signal.empty() ? kind : group.signal;
  return kind;
}

std::string culprit_name(const Group& group) {
  if (!group.culprit.name.empty()) return group.culprit.name;
  // With no stack, the message or the test is all that there is.
  if (group.provisional) return "unknown code";
  return group.signature.substr(
      0, group.kind.empty() ? std::string::npos : group.signature.rfind(" [" + group.kind));
}

bool ends_at_signal(const Crash& crash) {
  return !crash.tail_missing && !crash.frames.empty() && crash.frames.back().pc == Pc::trampoline;
}

std::string without_culprit(const Crash& crash) {
  if (crash.frames.empty()) return "with no stack";
  if (!ends_at_signal(crash) || crash.signal != "SIGSEGV") return "in unknown code";
  return fmt::format("after a call through a {} pointer, by an unknown caller",
                     !crash.fault_address        ? "null or wild"
                     : *crash.fault_address == 0 ? "null"
                                                 : "wild");
}

std::string last_words(const Crash& crash) {
  std::string said = crash.message;
  for (const std::string& part : {crash.assertion, crash.exception}) {
    if (!contains(said, part)) said = said.empty() ? part : fmt::format("{}: {}", part, said);
  }
  return said;
}

std::string status_word(std::string_view status) {
  return {status.begin(), std::ranges::find_if_not(status, is_letter)};
}

std::string call_path(const Variant& variant) {
  return fmt::to_string(fmt::join(variant.callers, " ← "));
}

std::vector<Fact> facts(const GroupDetail& group, const Quote& quote) {
  std::vector<Fact> all{
      {"Group", fmt::format("{} ({})", quote(short_id(group.id)), status_word(group.status))},
      {"Signature", quote(group.signature)}};
  if (group.provisional) all[1].text += " (provisional: symbols may change it)";
  const Crash& sample = group.sample;
  if (!sample.message_file.empty()) {
    all.push_back(
        {"Raised at", quote(location({.file = sample.message_file, .line = sample.message_line}))});
  }
  if (!group.fixed_in.empty()) all.push_back({"Fixed in", quote(group.fixed_in)});
  if (!group.link.empty()) all.push_back({"Link", quote(group.link)});
  all.push_back({"Crashes", number(group.count)});
  if (date(group.first_seen) == date(group.last_seen)) {
    all.push_back({"Seen", date(group.last_seen)});
  } else {
    all.push_back({"First seen", date(group.first_seen)});
    all.push_back({"Last seen", date(group.last_seen)});
  }
  const auto add = [&](const char* one, const char* many, const std::vector<Share>& shares) {
    if (shares.empty()) return;
    all.push_back({shares.size() == 1 ? one : many, shares_text(shares, group.count, quote)});
  };
  add("Project", "Projects", group.projects);
  add("Release", "Releases", group.releases);
  add("Host", "Hosts", group.hosts);
  add("Job", "Jobs", group.jobs);
  add("Tag", "Tags", group.tags);
  add("Test", "Tests", group.tests);
  all.push_back({"Sample", origin(sample, quote)});
  if (!sample.command.empty()) all.push_back({"Command", quote(sample.command)});
  if (!sample.os.empty()) all.push_back({"System", quote(sample.os)});
  std::set<std::string> packages;
  for (const LoadedModule& module : sample.modules) {
    if (!module.package.empty()) packages.insert(quote(module.package));
  }
  if (!packages.empty()) all.push_back({"Packages", fmt::to_string(fmt::join(packages, ", "))});
  for (const auto& [name, value] : sample.environment)
    all.push_back({"Variable", quote(fmt::format("{}={}", name, value))});
  return all;
}

std::vector<SourceLine> source_lines(const GroupDetail& group) {
  const SourceExcerpt& source = group.source;
  const size_t digits = std::to_string(source.first_line + source.lines.size()).size();
  std::vector<SourceLine> lines;
  std::uint32_t line = source.first_line;
  for (const std::string& code : source.lines) {
    const bool is_culprit = line == group.culprit.line;
    const std::string text = fmt::format("{} {:>{}} | {}", is_culprit ? '>' : ' ', line++, digits,
                                         one_line(expand_tabs(code)));
    lines.push_back({std::string(trim_right(text)), is_culprit});
  }
  return lines;
}

std::string short_ranges(std::string_view list) {
  constexpr size_t kMostRanges = 8;
  std::vector<std::string_view> parts = split(list, ',');
  if (parts.size() > kMostRanges) {
    parts.resize(kMostRanges);
    parts.emplace_back("…");
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace crashfold::report
