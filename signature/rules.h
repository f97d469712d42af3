#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/crash.h"
#include "proto/pattern.h"
#include "signature/globs.h"

namespace crashfold {

/// Raise it when a change to the code in this folder gives some crash another signature.
constexpr int kSignatureVersion = 3;

/// How the origin of a learnt rule begins.
constexpr std::string_view kLearnt = "learnt:";

/// What a rule looks at: one function of a stack.
struct Subject {
  std::string_view function;  ///< Normalized.
  std::string_view module;    ///< Normalized.
  std::string_view file;
  std::string_view format;
  Language language = Language::native;
  Unwinder unwinder = Unwinder::unknown;
  std::string_view project;
};

struct Rule {
  enum class Action : std::uint8_t {
    skip,     ///< Never the culprit while there is anything else.
    helper,   ///< Fails on its caller's behalf. A memory fault in it is still its own.
    handler,  ///< A signal handler: it and all above it came after the crash.
    own,      ///< The program's code, whatever later rules say.
    deeper,   ///< As a culprit it says too little, so its caller joins the signature.
    group,    ///< A crash that matches goes to the group that has this rule's name.
    library,  ///< Others' code, which raises errors for its caller. A memory fault is its own.
    app,      ///< The application, and then nothing else is. Other rules apply too.
  };

  std::string name;
  std::string origin;  ///< Its file and line.
  Action action = Action::skip;
  /// A function matches if it is in every list that isn't empty, and not in `except`.
  Globs functions;
  Globs modules;
  Globs files;
  Globs formats;
  Globs languages;
  Globs unwinders;
  Globs except;
  std::string kind;    ///< The kind of fault that this function shows, above a culprit.
  bool fails = false;  ///< Calling it is a decision to fail, so its caller may be a fail helper.
  bool any_expression = false;  ///< As a culprit, its assertions are one bug.
  bool prints = false;          ///< It prints the stack, so its caller may be a fail helper too.
  bool with_message = false;    ///< Unrelated failures come through it. Their messages tell.
  bool runs_script = false;     ///< What called it is no caller of the native code above it.
  bool may_be_app = false;      ///< This library is the application, if nothing else is.
  bool is_common = false;       ///< Many programs have a function of this name.
  std::int64_t nameless_callers = 0;   ///< Its static callers, which a stripped file can't name.
  std::optional<std::string> project;  ///< The only one that it applies to. Empty is no project.
  /// What a `group` rule may also ask of the crash.
  Globs exceptions;
  Globs assertions;
  std::optional<Pattern> message;
  bool message_has_number = false;  ///< Which no stored stack can be told apart by.

  [[nodiscard]] bool asks_of_functions() const;
  [[nodiscard]] bool matches(const Subject& subject) const;
};

/// All that a set of rules is made from, in TOML.
struct RuleTexts {
  std::string built_in;
  std::string user;
  std::string user_origin;  ///< The path of the user's file, for messages.
  std::string learnt;       ///< What `learn` has returned, joined.

  bool operator==(const RuleTexts&) const = default;
};

/// signature/rules.toml.
std::string_view built_in_rule_text();

/// This version's built-in rules and the user's, with nothing learnt.
RuleTexts current_rule_texts(std::string user = "", std::string user_origin = "");

/// An ordered set of rules, in which the first match decides. Cheap to copy.
class Rules {
 public:
  static Rules built_in();
  /// Throws `Error` with `origin` and the line for a bad rule.
  static Rules parse(std::string_view toml, std::string_view origin);
  /// The user's rules, then the learnt ones, then the built-in ones. Throws as `parse` does.
  static Rules from(const RuleTexts& texts);

  /// The first rule for this function that isn't a `group` or `app` rule.
  [[nodiscard]] const Rule* first_match(const Subject& subject) const;
  /// Whether an `app` rule names this function. Nothing if there is no such rule.
  [[nodiscard]] std::optional<bool> is_in_app(const Subject& subject) const;
  [[nodiscard]] std::span<const std::shared_ptr<const Rule>> all() const { return rules_; }

 private:
  std::vector<std::shared_ptr<const Rule>> rules_;
  Key identity_ = Key::unique();  ///< Shared by its copies, which share its rules.
};

}  // namespace crashfold
