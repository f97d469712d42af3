#pragma once

// What can be asked of the service, in this process or over a socket. A request carries its name
// and states its `Result`. To add one, list both in proto/requests.cpp and give `Service` a
// handler.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proto/group.h"

namespace crashfold {

/// One crash that stands for all with its stack.
struct Sample {
  Crash received;    ///< As parsed, with its text: what later symbols start from.
  Crash symbolized;  ///< Without the text.

  [[nodiscard]] bool is_symbolized() const {
    return !symbolized.format.empty() || !symbolized.frames.empty();
  }

  static void fields(auto& self, auto& field) {
    field("received", self.received);
    field("symbolized", self.symbolized);
  }
};

struct Occurrence : Event {
  std::uint32_t stack = 0;  ///< An index into `Submit::stacks`.

  static void fields(auto& self, auto& field) {
    field("stack", self.stack);
    Event::fields(self, field);
    field("evidence", self.evidence);
  }
};

/// Where an occurrence went.
struct Filing {
  std::string group;
  bool is_new = false;           ///< It opened the group.
  bool repeat = false;           ///< This very event was stored already, in `group`.
  bool regressed = false;        ///< It showed that the group's fix doesn't hold.
  std::string status;            ///< The group's, afterwards.
  std::vector<Similar> similar;  ///< Of a new group, if they were asked for.

  /// It would fail a gate again: the same step failed on this group, and nobody has triaged it.
  bool still_new = false;
  bool refutes_fix = false;  ///< The group has regressed, and this crash shows that too.
  Assumed assumed = Assumed::nothing;
  Key key;  ///< The event's, if that is another than it came with.

  bool operator==(const Filing&) const = default;

  static void fields(auto& self, auto& field) {
    field("group", self.group);
    field.always("new", self.is_new);
    field.always("repeat", self.repeat);
    field("regressed", self.regressed);
    field("still_new", self.still_new);
    field("refutes_fix", self.refutes_fix);
    field("assumed", self.assumed);
    field("key", self.key);
    field("status", self.status);
    field("similar", self.similar);
  }
};

struct Receipt {
  std::vector<Signature> signatures;  ///< One a stack, without verdicts.
  std::vector<Filing> filings;        ///< One an occurrence.

  static void fields(auto& self, auto& field) {
    field("signatures", self.signatures);
    field("filings", self.filings);
  }
};

/// Stores a batch, all of it or none. Each occurrence needs its key and time.
struct Submit {
  using Result = Receipt;
  std::string request = "submit";
  std::vector<Sample> stacks;
  std::vector<Occurrence> occurrences;
  bool suggest = false;  ///< Look for groups that are like each new one.
  /// Set if a new group fails a gate. It names the step, where that has a name, such as a command.
  std::optional<std::string> gate;

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("stacks", self.stacks);
    field("occurrences", self.occurrences);
    field("suggest", self.suggest);
    field("gate", self.gate);
  }
};

/// Throws `Error` if it could never be stored. Any program that can reach a daemon may send one.
void validate(const Submit& request);

/// Makes all of its crashes this user's, whatever they say.
void attribute(Submit& crashes, const std::string& user);

/// Some occurrences of `whole`, with just the stacks that they need.
Submit part_of(const Submit& whole, std::span<const Occurrence> occurrences);

/// Throws `Error` for a request's JSON that would take many times its size in memory.
void limit_values(std::string_view request);

struct GroupList {
  std::vector<Group> groups;
  std::int64_t group_count = 0;  ///< Before the limit.
  std::int64_t crash_count = 0;
  std::int64_t undecided = 0;  ///< Thinned crashes, which a filter by host leaves out.

  static void fields(auto& self, auto& field) {
    field.always("groups", self.groups);
    field.always("group_count", self.group_count);
    field.always("crash_count", self.crash_count);
    field("undecided", self.undecided);
  }
};

/// Which crashes a list counts. All of its parts must hold, and an empty one always does. Within a
/// part any one value will do, except that every tag and every frame is needed.
struct Filter {
  std::optional<Time> since;  ///< Counts start at the full hour before it.
  std::vector<std::string> statuses;
  std::vector<std::string> projects;
  std::vector<std::string> releases;
  std::vector<std::string> hosts;
  std::vector<std::string> jobs;
  std::vector<std::string> tags;     ///< "KEY=VALUE", or "KEY" for any value.
  std::vector<std::string> signals;  ///< "SIGSEGV", "segv" or "11".
  std::vector<std::string> modules;  ///< A file's name, with or without its suffixes.
  std::vector<std::string> frames;   ///< Part of a frame's function, file or module, in any case.
  std::string new_in;                ///< A release: its groups that no earlier one has.
  std::vector<std::string> users;
  std::vector<std::string> programs;  ///< A file's name.
  std::vector<std::string> tests;     ///< Part of its name.
  std::vector<std::string> builds;    ///< The start of the build id of a module on the stack.
  std::vector<std::string> steps;
  /// Each is part of a frame, the signal, the exception or the message; or is the culprit's
  /// FILE:LINE; or starts the group's id.
  std::vector<std::string> words;

  bool operator==(const Filter&) const = default;

  static void fields(auto& self, auto& field) {
    field("since", self.since);
    field("status", self.statuses);
    field("project", self.projects);
    field("release", self.releases);
    field("host", self.hosts);
    field("job", self.jobs);
    field("tag", self.tags);
    field("signal", self.signals);
    field("module", self.modules);
    field("frame", self.frames);
    field("new_in", self.new_in);
    field("user", self.users);
    field("program", self.programs);
    field("test", self.tests);
    field("build", self.builds);
    field("step", self.steps);
    field("word", self.words);
  }
};

struct ListGroups {
  using Result = GroupList;
  std::string request = "list";
  std::uint32_t limit = 0;          ///< 0 lists all.
  std::vector<std::string> groups;  ///< If there are any: just these, in this order.
  Filter filter;
  std::string sort = "count";  ///< Or "recent", or "growth".

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("limit", self.limit);
    field("groups", self.groups);
    field("filter", self.filter);
    field("sort", self.sort);
  }
};

struct ShowGroup {
  using Result = GroupDetail;
  std::string request = "show";
  std::string group;          ///< An id, or a prefix that only one has.
  std::string user;           ///< If set, only this user's crashes are shown.
  bool all_variants = false;  ///< And not only the commonest.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("group", self.group);
    field("user", self.user);
    field("all_variants", self.all_variants);
  }
};

/// What the store keeps of an event's labels, besides its project, release and job.
struct Circumstances {
  std::map<std::string, std::string> tags;
  std::string step;
  std::string test;

  static void fields(auto& self, auto& field) {
    field("tags", self.tags);
    field("step", self.step);
    field("test", self.test);
  }
};

}  // namespace crashfold
