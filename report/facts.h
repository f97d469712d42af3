#pragma once

// The wording that every kind of report shares. What these return may hold a crash's own text, so
// it is yet to be escaped.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/group.h"

namespace crashfold::report {

/// "12,345"
std::string number(std::int64_t count);
/// "1 crash", "2 crashes"
std::string counted(std::int64_t count, std::string_view one, std::string_view many);
/// "12 kB", "3.4 MB"
std::string size_text(std::uint64_t bytes);
/// "2026-03-01 12:00 UTC"
std::string date(Time time);
/// "3 h ago"
std::string age(Time time, Time now);
/// The part of a group's id that is shown.
std::string short_id(std::string_view id);

/// "/src/mesh/src/cell.h:31"
std::string location(const Place& place);
/// "src/cell.h:31"
std::string short_location(const Place& place);

/// "SIGSEGV", "assertion", "exception"…
std::string cause(const Group& group);
/// The culprit's name, else "unknown code".
std::string culprit_name(const Group& group);
/// Whether the trace holds a signal's handler, and nothing of what it interrupted.
bool ends_at_signal(const Crash& crash);
/// What follows the cause in a title, where no function can be blamed: "with no stack".
std::string without_culprit(const Crash& crash);
/// Its message, with the failed expression or the exception's type if that doesn't hold them.
std::string last_words(const Crash& crash);
/// A status that is safe in any markup, whichever daemon sent it.
std::string status_word(std::string_view status);
/// The callers, from the culprit outwards: "step ← run ← main".
std::string call_path(const Variant& variant);

/// Marks a crash's own text within a sentence of ours.
using Quote = std::function<std::string(std::string_view)>;

struct Fact {
  std::string_view label;
  std::string text;
};

/// What is known of a group's counts, times, hosts and labels.
std::vector<Fact> facts(const GroupDetail& group, const Quote& quote);

/// A numbered listing with the culprit's line marked.
struct SourceLine {
  std::string text;
  bool is_culprit = false;
};
std::vector<SourceLine> source_lines(const GroupDetail& group);

/// The start of a list such as "0-2,4-15", for people.
std::string short_ranges(std::string_view list);

}  // namespace crashfold::report
