#pragma once

// The requests by which stored stacks gain lines. Whoever has the symbols does the symbolizing.

#include "proto/requests.h"

namespace crashfold {

/// A build of a module for which stored crashes lack lines.
struct MissingModule {
  std::string module;    ///< Its file name.
  std::string build_id;  ///< Empty if no crash said.
  Unresolved unresolved = Unresolved::none;
  std::int64_t explains = 0;  ///< Crashes whose culprit is in it, and has no line.
  std::int64_t count = 0;     ///< Crashes with any frame in it.
  std::int64_t groups = 0;

  static void fields(auto& self, auto& field) {
    field("module", self.module);
    field("build_id", self.build_id);
    field("unresolved", self.unresolved);
    field.always("explains", self.explains);
    field.always("count", self.count);
    field.always("groups", self.groups);
  }
};

struct MissingModules {
  std::vector<MissingModule> modules;  ///< The one that would explain most is first.

  static void fields(auto& self, auto& field) { field.always("modules", self.modules); }
};

struct ListMissing {
  using Result = MissingModules;
  std::string request = "missing";
  std::uint32_t limit = 0;  ///< 0 lists all.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("limit", self.limit);
  }
};

struct StoredStack : Sample {
  std::int64_t id = 0;

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    Sample::fields(self, field);
  }
};

struct StoredStacks {
  std::vector<StoredStack> stacks;  ///< By id. Empty after the last page.

  static void fields(auto& self, auto& field) { field.always("stacks", self.stacks); }
};

/// A page of the stacks that lack lines in one of these builds, or in a module of one of these
/// file names.
struct FindStacks {
  using Result = StoredStacks;
  std::string request = "stacks";
  std::vector<std::string> build_ids;
  std::vector<std::string> modules;
  std::int64_t after = 0;  ///< The last id of the page before.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("build_ids", self.build_ids);
    field("modules", self.modules);
    field("after", self.after);
  }
};

/// Crashes that went from one group to another.
struct Move {
  std::string from;
  std::string to;
  std::string from_signature;
  std::string to_signature;
  std::int64_t count = 0;

  static void fields(auto& self, auto& field) {
    field("from", self.from);
    field("to", self.to);
    field("from_signature", self.from_signature);
    field("to_signature", self.to_signature);
    field.always("count", self.count);
  }
};

struct Moves {
  std::int64_t crashes = 0;  ///< That were looked at again, whether or not they moved.
  std::vector<Move> moves;   ///< One for each pair of groups, the largest first.

  void add(const Moves& more);

  static void fields(auto& self, auto& field) {
    field.always("crashes", self.crashes);
    field.always("moves", self.moves);
  }
};

/// Replaces the symbolized form of stacks, and moves each to the group that it now belongs in.
struct ImproveStacks {
  using Result = Moves;
  std::string request = "improve";
  std::vector<StoredStack> stacks;  ///< Without `received`, which never changes.

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("stacks", self.stacks);
  }
};

}  // namespace crashfold
