#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/signature.h"

namespace crashfold {

/// How often something happened, and between when.
struct Totals {
  std::int64_t count = 0;
  Time first_seen{};
  Time last_seen{};

  void add(const Totals& other) {
    first_seen = count == 0 ? other.first_seen : std::min(first_seen, other.first_seen);
    last_seen = count == 0 ? other.last_seen : std::max(last_seen, other.last_seen);
    count += other.count;
  }

  static void fields(auto& self, auto& field) {
    field.always("count", self.count);
    field.always("first_seen", self.first_seen);
    field.always("last_seen", self.last_seen);
  }
};

/// Crashes over time, oldest first. Count `i` is of the `hours` hours from `start + i * hours`.
struct Trend {
  Time start{};
  std::int64_t hours = 0;
  std::vector<std::int64_t> counts;

  static void fields(auto& self, auto& field) {
    field("start", self.start);
    field("hours", self.hours);
    field("counts", self.counts);
  }
};

/// A group that may be the same bug as a crash, or as another group.
struct Similar {
  std::string group;
  double score = 0;                 ///< From 0 to 1, for the nearest of its stacks.
  std::vector<std::string> shared;  ///< The frames that both stacks have, innermost first.
  std::string signature;
  std::string status;
  std::string link;
  std::int64_t count = 0;

  bool operator==(const Similar&) const = default;

  static void fields(auto& self, auto& field) {
    field("group", self.group);
    field.always("score", self.score);
    field("shared", self.shared);
    field("signature", self.signature);
    field("status", self.status);
    field("link", self.link);
    field("count", self.count);
  }
};

/// One bug. Its culprit and signal are those of its best sample.
struct Group : Totals {
  std::string id;
  std::string signature;
  std::string kind;
  std::string signal;
  Place culprit;
  std::string status;  ///< "open", "resolved", "ignored" or "regressed".
  bool provisional = false;
  std::string link;      ///< To its bug in a tracker.
  std::string fixed_in;  ///< The release that it was resolved in.
  Trend trend;
  std::optional<std::int64_t> growth;  ///< In a list that is sorted by it.
  std::string fault;                   ///< As in `Signature`.
  bool secondary = false;              ///< All of its crashes followed from other failures.

  static void fields(auto& self, auto& field) {
    field("group", self.id);
    field.always("signature", self.signature);
    field("kind", self.kind);
    field("signal", self.signal);
    field("fault", self.fault);
    field.always("culprit", self.culprit);
    Totals::fields(self, field);
    field("status", self.status);
    field("fixed_in", self.fixed_in);
    field("link", self.link);
    field("provisional", self.provisional);
    field("secondary", self.secondary);
    field("trend", self.trend);
    field("growth", self.growth);
  }
};

/// A group's crashes on one host, in one release…
struct Share : Totals {
  std::string name;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    Totals::fields(self, field);
  }
};

/// A group's crashes on one line, by one call path.
struct Variant : Totals {
  std::string id;
  Place culprit;
  std::vector<std::string> callers;  ///< The program's own, innermost first.

  static void fields(auto& self, auto& field) {
    field("variant", self.id);
    Totals::fields(self, field);
    field("culprit", self.culprit);
    field("callers", self.callers);
  }
};

/// A group that took over crashes from another.
struct Successor {
  std::string group;
  std::string signature;
  std::int64_t count = 0;  ///< Of the crashes that it took over.

  static void fields(auto& self, auto& field) {
    field("group", self.group);
    field("signature", self.signature);
    field.always("count", self.count);
  }
};

/// One thing that was done to a group, or that happened to it.
struct HistoryEntry {
  std::int64_t id = 0;  ///< Later entries have higher ones.
  Time time{};
  std::string who;     ///< Empty for what a crash caused.
  std::string action;  ///< "new", "resolve", "regressed"…: docs/triage.md lists them.
  std::string group;   ///< That it was done to, whose crashes may have moved since.
  std::string other;   ///< The other group of a merge, split or move.
  std::string text;    ///< A release, note, link or variant.

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("time", self.time);
    field("who", self.who);
    field("action", self.action);
    field("group", self.group);
    field("other", self.other);
    field("text", self.text);
  }
};

/// The lines around a culprit's.
struct SourceExcerpt {
  std::string file;  ///< Where it was read.
  std::uint32_t first_line = 0;
  std::vector<std::string> lines;
  bool modified = false;  ///< Since the crash, so its lines may have moved.

  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("first_line", self.first_line);
    field("lines", self.lines);
    field("modified", self.modified);
  }
};

/// All that a bug report needs. Each list has its commonest entry first.
struct GroupDetail : Group {
  Crash sample;
  std::vector<Verdict> verdicts;                     ///< On the sample's functions.
  std::vector<std::vector<Verdict>> other_verdicts;  ///< On those of each of its `other_stacks`.
  bool line_from_binary = false;  ///< The culprit's file came from debug info, not from the text.
  SourceExcerpt source;           ///< Added by whoever asked, from the files that they can read.
  std::vector<Share> hosts;
  std::vector<Share> projects;
  std::vector<Share> releases;
  std::vector<Share> jobs;
  std::vector<Share> tags;  ///< Named "KEY=VALUE".
  std::vector<Share> tests;
  std::vector<Similar> similar;
  std::int64_t variant_count = 0;
  std::vector<Variant> variants;  ///< The commonest few.
  std::string former_id;          ///< The group that was asked for, if all its crashes have moved.
  std::vector<Successor> successors;  ///< Of the group that was asked for.
  std::vector<HistoryEntry> history;  ///< The oldest first.

  static void fields(auto& self, auto& field) {
    Group::fields(self, field);
    field("hosts", self.hosts);
    field("projects", self.projects);
    field("releases", self.releases);
    field("jobs", self.jobs);
    field("tags", self.tags);
    field("tests", self.tests);
    field("similar", self.similar);
    field("variant_count", self.variant_count);
    field("variants", self.variants);
    field("former_id", self.former_id);
    field("successors", self.successors);
    field("history", self.history);
    field("line_from_binary", self.line_from_binary);
    field("source", self.source);
    field("sample", self.sample);
    field("verdicts", self.verdicts);
    field("other_verdicts", self.other_verdicts);
  }
};

}  // namespace crashfold
