#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/delivery.h"
#include "report/triage.h"
#include "settings/user_rules.h"

namespace crashfold::cli {
namespace {

struct Options {
  bool dry_run = false;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.flag("-n,--dry-run", dry_run, "Show what would split and merge, and change nothing");
    flags.flag("--json", json, "Print the moves, splits and merges as one JSON object");
    flags.settings(settings, {Topic::store});
  }
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  const RuleTexts texts = current_rule_texts(options.settings);
  const Regrouped result = open_for_queries(options.settings, warn)
                               .ask(Regroup{.rules = texts.user,
                                            .rules_origin = texts.user_origin,
                                            .dry_run = options.dry_run,
                                            .who = user_name(getuid())});
  print(options.json ? to_json(result) + '\n'
                     : report::regrouped_text(result, options.dry_run, output_style()));
  return kDone;
}

}  // namespace

const Command kRegroup{"regroup", "Adopt new grouping rules, and apply them to stored crashes", R"(
  crashfold regroup --dry-run
  crashfold regroup --rules team/rules.toml

Status, notes, links, merges, splits and old ids follow the crashes.
)",
                       run};

}  // namespace crashfold::cli
