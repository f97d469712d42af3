#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/group.h"

namespace crashfold {

enum class Outcome : std::uint8_t {
  none,
  failure,
  killed,
  out_of_memory,
  time_limit,
  cancelled,
  node_failure,
  hang,
  unknown
};

const std::vector<std::string_view>& names_of(Outcome);

/// A line near the end of a job's log that complains, and is part of no crash.
struct Remark {
  enum class Tone : std::uint8_t { error, fatal, success };

  Tone tone = Tone::error;
  Crash crash;            ///< Its message, its writer and its quote.
  bool ends_log = false;  ///< Few lines follow it.
};

/// One process's end.
struct JobDeath {
  std::uint32_t stack = 0;  ///< An index into `JobRecord::stacks`.
  Event event;
  std::string message;  ///< Its own, if that may differ from its stack's.
  std::vector<Quote> quotes;
};

/// All that is known of a job, from its log or from the store.
struct JobRecord {
  std::string job;
  std::vector<Crash> stacks;          ///< Symbolized.
  std::vector<Signature> signatures;  ///< One a stack, with the group that it is in.
  std::vector<JobDeath> deaths;       ///< The earliest first.
  std::vector<Remark> remarks;
};

struct JobCause {
  Crash crash;
  Signature signature;

  static void fields(auto& self, auto& field) {
    Crash::fields(self.crash, field);
    field.always("culprit", self.signature.culprit);
    field("signature", self.signature.text);
    field("kind", self.signature.kind);
    field("variant", self.signature.variant);
    field("provisional", self.signature.provisional);
    field("group", self.signature.group);
    field("verdicts", self.signature.verdicts);
    field("other_verdicts", self.signature.other_verdicts);
  }
};

/// The processes of a job that ended in one way.
struct Fate {
  std::string group;
  std::string signature;
  std::string kind;
  Place culprit;
  std::string signal;
  Aftermath aftermath = Aftermath::none;
  std::int64_t count = 0;
  std::string ranks;  ///< "0-1,3-511"
  std::string step;
  std::optional<Time> time;       ///< Of the first.
  std::int64_t order = 0;         ///< Its first's place among all of the job's, from 1.
  std::vector<std::string> path;  ///< Of captured ranks: the program's functions, outermost first.

  static void fields(auto& self, auto& field) {
    field("path", self.path);
    field("group", self.group);
    field("signature", self.signature);
    field("kind", self.kind);
    field("culprit", self.culprit);
    field("signal", self.signal);
    field("aftermath", self.aftermath);
    field.always("count", self.count);
    field("ranks", self.ranks);
    field("step", self.step);
    field("time", self.time);
    field("order", self.order);
  }
};

/// The ranks on one host that ended in one way.
struct Placing {
  std::string host;
  std::string ranks;
  std::int64_t order = 0;  ///< That of their `Fate`.

  static void fields(auto& self, auto& field) {
    field("host", self.host);
    field("ranks", self.ranks);
    field("order", self.order);
  }
};

/// What the store knows of a cause.
struct Precedent {
  std::string group;
  std::string status;
  std::string link;
  std::int64_t other_jobs = 0;
  std::int64_t crashes = 0;
  std::int64_t hosts = 0;
  std::string first_release;

  static void fields(auto& self, auto& field) {
    field("group", self.group);
    field("status", self.status);
    field("link", self.link);
    field.always("other_jobs", self.other_jobs);
    field("crashes", self.crashes);
    field("hosts", self.hosts);
    field("first_release", self.first_release);
  }
};

struct JobVerdict {
  std::string job;
  std::string source;  ///< Its log, or the folder of its logs.
  Outcome outcome = Outcome::none;
  std::string reason;  ///< In words, after the job's name: "failed: rank 2 died of…".
  std::optional<JobCause> cause;
  std::optional<Fate> alike;  ///< All that ended as the cause did, itself included.
  std::vector<Fate> others;   ///< Further failures that aren't known to follow from it.
  std::vector<Fate> secondary;
  std::vector<Placing> placings;
  std::vector<std::string> evidence;  ///< "line 214: …"
  std::optional<Precedent> known;

  static void fields(auto& self, auto& field) {
    field("job", self.job);
    field("source", self.source);
    field.always("outcome", self.outcome);
    field("reason", self.reason);
    field("cause", self.cause);
    field("alike", self.alike);
    field("others", self.others);
    field.always("secondary", self.secondary);
    field.always("evidence", self.evidence);
    field("known", self.known);
    field("placings", self.placings);
  }
};

struct ExplainJob {
  using Result = JobVerdict;
  std::string request = "why";
  std::string job;
  std::string user;  ///< If set, only this user's crashes count.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("job", self.job);
    field("user", self.user);
  }
};

/// "0-1,3-511". The numbers may be in any order, and repeat.
std::string range_list(std::vector<std::int64_t> numbers, std::string_view separator = ",");

}  // namespace crashfold
