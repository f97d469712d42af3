#include "signature/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/text.h"
#include "signature/normalize.h"
#include "signature/script_wording.h"

namespace crashfold {
namespace {

constexpr Address kPageMask = 0xfff;
constexpr Address kNearNull = 1 << 16;
constexpr size_t kMostCallers = 4;

bool is_main(std::string_view name) { return name == "main" || name == "main.main"; }

/// Where nothing names the program, only the very same code is the same bug. Code that has no name
/// is told by where it lies in its page; failing that, the whole stack is.
std::string fingerprint(const Crash& crash, std::span<const Function> functions) {
  KeyBuilder key;
  const auto page_offset = [](const Function& f) {
    return f.frame->address.value_or(0) & kPageMask;
  };
  auto at = std::ranges::find_if(functions,
                                 [](const Function& f) { return f.verdict.role != Role::handler; });
  // Only a debugger marks libc's frames. In other printers this may be the trampoline, which all
  // share.
  if (crash.unwinder == Unwinder::debugger && at != functions.end() &&
      at->verdict.role == Role::unknown && at->frame->address > kNearNull) {
    key.add(page_offset(*at));
    const auto named = std::find_if(at, functions.end(), [](auto& f) { return f.is_named; });
    if (named != functions.end()) return key.add(named->verdict.name).take().hex();
    functions = {at, std::min(at + 3, functions.end())};
  }
  for (const Function& function : functions)
    key.add(function.verdict.name).add(page_offset(function));
  return key.take().hex();
}

/// What tells this program from others, for a culprit that every program has.
std::string program_of(const Crash& crash, std::span<const Function> functions,
                       const Function* culprit) {
  if (!crash.program.empty()) return normalize_module(crash.program);
  const auto outermost = std::find_if(functions.rbegin(), functions.rend(), [](auto& function) {
    return !function.is_script() && !function.module.empty() && !function.module.ends_with(".so");
  });
  if (outermost != functions.rend()) return outermost->module;
  if (culprit != nullptr && culprit->verdict.role == Role::own && !culprit->place->file.empty()) {
    // The file with `main` in it tends to have the program's name, which other printers give.
    const std::string_view file = file_name(culprit->place->file);
    const std::string_view stem = file.substr(0, file.rfind('.'));
    return stem == "main" ? culprit->place->file : std::string(stem);
  }
  return "stack " + fingerprint(crash, functions).substr(0, 8);
}

/// Its source file says more than its program's name, which a build or a copy may change.
std::string home_of(const Crash& crash, std::span<const Function> functions,
                    const Function& culprit) {
  static const Pattern telling(R"(^(.+)\.\w+$)");
  static const Pattern plain("^(?:main|app|prog|program|test|a)$");
  const std::string_view stem = telling.search(file_name(culprit.place->file))[1];
  if (!stem.empty() && !plain.occurs_in(stem)) return std::string(stem);
  return culprit.module.empty() ? program_of(crash, functions, &culprit) : culprit.module;
}

/// The nearest caller that is the program's and has another name.
const Function* named_caller(std::span<const Function> functions, const Function& callee) {
  for (const Function& caller : functions.subspan(&callee - functions.data() + 1)) {
    if (caller.is_own() && caller.is_named && caller.verdict.name != callee.verdict.name) {
      return &caller;
    }
  }
  return nullptr;
}

std::string nameless_text(const Crash& crash, std::span<const Function> functions,
                          const Function& culprit, std::vector<std::string>& notes) {
  if (!crash.message_file.empty() && (!crash.assertion.empty() || !gist_of(crash).empty())) {
    notes.emplace_back(
        "The culprit has no name, so the check's file stands in: it outlasts a rebuild.");
    const std::string file(file_name(crash.message_file));
    return crash.assertion.empty() ? fmt::format("{}: {}", file, gist_of(crash)) : file;
  }
  const Function* caller = named_caller(functions, culprit);
  if (culprit.frame->offset || caller == nullptr || is_main(caller->verdict.name)) {
    notes.emplace_back(
        "The culprit has no name, so its place in its module stands in until symbols arrive.");
    return culprit.verdict.name;
  }
  notes.emplace_back(
      "The culprit has neither a name nor an offset to look up, so its module and its nearest "
      "named caller stand in.");
  return fmt::format("{} < {}", culprit.module, caller->verdict.name);
}

}  // namespace

std::string culprit_text(const Crash& crash, std::span<const Function> functions,
                         const Function* culprit, std::vector<std::string>& notes) {
  if (culprit == nullptr || culprit->verdict.role != Role::own || is_main(culprit->verdict.name)) {
    notes.emplace_back("Any program could have this culprit, so the signature also says which.");
    return fmt::format("{} in {}", culprit == nullptr ? "unknown" : culprit->verdict.name,
                       program_of(crash, functions, culprit));
  }
  if (!culprit->is_named) return nameless_text(crash, functions, *culprit, notes);
  std::string text =
      culprit->is_script() ? script_text(crash, functions, *culprit) : culprit->verdict.name;
  if (culprit->rule != nullptr && culprit->rule->is_common && !contains(culprit->module, ".so")) {
    notes.emplace_back("Many programs have a function of this name, so the signature says which.");
    text += " in " + home_of(crash, functions, *culprit);
  }
  const auto mixes_failures = [](const Function& f) {
    return f.rule != nullptr && f.rule->with_message;
  };
  if (const std::string gist = gist_of(crash);
      !gist.empty() && std::any_of(functions.data(), culprit + 1, mixes_failures)) {
    notes.emplace_back("Unrelated failures come this way, so the signature has the message.");
    text += ": " + gist;
  }
  for (size_t added = 0; added < kMostCallers && culprit->has_action(Rule::Action::deeper);
       ++added) {
    const Function* caller = named_caller(functions, *culprit);
    if (caller == nullptr) break;
    notes.push_back(fmt::format("The rule at {} adds the caller of {}.", culprit->rule->origin,
                                culprit->verdict.name));
    text += " < " + caller->verdict.name;
    culprit = caller;
  }
  return text;
}

}  // namespace crashfold
