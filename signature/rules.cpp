#include "signature/rules.h"

#include <algorithm>
#include <array>

#include "proto/toml_reader.h"
#include "signature/memo.h"

namespace crashfold {
namespace embedded {
std::string_view built_in_rules();
}
namespace {

constexpr std::array<std::string_view, 8> kActions{"skip",   "helper", "handler", "own",
                                                   "deeper", "group",  "library", "app"};

constexpr std::array<std::pair<std::string_view, bool Rule::*>, 7> kSwitches{{
    {"fails", &Rule::fails},
    {"any-expression", &Rule::any_expression},
    {"prints", &Rule::prints},
    {"with-message", &Rule::with_message},
    {"runs-script", &Rule::runs_script},
    {"may-be-app", &Rule::may_be_app},
    {"common", &Rule::is_common},
}};

constexpr std::array<std::pair<std::string_view, Globs Rule::*>, 9> kLists{{
    {"function", &Rule::functions},
    {"module", &Rule::modules},
    {"file", &Rule::files},
    {"format", &Rule::formats},
    {"language", &Rule::languages},
    {"unwinder", &Rule::unwinders},
    {"except", &Rule::except},
    {"exception", &Rule::exceptions},
    {"assertion", &Rule::assertions},
}};

bool spells_out_number(std::string_view expression) {
  static const Pattern syntax(R"(\\x\w\w|\\.|\[[^\]]*\]|\{[^}]*\})");
  static const Pattern number(R"(\b\d)");
  return number.occurs_in(syntax.replace(expression, " "));
}

class RuleReader : public TomlReader {
 public:
  using TomlReader::TomlReader;

  [[nodiscard]] Rule read(const toml::table& table) const {
    Rule rule;
    for (const auto& [key, value] : table) {
      if (key == "name") {
        rule.name = text(value);
      } else if (key == "action") {
        rule.action = static_cast<Rule::Action>(choice(value, "action", kActions));
      } else if (key == "kind") {
        rule.kind = text(value);
      } else if (key == "project") {
        rule.project = value.value<std::string>();
        if (!rule.project) refuse(value.source(), "expected a text");
      } else if (key == "nameless-callers") {
        rule.nameless_callers = value.value_or(std::int64_t{-1});
        if (rule.nameless_callers < 0) refuse(value.source(), "expected a count");
      } else if (const auto* found = std::ranges::find(kSwitches, key.str(),
                                                       [](auto& entry) { return entry.first; });
                 found != kSwitches.end()) {
        rule.*found->second = truth(value);
      } else if (key == "message") {
        rule.message = pattern(value);
        rule.message_has_number = spells_out_number(text(value));
      } else {
        rule.*list_named(key) = Globs(texts(value));
      }
    }
    if (const std::string_view problem = problem_of(rule, table); !problem.empty()) {
      refuse(table.source(), problem);
    }
    rule.origin = origin_of(table);
    if (rule.name.empty()) rule.name = rule.origin;
    return rule;
  }

 private:
  static std::string_view problem_of(const Rule& rule, const toml::table& table) {
    if (!table.contains("action")) return R"(this rule needs an "action")";
    const bool asks_of_crash = !rule.exceptions.empty() || !rule.assertions.empty() || rule.message;
    if (rule.action == Rule::Action::group) {
      if (rule.name.empty()) return R"(a group rule needs a "name" for its group)";
      if (asks_of_crash || rule.asks_of_functions()) return "";
      return R"(this rule needs a "function", "module", "file", "exception", "assertion" or "message")";
    }
    if (asks_of_crash) return R"(only a group rule takes "exception", "assertion" or "message")";
    return rule.asks_of_functions() ? "" : R"(this rule needs a "function", "module" or "file")";
  }

  [[nodiscard]] Globs Rule::* list_named(const toml::key& key) const {
    for (const auto& [name, list] : kLists) {
      if (key == name) return list;
    }
    refuse(
        key.source(),
        fmt::format("a rule has no \"{}\"; it takes name, action, function, module, file, format, "
                    "language, unwinder, project, except, kind, fails, prints, any-expression, "
                    "with-message, nameless-callers, runs-script, may-be-app, common, exception, "
                    "assertion and message",
                    key.str()));
  }
};

}  // namespace

bool Rule::asks_of_functions() const {
  return !functions.empty() || !modules.empty() || !files.empty();
}

bool Rule::matches(const Subject& subject) const {
  return formats.allow(subject.format) && (!project || *project == subject.project) &&
         (languages.empty() || languages.match(name_of(subject.language))) &&
         (unwinders.empty() || unwinders.match(name_of(subject.unwinder))) &&
         modules.allow(subject.module) && functions.allow(subject.function) &&
         files.allow(subject.file) && !except.match(subject.function);
}

std::string_view built_in_rule_text() { return embedded::built_in_rules(); }

RuleTexts current_rule_texts(std::string user, std::string user_origin) {
  return {std::string(built_in_rule_text()), std::move(user), std::move(user_origin), ""};
}

Rules Rules::built_in() {
  static const Rules rules = parse(built_in_rule_text(), "built-in");
  return rules;
}

Rules Rules::parse(std::string_view toml, std::string_view origin) {
  const RuleReader reader(origin);
  Rules rules;
  reader.read_tables(toml, std::array<std::string_view, 1>{"rule"},
                     [&](auto, const toml::table& table) {
                       rules.rules_.push_back(std::make_shared<const Rule>(reader.read(table)));
                     });
  return rules;
}

Rules Rules::from(const RuleTexts& texts) {
  Rules rules = parse(texts.user, texts.user_origin);
  for (const Rules& more :
       {parse(texts.learnt, "learnt"),
        texts.built_in == built_in_rule_text() ? built_in() : parse(texts.built_in, "built-in")}) {
    rules.rules_.insert(rules.rules_.end(), more.rules_.begin(), more.rules_.end());
  }
  return rules;
}

const Rule* Rules::first_match(const Subject& subject) const {
  thread_local Memo<const Rule*> known;
  thread_local KeyBuilder key;
  key.add(identity_)
      .add(subject.function)
      .add(subject.module)
      .add(subject.file)
      .add(subject.format)
      .add(subject.project);
  key.add(static_cast<unsigned>(subject.language)).add(static_cast<unsigned>(subject.unwinder));
  return known.get(key.take(), [&]() -> const Rule* {
    const auto found = std::ranges::find_if(rules_, [&](auto& rule) {
      return rule->action != Rule::Action::group && rule->action != Rule::Action::app &&
             rule->matches(subject);
    });
    return found == rules_.end() ? nullptr : found->get();
  });
}

std::optional<bool> Rules::is_in_app(const Subject& subject) const {
  std::optional<bool> is_named;
  for (const auto& rule : rules_) {
    if (rule->action != Rule::Action::app || (rule->project && *rule->project != subject.project))
      continue;
    if (rule->matches(subject)) return true;
    is_named = false;
  }
  return is_named;
}

}  // namespace crashfold
