#include "settings/user_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "os/file.h"
#include "proto/toml_reader.h"

namespace crashfold {
namespace {

/// A name may be a folder or a module in a path, or start the names of Java's, Go's or Rust's.
std::string in_app_rules(const std::vector<std::string>& names) {
  std::vector<std::string> files;
  std::vector<std::string> functions;
  for (const std::string& name : names) {
    for (const char* shape : {"{}/*", "*/{}/*", "{}.py", "*/{}.py"})
      files.push_back(toml_string(fmt::format(fmt::runtime(shape), name)));
    for (const char* shape : {"{}.*", "{}/*", "{}::*", "<{}::*"})
      functions.push_back(toml_string(fmt::format(fmt::runtime(shape), name)));
  }
  constexpr std::string_view kRule = "\n[[rule]]\nname = 'in-app'\naction = 'app'\n{} = [{}]\n";
  return fmt::format(kRule, "file", fmt::join(files, ", ")) +
         fmt::format(kRule, "function", fmt::join(functions, ", "));
}

}  // namespace

RuleTexts current_rule_texts(const Settings& settings) {
  constexpr size_t kMostBytes = 1 << 20;
  RuleTexts texts = settings.rules.empty()
                        ? current_rule_texts()
                        : current_rule_texts(read_file(settings.rules, kMostBytes),
                                             std::filesystem::absolute(settings.rules));
  if (settings.in_app.empty()) return texts;
  texts.user += in_app_rules(settings.in_app);
  if (texts.user_origin.empty()) texts.user_origin = "the in-app setting";
  return texts;
}

}  // namespace crashfold
