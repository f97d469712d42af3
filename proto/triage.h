#pragma once

// The requests by which people overrule the store; docs/triage.md has the model. A daemon replaces
// `who` with the name of the user who sent the request.

#include "proto/late_symbols.h"

namespace crashfold {

enum class Action : std::uint8_t {
  note,
  link,
  resolve,
  ignore,
  reopen,
  merge,
  unmerge,
  split,
  unsplit,
  undo,
};

const std::vector<std::string_view>& names_of(Action);

struct Triaged {
  std::vector<Group> groups;  ///< Those that changed, as they are now.
  Moves moves;
  std::vector<std::int64_t> entries;  ///< That were added to the history, and can be undone.

  static void fields(auto& self, auto& field) {
    field.always("groups", self.groups);
    field("entries", self.entries);
    Moves::fields(self.moves, field);
  }
};

/// Acts on each of `groups`, all or none. A merge's target is the first.
struct Triage {
  using Result = Triaged;
  std::string request = "triage";
  Action action = Action::note;
  std::vector<std::string> groups;    ///< Ids, or prefixes.
  std::string text;                   ///< The note, link or fixing release.
  std::vector<std::string> variants;  ///< To split off: ids, or prefixes.
  std::string who;
  std::vector<std::int64_t> entries;  ///< Of the history, to undo.
  bool as_seen = false;               ///< Refuses a group that has become part of another.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field.always("action", self.action);
    field("groups", self.groups);
    field("text", self.text);
    field("variants", self.variants);
    field("entries", self.entries);
    field("as_seen", self.as_seen);
    field("who", self.who);
  }
};

struct Forgotten {
  std::int64_t crashes = 0;
  std::int64_t groups = 0;   ///< That lose crashes.
  std::int64_t emptied = 0;  ///< Of those, the ones that lose all.
  /// Thinned crashes that stay, since the host or the exact time that would tell is gone.
  std::int64_t undecided = 0;

  static void fields(auto& self, auto& field) {
    field.always("crashes", self.crashes);
    field.always("groups", self.groups);
    field.always("emptied", self.emptied);
    field("undecided", self.undecided);
  }
};

/// Removes the crashes that meet every condition that is given. There must be one.
struct Forget : Labels {
  using Result = Forgotten;
  std::string request = "forget";
  std::vector<std::string> groups;
  std::string job;
  std::string host;
  std::optional<Time> since;
  std::optional<Time> until;  ///< The first moment that stays.
  bool dry_run = false;
  std::string who;

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("groups", self.groups);
    Labels::fields(self, field);
    field("job", self.job);
    field("host", self.host);
    field("since", self.since);
    field("until", self.until);
    field("dry_run", self.dry_run);
    field("who", self.who);
  }
};

/// A group that scatters, and where to; or one in which several meet, and from where.
struct Junction {
  std::string group;
  std::string signature;
  std::string status;  ///< Afterwards.
  std::vector<Successor> parts;

  static void fields(auto& self, auto& field) {
    field("group", self.group);
    field("signature", self.signature);
    field("status", self.status);
    field("parts", self.parts);
  }
};

struct Regrouped : Moves {
  std::vector<Junction> splits;
  std::vector<Junction> merges;

  static void fields(auto& self, auto& field) {
    Moves::fields(self, field);
    field.always("splits", self.splits);
    field.always("merges", self.merges);
  }
};

/// Adopts the current rules, and signs every stack by them, in one transaction.
struct Regroup {
  using Result = Regrouped;
  std::string request = "regroup";
  std::string rules;         ///< The text of the user's rules.
  std::string rules_origin;  ///< Their file. If it is empty, the service reads its own.
  bool dry_run = false;
  std::string who;

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("rules", self.rules);
    field("rules_origin", self.rules_origin);
    field("dry_run", self.dry_run);
    field("who", self.who);
  }
};

}  // namespace crashfold
