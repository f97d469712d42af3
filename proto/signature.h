#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proto/crash.h"

namespace crashfold {

/// What a signature made of one function of a stack.
enum class Role : std::uint8_t {
  handler,  ///< At or above the signal trampoline.
  runtime,  ///< The language's runtime or standard library.
  helper,   ///< Fails on its caller's behalf, as `die()` does.
  unknown,  ///< Has neither a name nor a module.
  culprit,
  own,  ///< The program's code, other than the culprit.
};

const std::vector<std::string_view>& names_of(Role);

/// The verdict on one function. A frame has one for each inlined function, then its own.
struct Verdict {
  std::uint32_t frame = 0;  ///< An index into `Crash::frames`.
  Role role = Role::own;
  std::string name;    ///< Normalized.
  std::string rule;    ///< The rule that gave it its role, if one did.
  std::string origin;  ///< That rule's file and line.

  static void fields(auto& self, auto& field) {
    field.always("frame", self.frame);
    field.always("role", self.role);
    field("name", self.name);
    field("rule", self.rule);
    field("origin", self.origin);
  }
};

/// What makes two crashes the same bug: the kind of fault and the culprit.
struct Signature {
  std::string text;     ///< "mesh::Grid::refine [assertion: level < depth]"
  std::string group;    ///< 16 hex digits, a hash of `text` alone.
  std::string variant;  ///< 8 hex digits, a hash of the culprit's line and its call path.
  std::string kind;     ///< Empty for a memory fault and for a trace that states no cause.
  Place culprit;
  bool provisional = false;       ///< The culprit has no name, so symbols may change the group.
  std::vector<Verdict> verdicts;  ///< For every function of the crashing stack, innermost first.
  std::string fault;  ///< The printer's name for it, such as "heap-use-after-free". Only shown.
  std::vector<std::string> notes;  ///< The decisions that no verdict shows.
  /// For each of `Crash::other_stacks` that the culprit was sought in. No part of its JSON.
  std::vector<std::vector<Verdict>> other_verdicts;

  static void fields(auto& self, auto& field) {
    field("signature", self.text);
    field("group", self.group);
    field("variant", self.variant);
    field("kind", self.kind);
    field("culprit", self.culprit);
    field("provisional", self.provisional);
    field("verdicts", self.verdicts);
    field("fault", self.fault);
    field("notes", self.notes);
  }
};

/// Which of a crash's other stacks has the culprit. Nothing if the crashing one has it, or none.
std::optional<size_t> stack_of_culprit(std::span<const Verdict> verdicts,
                                       std::span<const std::vector<Verdict>> other_verdicts);

/// The stack that has the culprit, else the crashing one.
struct BlamedStack {
  std::span<const Frame> frames;
  std::span<const Verdict> verdicts;
};
BlamedStack blamed_stack(const Crash& crash, const Signature& signature);

}  // namespace crashfold
