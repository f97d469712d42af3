#include "signature/wrappers.h"

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kShortestPhrase = 6;
constexpr size_t kShortestDatum = 3;
constexpr size_t kDeepestRaiser = 3;
constexpr std::string_view kHandsOn = "wrapper: hands its arguments on";

/// Whether a literal in the statement is a part of the message.
bool wrote_message(std::string_view statement, std::string_view message) {
  static const Pattern literal(R"re("([^"]*)"?|'([^']*)'?)re");
  static const Pattern phrase(R"((?:^|\}|%\w)([^{}%\\]+))");
  for (Match text = literal.search(statement); text; text = literal.search(statement, text.end)) {
    const std::string_view inside = text[1].empty() ? text[2] : text[1];
    for (Match part = phrase.search(inside); part; part = phrase.search(inside, part.end)) {
      if (trim(part[1]).size() >= kShortestPhrase && contains(message, trim(part[1]))) return true;
    }
  }
  return false;
}

/// Whether the message quotes a name that the caller spelt out, such as a file's or a key.
bool gave_datum(std::string_view statement, std::string_view message) {
  static const Pattern literal(R"re("([^"{]*)"|'([^'{]*)')re");
  for (Match text = literal.search(statement); text; text = literal.search(statement, text.end)) {
    const std::string_view inside = text[1].empty() ? text[2] : text[1];
    if (inside.size() >= kShortestDatum && contains(message, inside)) return true;
  }
  return false;
}

bool is_raise(std::string_view statement) {
  static const Pattern raise(R"((?:^|: )(?:raise|assert)\b|^sys\.exit\()");
  return raise.occurs_in(statement);
}

/// `function(*args)`, `action()` and `yield`: the code that failed came from the caller.
bool calls_what_it_is_given(const Function& function, const Function* callee) {
  static const Pattern call(
      R"(^(?:return |yield |\w+ = )?(?:await )?([\w.]+)\(((?:\w+, )?\*\w+(?:, \*\*\w+)?|\*\*\w+|)\)$)");
  const Match found = call.search(function.frame->statement);
  if (!found) return function.frame->statement == "yield";
  // A method is given as an attribute only where its arguments are too.
  if (contains(found[1], ".")) return found[1].starts_with("self.") && found[2].starts_with('*');
  return callee == nullptr ? found[2].starts_with('*')
                           : callee->place->name != found[1] && callee->place->name != "__init__";
}

/// As `json.load(file)` in `read_json`: all its data are its arguments, and it knows only a format.
bool only_hands_on(const Function& function, const Function* callee) {
  static const Pattern plain(
      R"re(^(?:return |\w+ = |with )?(?:[\w.]+\(|[\w.]+,? ?|"\w{1,3}",? ?|\w+=[\w"'-]+,? ?|\))+(?: as \w+:)?$)re");
  const std::string& statement = function.frame->statement;
  if (!plain.occurs_in(statement) || contains(statement, "self.") || !contains(statement, "(") ||
      contains(statement, "()"))
    return false;
  static const Pattern general(
      R"((?i)^_?(?:\w*utils?|utilities|\w*helpers?|common|support|tools|misc|shared|compat|io|fs|files?)\.py:|:_?(?:read|load|write|dump|save|open|parse)_(?:json\w*|ya?ml|toml|csv|text|file|lines|pickle)$)");
  static const Pattern opens(R"(\bopen\((?:path|file|filename|fname)[,)])");
  if (general.occurs_in(function.verdict.name) || opens.occurs_in(statement)) return true;
  if (callee == nullptr) return false;
  if (hands_on(*callee)) return contains(statement, callee->place->name + "(path");
  const std::string_view file = callee->place->file;
  const std::string_view folder = file_name(file.substr(0, file.find_last_of("/\\")));
  return std::ranges::count(split(function.place->name, '_'), folder) > 0;
}

class WrapperSearch {
 public:
  WrapperSearch(const Crash& crash, std::span<Function> path) : crash_(crash), path_(path) {
    for (Function& function : path) {
      if (function.is_own()) own_.push_back(&function);
    }
  }

  void mark() {
    size_t at = raisers();
    for (size_t i = 0; i < at; ++i)
      own_[i]->judge(Role::helper, "fail helper: raises its caller's complaint");
    for (; at + 1 < own_.size(); ++at) {
      Function& function = *own_[at];
      const Function* callee =
          &function == path_.data() || !(&function - 1)->is_script() ? nullptr : &function - 1;
      if (function.has_action(Rule::Action::own)) return;
      const std::string& statement = function.frame->statement;
      if (statement.empty() && function.place->file.starts_with('<')) {
        function.judge(Role::helper, "wrapper: generated code");
      } else if (calls_what_it_is_given(function, callee)) {
        function.judge(Role::helper, "wrapper: calls what it is given");
      } else if ((!is_raise(statement) && only_hands_on(function, callee)) ||
                 (!gave_datum(statement, crash_.message) &&
                  gave_datum(own_[at + 1]->frame->statement, crash_.message))) {
        function.judge(Role::helper, kHandsOn);
      } else {
        return;
      }
    }
  }

 private:
  /// How many of the innermost functions only raised what a caller had written.
  [[nodiscard]] size_t raisers() const {
    static const Pattern passes_complaint(
        R"(^[\w.]+\((?:|.*\b(?:msg|message|reason|why|complaint|problem)\b.*\))$)");
    if (own_.empty()) return 0;
    const bool calls_helper =
        own_[0] != path_.data() && (own_[0] - 1)->verdict.role == Role::helper;
    if (!calls_helper && !is_raise(own_[0]->frame->statement)) return 0;
    // A binding turns native code's error into the script's.
    if (own_[0] != path_.data() && !calls_helper)
      return own_.size() > 1 && !(own_[0] - 1)->is_script() ? 1 : 0;
    const size_t depth = std::min(own_.size(), kDeepestRaiser + 1);
    for (size_t i = depth; i-- > 0;) {
      // A caller's other literals, such as a file's name, are data that the message may quote.
      const std::string& statement = own_[i]->frame->statement;
      const bool is_call_alone = i == 0 || !contains(statement.substr(0, statement.find('(')), " ");
      if (is_call_alone && wrote_message(statement, crash_.message) &&
          (i == 0 || has_phrase(statement)))
        return i;
    }
    if (own_[0]->frame->statement.ends_with('(')) return 0;
    size_t count = 0;
    while (count + 1 < depth && passes_complaint.occurs_in(own_[count + 1]->frame->statement))
      ++count;
    return count;
  }

  static bool has_phrase(std::string_view statement) {
    static const Pattern words(R"re(["'][^"']*\w[:,]? [\w{%])re");
    return words.occurs_in(statement);
  }

  const Crash& crash_;
  std::span<Function> path_;
  std::vector<Function*> own_;
};

}  // namespace

void mark_wrappers(const Crash& crash, std::span<Function> path) {
  WrapperSearch(crash, path).mark();
}

bool hands_on(const Function& function) { return function.verdict.rule == kHandsOn; }

}  // namespace crashfold
