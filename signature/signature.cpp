#include "signature/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "proto/json.h"
#include "signature/application.h"
#include "signature/call_path.h"
#include "signature/functions.h"
#include "signature/kind.h"
#include "signature/recursion.h"
#include "signature/script_wording.h"
#include "signature/stackless.h"
#include "signature/wording.h"
#include "signature/wrappers.h"

namespace crashfold {
namespace {

constexpr size_t kCallersInVariant = 2;

/// A helper's job is to abort or throw. If it faults instead, the bug is its own.
void reinstate_faulting_helpers(std::span<Function> functions) {
  for (Function& function : functions) {
    if (function.verdict.role == Role::helper) function.verdict.role = Role::own;
  }
}

/// In a native stack no application comes first: what fails there is at fault.
void reinstate_libraries(std::span<Function> functions) {
  for (Function& function : functions) {
    if (function.verdict.role == Role::runtime && function.has_action(Rule::Action::library))
      function.judge(Role::own, "");
  }
}

std::vector<Function*> own_functions(std::span<Function> functions) {
  std::vector<Function*> own;
  for (Function& function : functions) {
    if (function.is_own()) own.push_back(&function);
  }
  return own;
}

/// With nothing of the program's on the stack, the innermost function that there is.
Function* last_resort(std::span<Function> functions) {
  for (const Role role : {Role::helper, Role::runtime}) {
    const auto found = std::ranges::find(functions, role, [](auto& f) { return f.verdict.role; });
    if (found != functions.end()) return &*found;
  }
  return nullptr;
}

std::string variant_of(const Function* culprit, std::span<Function* const> own) {
  KeyBuilder path;
  if (culprit != nullptr) path.add(culprit->place->line);
  const auto at = std::ranges::find(own, culprit);
  for (const Function* caller :
       std::span(at, own.end()).first(std::min<size_t>(own.end() - at, 1 + kCallersInVariant))) {
    path.add(caller->verdict.name);
  }
  return path.take().hex().substr(0, 8);
}

/// Fills in all that follows from the culprit, which it marks among `functions`.
void blame(const Crash& crash, std::span<Function> functions, Signature& signature) {
  const std::vector<Function*> own = own_functions(functions);
  Function* culprit = recursion_culprit(crash, own);
  if (culprit != nullptr) {
    signature.kind = "stack overflow";
    signature.notes.emplace_back(
        "The recursion is endless, so the first name of its cycle stands for it.");
  } else {
    culprit = own.empty() ? last_resort(functions) : own.front();
  }
  if (culprit != nullptr && culprit->rule != nullptr && culprit->rule->any_expression &&
      signature.kind.starts_with("assertion: ")) {
    signature.kind = "assertion";
    signature.notes.push_back(
        fmt::format("The rule at {} leaves out the expression.", culprit->rule->origin));
  }
  if (culprit != nullptr && culprit->frame->language == Language::python &&
      !crash.exception.empty() && crash.signal.empty() && signature.kind != "stack overflow") {
    signature.kind = python_kind(crash, *culprit);
  }
  signature.text = culprit_text(crash, functions, culprit, signature.notes);
  if (!signature.kind.empty()) signature.text += fmt::format(" [{}]", signature.kind);
  signature.variant = variant_of(culprit, own);
  signature.provisional = culprit == nullptr || !culprit->is_named;
  if (culprit == nullptr) return;
  signature.culprit = *culprit->place;
  signature.culprit.variables.clear();
  if (culprit->is_script()) signature.culprit.name = enclosing(functions, *culprit).place->name;
  if (signature.culprit.name.empty()) signature.culprit.name = culprit->verdict.name;
  culprit->verdict.role = Role::culprit;
}

bool claims(const Rule& rule, const Crash& crash, std::span<const Function> functions) {
  const auto matches = [&](const Function& function) {
    return function.verdict.role != Role::handler && rule.matches(function.subject(crash));
  };
  return rule.action == Rule::Action::group && rule.formats.allow(crash.format) &&
         (!rule.project || *rule.project == crash.event.project) &&
         rule.exceptions.allow(crash.exception) && rule.assertions.allow(crash.assertion) &&
         (!rule.message || rule.message->occurs_in(crash.message)) &&
         (!rule.asks_of_functions() || std::ranges::any_of(functions, matches));
}

void apply_group_rules(const Crash& crash, std::span<const Function> functions, const Rules& rules,
                       Signature& signature) {
  for (const auto& rule : rules.all()) {
    if (!claims(*rule, crash, functions)) continue;
    signature.notes = {
        fmt::format("The rule at {} names this group. Without it, the signature is {}.",
                    rule->origin, signature.text)};
    signature.text = rule->name;
    signature.provisional = false;
    return;
  }
}

}  // namespace

Signature sign(const Crash& crash, const Rules& rules) {
  std::vector<Function> functions = judge_functions(crash.frames, crash, rules);
  Signature signature{.kind = kind_of(crash, functions), .fault = crash.fault};
  if (signature.kind.empty() && !crash.signal.empty() && crash.signal != "SIGABRT")
    reinstate_faulting_helpers(functions);

  if (belongs_to_script(crash, functions)) {
    extend_call_path(crash, rules, functions);
    find_application(crash, rules, functions);
    mark_wrappers(crash, functions);
  } else {
    reinstate_libraries(functions);
  }
  crash.frames.empty() ? sign_stackless(crash, signature) : blame(crash, functions, signature);
  apply_group_rules(crash, functions, rules, signature);
  // A kill or a timeout may be a cause in one job and follow from one in another.
  if (crash.secondary) signature.text += " (secondary)";

  signature.text = valid_utf8(signature.text);
  signature.group = fmt::format("{:016x}", hash64(signature.text));
  for (Function& function : functions) {
    if (function.stack == nullptr) {
      signature.verdicts.push_back(std::move(function.verdict));
      continue;
    }
    signature.other_verdicts.resize(crash.other_stacks.size());
    signature.other_verdicts[function.stack - crash.other_stacks.data()].push_back(
        std::move(function.verdict));
  }
  return signature;
}

}  // namespace crashfold
