#pragma once

// Questions to a store, other than `ListGroups` and `ShowGroup`. None changes anything.

#include <optional>
#include <string>
#include <vector>

#include "proto/group.h"
#include "proto/requests.h"

namespace crashfold {

/// What a store knows of one stack.
struct StackMatch {
  Signature signature;         ///< Without verdicts.
  std::optional<Group> known;  ///< The group that it would go to, if that has crashes.
  std::vector<Similar> similar;

  static void fields(auto& self, auto& field) {
    field("signature", self.signature);
    field("known", self.known);
    field("similar", self.similar);
  }
};

struct Matches {
  std::vector<StackMatch> matches;     ///< One a stack.
  std::vector<Key> stored;             ///< Those of the events that are stored.
  std::vector<std::uint32_t> repeats;  ///< The positions of the occurrences that are.

  static void fields(auto& self, auto& field) {
    field.always("matches", self.matches);
    field("stored", self.stored);
    field("repeats", self.repeats);
  }
};

struct MatchStacks {
  using Result = Matches;
  std::string request = "match";
  std::vector<Crash> stacks;  ///< Symbolized.
  std::vector<Key> events;
  std::vector<Occurrence> occurrences;  ///< Events with their evidence, for `Matches::repeats`.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("stacks", self.stacks);
    field("events", self.events);
    field("occurrences", self.occurrences);
  }
};

/// A line of `match --json`. Only ever written.
struct MatchedCrash {
  Crash crash;
  StackMatch match;
  bool repeat = false;  ///< This very event is stored.

  static void fields(auto& self, auto& field) {
    const auto& [signature, known, similar] = self.match;
    Crash::fields(self.crash, field);
    field.always("culprit", signature.culprit);
    field.always("signature", signature.text);
    field("kind", signature.kind);
    field("variant", signature.variant);
    field("provisional", signature.provisional);
    field("group", known ? known->id : signature.group);
    field.always("new", !known);
    field.always("repeat", self.repeat);
    if (known) {
      field("status", known->status);
      field("link", known->link);
      Totals::fields(*known, field);
    }
    field("similar", similar);
  }
};

struct SimilarGroups {
  std::vector<Similar> similar;  ///< The nearest first.

  static void fields(auto& self, auto& field) { field.always("similar", self.similar); }
};

struct FindSimilar {
  using Result = SimilarGroups;
  std::string request = "similar";
  std::string group;

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("group", self.group);
  }
};

/// A group's crashes, divided by one of their properties.
struct Breakdown {
  Group group;
  std::string by;
  /// The commonest first, but days in order. The one with no name has the crashes that don't say.
  std::vector<Share> shares;
  std::int64_t hosts_in_store = 0;  ///< By host: how many have reported any crash.

  static void fields(auto& self, auto& field) {
    Group::fields(self.group, field);
    field("by", self.by);
    field.always("shares", self.shares);
    field("hosts_in_store", self.hosts_in_store);
  }
};

struct BreakDown {
  using Result = Breakdown;
  std::string request = "break_down";
  std::string group;
  std::string by;  ///< host, rank, release, job, project, variant, day or tag:KEY.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("group", self.group);
    field("by", self.by);
  }
};

}  // namespace crashfold
