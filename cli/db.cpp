#include <algorithm>
#include <thread>

#include "cli/command.h"
#include "cli/console.h"
#include "os/stop_request.h"
#include "proto/error.h"
#include "proto/json.h"
#include "report/facts.h"
#include "store/upkeep/upkeep.h"

namespace crashfold::cli {
namespace {

using report::counted;
using report::size_text;

struct Options {
  std::string action;
  std::vector<std::string> operands;
  bool dry_run = false;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.positional("ACTION", action, "backup, check, prune or copy");
    flags.positional("FILE", operands, "With backup: the new file. With copy: a postgresql:// URL");
    flags.flag("-n,--dry-run", dry_run, "With prune: only count what it would thin");
    flags.flag("--json", json, "Print the result as one JSON object");
    flags.settings(settings, {Topic::store, Topic::retention});
  }
};

std::string census_text(const Census& census) {
  return fmt::format("{} in {}", counted(census.crashes, "crash", "crashes"),
                     counted(census.groups, "group", "groups"));
}

int backup(const Options& options) {
  const StopRequest stop;
  const Copied copy =
      store::back_up(options.settings.db, options.operands[0], [&] { return !stop.is_made(); });
  print(options.json ? to_json(copy) + '\n'
                     : fmt::format("Backed up {} to {} ({}).\n", census_text(copy),
                                   report::one_line(copy.to), size_text(copy.bytes)));
  return kDone;
}

int copy(const Options& options) {
  const Copied copy = store::Upkeep(options.settings.db).copy_to(options.operands[0]);
  print(options.json ? to_json(copy) + '\n'
                     : fmt::format("Copied {} to {} ({}).\n", census_text(copy),
                                   report::one_line(copy.to), size_text(copy.bytes)));
  return kDone;
}

int check(const Options& options) {
  const Checked checked = store::Upkeep(options.settings.db).check();
  if (options.json) {
    print(to_json(checked) + '\n');
  } else if (checked.ok) {
    print(fmt::format("The database is sound: {} ({}).\n", census_text(checked),
                      size_text(checked.bytes)));
  } else {
    print("The database is damaged:\n");
    for (const std::string& problem : checked.problems)
      print("  " + report::one_line(problem) + '\n');
    print("\nRestore it from a backup, and ingest the later logs again: no crash counts twice.\n");
  }
  return checked.ok ? kDone : kCheckFailed;
}

int prune(const Options& options) {
  constexpr std::int64_t kRowsPerStep = 100'000;
  const auto let_others_write = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return true;
  };
  const store::Limits limits{options.settings.max_age, options.settings.max_bytes};
  store::Upkeep upkeep(options.settings.db);
  const Pruned pruned = options.dry_run ? upkeep.foresee(limits)
                                        : upkeep.prune(limits, {kRowsPerStep, let_others_write});
  if (options.json) {
    print(to_json(pruned) + '\n');
  } else if (options.dry_run) {
    print(fmt::format("Would thin {}{} of {}. The database takes {}.\n",
                      limits.bytes > 0 && pruned.thinned > 0 ? "about " : "",
                      report::number(pruned.thinned), census_text(pruned),
                      size_text(pruned.bytes)));
  } else {
    print(fmt::format("Thinned {} of {}. The database went from {} to {}.\n",
                      report::number(pruned.thinned), census_text(pruned),
                      size_text(pruned.bytes_before), size_text(pruned.bytes)));
  }
  if (limits.bytes == 0 && limits.age.count() == 0)
    warn("nothing is thinned without --max-age or --max-size");
  if (!pruned.over_limit) return kDone;
  warn(
      "that is over --max-size, but nothing is left to thin.\n"
      "  Raise the limit, or delete groups that you don't need: crashfold forget GROUP");
  return kCheckFailed;
}

struct Action {
  std::string_view name;
  std::string_view operand;  ///< Its placeholder, if it takes one.
  int (*run)(const Options&);
};

constexpr Action kActions[] = {
    {"backup", "FILE", backup},
    {"check", "", check},
    {"prune", "", prune},
    {"copy", "URL", copy},
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  const Action* action = std::ranges::find(kActions, options.action, &Action::name);
  if (action == std::end(kActions)) {
    fail("\"{}\" is not an action. See: crashfold db --help", options.action);
  }
  const std::string usage = fmt::format("crashfold db {}{}{}", action->name,
                                        action->operand.empty() ? "" : " ", action->operand);
  if (options.operands.size() != (action->operand.empty() ? 0 : 1))
    fail("expected: {} [--db PATH]", usage);
  if (options.dry_run && action->run != prune) fail("--dry-run is only for prune");
  if (options.settings.use_daemon) {
    fail(
        "db works on a database itself, and the settings name a {}, which may keep running.\n"
        "  Name its database, as its user. For the system's daemon:\n"
        "  sudo -u crashfold {} --db /var/lib/crashfold/crashes.db",
        options.settings.use_hub ? "hub" : "daemon", usage);
  }
  return action->run(options);
}

}  // namespace

const Command kDb{"db", "Back up, check or prune the database, or copy it to PostgreSQL", R"(
  crashfold db backup /backups/crashes-$(date +%F).db
  crashfold db check                         # exits with 1 if it is damaged
  crashfold db prune --max-age 90d --dry-run
  crashfold db prune --max-size 2000
  crashfold db copy postgresql://crashfold@db.example.org/crashes

A daemon may keep running, but what it stores during a backup or copy isn't in that.
A thinned crash loses its host, pid and rank. It still counts, and never counts twice.
)",
                  run};

}  // namespace crashfold::cli
