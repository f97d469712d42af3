// The commands that differ only in their arguments and in the action that they ask for.

#include "report/triage.h"

#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/delivery.h"
#include "proto/error.h"

namespace crashfold::cli {
namespace {

constexpr const char* kGroupHelp = "A group's id, or enough of its start";

template <Action action>
struct Options {
  Triage request{.action = action, .who = user_name(getuid())};
  std::string group;
  std::vector<std::string> words;
  bool undo = false;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    if (action == Action::note || action == Action::link || action == Action::split) {
      flags.positional("GROUP", group, kGroupHelp);
    } else {
      flags.positional("GROUP", request.groups,
                       action == Action::merge ? "The group that stays, then those that join it"
                                               : "Groups' ids, or enough of their starts");
    }
    if (action == Action::note) flags.positional("TEXT", words, "What to say");
    if (action == Action::link)
      flags.positional("URL", request.text, "The bug's page, or '' for none");
    if (action == Action::resolve)
      flags.option("--in", "RELEASE", request.text, "The first release with the fix");
    if (action == Action::merge) flags.flag("--undo", undo, "Take a merged group out again");
    if (action == Action::split) {
      flags.positional("VARIANT", request.variants, "Variants' ids, as `show` lists them");
      flags.flag("--undo", undo, "Put a group that was split off back");
    }
    flags.flag("--json", json, "Print one JSON object for each group that changed");
    flags.settings(settings, {Topic::store});
  }
};

template <Action action>
int run(Flags& flags) {
  auto options = flags.parse<Options<action>>();
  Triage& request = options.request;
  if (!options.group.empty()) request.groups = {options.group};
  for (const std::string& word : options.words)
    request.text += (request.text.empty() ? "" : " ") + word;
  if (options.undo && !request.variants.empty()) fail("--undo takes one group, and no variant");
  if (options.undo) request.action = action == Action::merge ? Action::unmerge : Action::unsplit;
  // As a reader: crashes that wait in the spool come first, and no database is created in vain.
  const Triaged result = open_for_queries(options.settings, warn).ask(request);
  if (!options.json) {
    print(report::triaged_text(request, result, output_style()));
    return kDone;
  }
  for (const Group& group : result.groups) print(to_json(group) + '\n');
  return kDone;
}

}  // namespace

const Command kResolve{"resolve", "Mark bugs as fixed, so that a later crash is a regression", R"(
  crashfold resolve 9f2c41d07be3 --in 2.4.2    # older releases may go on crashing
  crashfold resolve 9f2c 03b7                  # any crash from now on regresses
)",
                       run<Action::resolve>};

const Command kIgnore{"ignore", "Go on counting bugs, but never fail or regress on them", R"(
  crashfold ignore 9f2c41d07be3
)",
                      run<Action::ignore>};

const Command kReopen{"reopen", "Mark bugs as open again", R"(
  crashfold reopen 9f2c41d07be3
)",
                      run<Action::reopen>};

const Command kNote{"note", "Add a note to a bug's history", R"(
  crashfold note 9f2c41d07be3 "Only with more than 64 ranks"
)",
                    run<Action::note>};

const Command kLink{"link", "Set the page of a bug in your tracker", R"(
  crashfold link 9f2c41d07be3 https://bugs.example.org/1234
)",
                    run<Action::link>};

const Command kMerge{"merge", "Make several groups one bug", R"(
  crashfold merge 9f2c41d07be3 03b7e2a91c44    # 03b7… joins 9f2c…
  crashfold merge --undo 03b7e2a91c44
)",
                     run<Action::merge>};

const Command kSplit{"split", "Make variants of a group a bug of their own", R"(
  crashfold split 9f2c41d07be3 5a1be0c4
  crashfold split --undo 71d0c2aa90f3
)",
                     run<Action::split>};

}  // namespace crashfold::cli
