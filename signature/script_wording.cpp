#include "signature/script_wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"
#include "signature/normalize.h"
#include "signature/wrappers.h"

namespace crashfold {
namespace {

constexpr size_t kLongestStatement = 100;
constexpr size_t kWordsOfMessage = 4;

std::string_view folder_of(std::string_view file) {
  const size_t slash = file.find_last_of("/\\");
  return slash == std::string_view::npos ? "" : file.substr(0, slash);
}

/// Its package's folder and a slash. Nothing for the top of a checkout, whose name varies.
std::string folder_text(std::span<const Function> path, const Function& function) {
  static const Pattern package(R"(^[A-Za-z_]\w*$)");
  static const Pattern top(
      R"(^(?:src|app|lib|dist|build|code|work|workspace|tmp|home|user|root)$)");
  const std::string_view folder = folder_of(function.place->file);
  const bool holds_main_script = std::ranges::any_of(path, [&](const Function& other) {
    const bool is_start =
        (other.place->name == "<module>" || other.frame->language == Language::javascript) &&
        std::none_of(&other + 1, path.data() + path.size(), [&](const Function& outer) {
          return outer.is_script() && outer.stack == other.stack;
        });
    return is_start && folder_of(other.place->file) == folder &&
           file_name(other.place->file) != "__main__.py";
  });
  const std::string_view name = file_name(folder);
  if (holds_main_script || !package.occurs_in(name) || top.occurs_in(name)) return "";
  return std::string(name) + '/';
}

std::string statement_of(const Function& function) {
  static const Pattern comment(R"re(\s+#[^"']*$)re");
  static const Pattern blanks(R"(\s+)");
  return blanks.replace(comment.replace(function.frame->statement, ""), " ")
      .substr(0, kLongestStatement);
}

/// One type for all that a library has to say, as RuntimeError is for PyTorch.
bool is_catch_all(std::string_view type) {
  const std::string lower = lower_case(type);
  const std::string_view package = std::string_view(lower).substr(0, lower.find('.'));
  return type == "RuntimeError" || type == "Exception" ||
         lower.ends_with(fmt::format(".{}error", package));
}

std::string first_words(std::string_view message) {
  const std::string gist = normalize_message(message);
  std::string words;
  size_t count = 0;
  for (const std::string_view word : split(gist, ' ')) {
    if (count++ == kWordsOfMessage) break;
    words += fmt::format(" {}", word);
  }
  return words;
}

}  // namespace

const Function& enclosing(std::span<const Function> path, const Function& function) {
  static const Pattern unnamed("^<(?:listcomp|setcomp|dictcomp|genexpr|lambda)>$");
  for (const Function& outer : path.subspan(&function - path.data())) {
    if (!outer.is_own() && &outer != &function) continue;
    if (outer.place->file != function.place->file) break;
    if (!unnamed.occurs_in(outer.place->name)) return outer;
  }
  return function;  // NOLINT(bugprone-return-const-ref-from-parameter): it is one of the path's.
}

std::string script_text(const Crash& crash, std::span<const Function> path,
                        const Function& culprit) {
  std::string text = folder_text(path, culprit) + enclosing(path, culprit).verdict.name;
  // A signal's traceback may come from faulthandler or a core, which show no statements.
  if (!crash.signal.empty() || crash.exception.empty() || crash.exception == "RecursionError")
    return text;
  if (const std::string statement = statement_of(culprit); !statement.empty())
    text += ": " + statement;
  const auto callees = path.first(&culprit - path.data());
  if (const auto inner = std::ranges::find_if(callees, hands_on); inner != callees.end()) {
    text += fmt::format(" via {}{}", folder_text(path, *inner), inner->verdict.name);
  }
  // A traceback shows no classes. Of two methods with one name, only the caller's line tells.
  const auto callers = path.subspan(callees.size() + 1);
  const auto caller = std::ranges::find_if(callers, &Function::is_own);
  if (caller != callers.end() && caller != callers.begin() &&
      caller->verdict.name == culprit.verdict.name && !caller->frame->statement.empty()) {
    text += " < " + statement_of(*caller);
  }
  return text;
}

std::string python_kind(const Crash& crash, const Function& culprit) {
  // Printers differ in whether they give a type's module.
  std::string kind = "exception: " + crash.exception.substr(crash.exception.rfind('.') + 1);
  if (is_catch_all(crash.exception) && crash.aftermath == Aftermath::none &&
      !culprit.frame->statement.starts_with("raise ") && !crash.message.empty() &&
      (culprit.stack != nullptr || culprit.verdict.frame > 0 ||
       crash.exception == "RuntimeError")) {
    kind += ':' + first_words(crash.message);
  }
  return kind;
}

}  // namespace crashfold
