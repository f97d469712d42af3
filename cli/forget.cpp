#include <unistd.h>

#include <cstdio>

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "report/triage.h"
#include "settings/durations.h"

namespace crashfold::cli {
namespace {

/// The labels here are options of its own: $CRASHFOLD_RELEASE must not choose what is deleted.
struct Options {
  Forget request{.who = user_name(getuid())};
  std::vector<std::string> tags;
  std::string since;
  std::string until;
  bool yes = false;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.positional("GROUP", request.groups, "Only the crashes of these groups");
    flags.option("--project", "NAME", request.project, "Only those of this project");
    flags.option("--release", "NAME", request.release, "Only those of this release");
    flags.option("--tag", "KEY=VALUE", tags, "Only those with this tag");
    flags.option("--job", "ID", request.job, "Only those of this job");
    flags.option("--host", "NAME", request.host, "Only those on this host");
    flags.option("--since", "WHEN", since, "Only those since a date, or an age such as 2h");
    flags.option("--until", "WHEN", until, "Only those before a date or an age");
    flags.flag("-n,--dry-run", request.dry_run, "Only count them");
    flags.flag("-y,--yes", yes, "Don't ask for confirmation");
    flags.flag("--json", json, "Print the counts as one JSON object");
    flags.settings(settings, {Topic::store});
  }
};

Forget request_of(const Options& options) {
  Forget request = options.request;
  for (const std::string& tag : options.tags) {
    const size_t equals = tag.find('=');
    if (equals == std::string::npos) fail("--tag: expected KEY=VALUE, not \"{}\"", tag);
    request.tags[tag.substr(0, equals)] = tag.substr(equals + 1);
  }
  if (!options.since.empty()) request.since = parse_when("--since", options.since);
  if (!options.until.empty()) request.until = parse_when("--until", options.until);
  return request;
}

void confirm(const Forgotten& doomed) {
  const std::string what = report::forgotten_text(doomed);
  if (isatty(STDIN_FILENO) == 0) fail("this would forget {}, for good. Add --yes to do it", what);
  fmt::print(stderr, "Forget {}, for good? [y/N] ", what);
  if (std::tolower(std::getchar()) != 'y') fail("nothing was forgotten");
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  const Forget request = request_of(options);
  Client client = open_for_queries(options.settings, warn);
  if (!options.yes && !request.dry_run) {
    Forget trial = request;
    trial.dry_run = true;
    if (const Forgotten doomed = client.ask(trial); doomed.crashes > 0) confirm(doomed);
  }
  const Forgotten result = client.ask(request);
  if (options.json) {
    print(to_json(result) + '\n');
  } else if (result.crashes == 0) {
    print("No stored crash matches, so nothing was forgotten.\n");
  } else {
    print(fmt::format("{} {}.\n", request.dry_run ? "Would forget" : "Forgot",
                      report::forgotten_text(result)));
  }
  if (result.undecided > 0) {
    warn(fmt::format(
        "{} thinned crashes stay: they no longer have the host or exact time to tell by.\n"
        "  Choose them by group, by labels or by whole hours",
        result.undecided));
  }
  return kDone;
}

}  // namespace

const Command kForget{"forget", "Delete crashes for good: a mistaken ingest, or a stored secret",
                      R"(
  crashfold forget 9f2c41d07be3
  crashfold forget --release 2.4.l --dry-run
  crashfold forget --job 8812 --since 2h --yes

A crash must meet every condition. Its log can be ingested again afterwards.
)",
                      run};

}  // namespace crashfold::cli
