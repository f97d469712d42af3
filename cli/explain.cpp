#include <algorithm>
#include <unordered_set>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "proto/text.h"
#include "report/explanation.h"
#include "service/signer.h"
#include "settings/user_rules.h"
#include "signature/signature.h"

namespace crashfold::cli {
namespace {

struct Options : InputOptions {
  bool lists_rules = false;

  void declare(Flags& flags) {
    flags.positional("GROUP|INPUT", names,
                     "A group's id, or files with crashes (default: standard input)");
    flags.flag("--json", json, "Print one JSON object for each distinct stack");
    lists_rules = flags.take_bare("--rules");
    flags.settings(settings, {Topic::store, Topic::symbols});
  }

  /// A file beats a group of the same name.
  [[nodiscard]] bool names_group() const {
    std::error_code unreachable;
    return names.size() == 1 && std::ranges::all_of(names[0], is_hex) &&
           !std::filesystem::exists(names[0], unreachable);
  }
};

std::string rules_text(const RulesInForce& rules) {
  std::string text;
  const auto add = [&](std::string_view title, std::string_view toml) {
    if (toml.empty()) return;
    text += fmt::format("{}# ── {}\n\n{}", text.empty() ? "" : "\n", title, toml);
  };
  add("Yours, from " + rules.user_origin, rules.user);
  add("Learnt from crashes", rules.learnt);
  add("Built in", rules.built_in);
  return report::printable(text);
}

std::string text_of(const Explanation& explanation, const Options& options) {
  return options.json ? to_json(explanation) + '\n'
                      : report::explanation_text(explanation, output_style());
}

Explanation explain_group(const GroupDetail& group, const RulesInForce& rules) {
  Signer signer({rules.built_in, rules.user, rules.user_origin, rules.learnt});
  Explanation explanation{sign(group.sample, signer.rules()), group.sample.frames};
  if (explanation.group != group.id) {
    explanation.notes.push_back(
        fmt::format("A merge or split filed this stack under group {}.", group.id));
  }
  return explanation;
}

/// With the user's file as it is now, so that a rule can be tried before a regroup adopts it.
int explain_inputs(const Options& options, const std::string& learnt) {
  RuleTexts texts = current_rule_texts(options.settings);
  texts.learnt = learnt;
  Signer signer(std::move(texts));
  signer.rules();  // Refuses a bad one before any input is read.
  std::unordered_set<std::string> shown;
  return for_each_batch(options, [&](const Batch& batch) {
    std::vector<Signature> signatures = signer.sign_all(batch.submit.stacks);
    for (size_t i = 0; i < signatures.size(); ++i) {
      const std::string text =
          text_of({std::move(signatures[i]), batch.submit.stacks[i].symbolized.frames}, options);
      if (shown.insert(text).second) print(shown.size() == 1 || options.json ? text : '\n' + text);
    }
  });
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  if (options.lists_rules && !options.names.empty())
    fail("name a file after --rules, or leave out the input to print the rules in force");
  Client client = open_for_queries(options.settings, warn);
  const RulesInForce rules = client.ask(ShowRules{});
  if (options.lists_rules) {
    print(options.json ? to_json(rules) + '\n' : rules_text(rules));
  } else if (options.names_group()) {
    print(text_of(explain_group(client.ask(ShowGroup{.group = options.names[0]}), rules), options));
  } else {
    return explain_inputs(options, rules.learnt);
  }
  return kDone;
}

}  // namespace

const Command kExplain{"explain", "Show why a crash has its signature, frame by frame", R"(
  crashfold explain 9f2c41d07be3
  crashfold explain --rules draft.toml job.log    # try your rules
  crashfold explain --rules                       # print those in force
)",
                       run};

}  // namespace crashfold::cli
