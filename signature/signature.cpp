#include "signature/signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "proto/text.h"
#include "signature/functions.h"
#include "signature/kind.h"
#include "signature/normalize.h"
#include "signature/recursion.h"

namespace crashfold {
namespace {

constexpr size_t kCallersInVariant = 2;

auto has_role(Role role) {
  return [role](const Function& function) { return function.verdict.role == role; };
}

/// A helper's job is to abort or throw. If it faults instead, the bug is its own.
void reinstate_faulting_helpers(std::span<Function> functions) {
  for (Function& function : functions) {
    if (function.verdict.role == Role::helper) function.verdict.role = Role::own;
  }
}

std::vector<Function*> own_functions(std::span<Function> functions) {
  std::vector<Function*> own;
  for (Function& function : functions) {
    if (function.verdict.role == Role::own) own.push_back(&function);
  }
  return own;
}

/// With nothing of the program's on the stack, the innermost function that there is.
Function* last_resort(std::span<Function> functions) {
  for (const Role role : {Role::helper, Role::runtime}) {
    const auto found = std::ranges::find_if(functions, has_role(role));
    if (found != functions.end()) return &*found;
  }
  return nullptr;
}

/// What tells this program from others, for a culprit that every program has.
std::string program_of(const Crash& crash, std::span<const Function> functions,
                       const Function* culprit) {
  if (!crash.program.empty()) return normalize_module(crash.program);
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    if (!function->module.empty() && !function->module.ends_with(".so")) return function->module;
  }
  if (culprit != nullptr && culprit->verdict.role == Role::own && !culprit->place->file.empty()) {
    return culprit->place->file;
  }
  // Nothing names it, so only the very same stack is the same bug.
  KeyBuilder stack;
  for (const Function& function : functions) {
    stack.add(function.verdict.name).add(function.frame->address.value_or(0) & 0xfff);
  }
  return "stack " + stack.take().hex().substr(0, 8);
}

std::string culprit_text(const Crash& crash, std::span<const Function> functions,
                         const Function* culprit) {
  if (culprit == nullptr) return "unknown in " + program_of(crash, functions, culprit);
  const std::string& name = culprit->verdict.name;
  if (culprit->verdict.role != Role::own || name == "main" || name == "main.main") {
    return fmt::format("{} in {}", name, program_of(crash, functions, culprit));
  }
  // A check's file and expression outlast a rebuild; a stripped library's offsets don't.
  if (!culprit->is_named && !crash.assertion.empty() && !crash.message_file.empty()) {
    return std::string(file_name(crash.message_file));
  }
  return name;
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

}  // namespace

Signature sign(const Crash& crash, const Rules& rules) {
  std::vector<Function> functions = judge_functions(crash, rules);
  Signature signature;
  signature.kind =
      kind_of(crash, {functions.begin(), std::ranges::find_if(functions, has_role(Role::own))});
  if (signature.kind.empty() && !crash.signal.empty() && crash.signal != "SIGABRT") {
    reinstate_faulting_helpers(functions);
  }

  const std::vector<Function*> own = own_functions(functions);
  Function* culprit = recursion_culprit(crash, own);
  if (culprit != nullptr) signature.kind = "stack overflow";
  if (culprit == nullptr) culprit = own.empty() ? last_resort(functions) : own.front();

  signature.text = culprit_text(crash, functions, culprit);
  if (!signature.kind.empty()) signature.text += fmt::format(" [{}]", signature.kind);
  signature.fault = crash.fault;
  signature.group = fmt::format("{:016x}", hash64(signature.text));
  signature.variant = variant_of(culprit, own);
  signature.provisional = culprit == nullptr || !culprit->is_named;
  if (culprit != nullptr) {
    signature.culprit = *culprit->place;
    if (signature.culprit.name.empty()) signature.culprit.name = culprit->verdict.name;
    culprit->verdict.role = Role::culprit;
  }
  for (Function& function : functions) signature.verdicts.push_back(std::move(function.verdict));
  return signature;
}

}  // namespace crashfold
