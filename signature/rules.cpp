#include "signature/rules.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "proto/error.h"

namespace crashfold {
namespace embedded {
std::string_view built_in_rules();
}
namespace {

constexpr std::array<std::string_view, 4> kActions{"skip", "helper", "handler", "own"};

class RuleReader {
 public:
  explicit RuleReader(std::string_view origin) : origin_(origin) {}

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const {
    fail("{}:{}: {}", origin_, where.begin.line, problem);
  }

  [[nodiscard]] Rule read(const toml::table& table) const {
    Rule rule;
    for (const auto& [key, value] : table) {
      if (key == "name") {
        rule.name = text(value);
      } else if (key == "action") {
        rule.action = action(value);
      } else if (key == "kind") {
        rule.kind = text(value);
      } else if (Globs* globs = list_named(key, rule)) {
        *globs = Globs(texts(value));
      } else {
        refuse(key.source(), fmt::format("a rule has no \"{}\"", key.str()));
      }
    }
    if (!table.contains("action")) refuse(table.source(), "this rule needs an \"action\"");
    if (rule.functions.empty() && rule.modules.empty() && rule.files.empty()) {
      refuse(table.source(), R"(this rule needs a "function", "module" or "file")");
    }
    if (rule.name.empty()) rule.name = fmt::format("{}:{}", origin_, table.source().begin.line);
    return rule;
  }

 private:
  static Globs* list_named(std::string_view key, Rule& rule) {
    return key == "function" ? &rule.functions
           : key == "module" ? &rule.modules
           : key == "file"   ? &rule.files
           : key == "format" ? &rule.formats
                             : nullptr;
  }

  [[nodiscard]] std::string text(const toml::node& value) const {
    const std::string result = value.value_exact<std::string>().value_or("");
    if (result.empty()) refuse(value.source(), "expected some text in quotes");
    return result;
  }

  [[nodiscard]] std::vector<std::string> texts(const toml::node& value) const {
    if (!value.is_array()) return {text(value)};
    std::vector<std::string> result;
    for (const toml::node& item : *value.as_array()) result.push_back(text(item));
    return result;
  }

  [[nodiscard]] Rule::Action action(const toml::node& value) const {
    const auto found = std::ranges::find(kActions, text(value));
    if (found == kActions.end())
      refuse(value.source(), "the action is skip, helper, handler or own");
    return static_cast<Rule::Action>(found - kActions.begin());
  }

  std::string_view origin_;
};

}  // namespace

bool Rule::matches(const Subject& subject) const {
  const auto allows = [](const Globs& globs, std::string_view text) {
    return globs.empty() || globs.match(text);
  };
  return allows(formats, subject.format) && allows(modules, subject.module) &&
         allows(functions, subject.function) && allows(files, subject.file);
}

Rules Rules::built_in() {
  static const Rules rules = parse(embedded::built_in_rules(), "built-in rules");
  return rules;
}

Rules Rules::parse(std::string_view toml, std::string_view origin) {
  const RuleReader reader(origin);
  Rules rules;
  try {
    for (const toml::table document = toml::parse(toml); const auto& [key, value] : document) {
      if (key != "rule" || !value.is_array_of_tables())
        reader.refuse(key.source(), "expected [[rule]]");
      for (const toml::node& table : *value.as_array()) {
        rules.rules_.push_back(std::make_shared<const Rule>(reader.read(*table.as_table())));
      }
    }
  } catch (const toml::parse_error& error) {
    reader.refuse(error.source(), error.description());
  }
  return rules;
}

const Rule* Rules::first_match(const Subject& subject) const {
  const auto found =
      std::ranges::find_if(rules_, [&](auto& rule) { return rule->matches(subject); });
  return found == rules_.end() ? nullptr : found->get();
}

}  // namespace crashfold
