#include <fmt/format.h>

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "proto/text.h"
#include "report/facts.h"
#include "report/group_tables.h"
#include "report/summary.h"
#include "service/exporter.h"
#include "settings/durations.h"

namespace crashfold::cli {
namespace {

struct Options {
  ListGroups request{.limit = 50, .sort = ""};
  std::string since;
  std::string format = "table";
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    Filter& filter = request.filter;
    flags.option("--since", "WHEN", since, "Only crashes since 30m, 24h, 7d or 2w ago, or a date");
    flags.option("--status", "STATUS", filter.statuses,
                 "Only groups that are open, resolved, ignored or regressed");
    flags.option("--project", "NAME", filter.projects, "Only crashes of this project");
    flags.option("--release", "NAME", filter.releases, "Only crashes of this release");
    flags.option("--new-in", "RELEASE", filter.new_in,
                 "Only this release's groups that no earlier release has");
    flags.option("--host", "NAME", filter.hosts, "Only crashes on this host");
    flags.option("--job", "ID", filter.jobs, "Only crashes of this job");
    flags.option("--step", "ID", filter.steps, "Only crashes of this step of a job");
    flags.option("--user", "NAME", filter.users, "Only this user's crashes");
    flags.option("--program", "NAME", filter.programs, "Only crashes of this program");
    flags.option("--test", "TEXT", filter.tests, "Only crashes in a test with TEXT in its name");
    flags.option("--build", "ID", filter.builds,
                 "Only crashes with a frame in the module that has this build id");
    flags.option("--tag", "KEY[=VALUE]", filter.tags, "Only crashes with this tag");
    flags.option("--signal", "SIGNAL", filter.signals, "Only crashes by this signal");
    flags.option("--module", "NAME", filter.modules, "Only crashes with a frame in this module");
    flags.option("--frame", "TEXT", filter.frames,
                 "Only crashes with TEXT in a frame's function, file or module");
    flags.option("--word", "TEXT", filter.words,
                 "Only crashes with TEXT in a frame, message, FILE:LINE or id");
    flags.choice("--sort", {"count", "recent", "growth", "first"}, request.sort,
                 "What comes first (default: count, or first with --job)");
    flags.option("-n,--limit", "N", request.limit,
                 "List at most N groups, or all for 0 (default: 50)");
    flags.choice("-f,--format", {"table", "csv", "markdown", "json"}, format,
                 "The default is table. csv and markdown are scrubbed");
    flags.flag("--json", json, "Print one JSON object for each group");
    flags.settings(settings, {Topic::store, Topic::reports});
  }
};

std::string json_lines(const GroupList& list) {
  std::string lines;
  for (const Group& group : list.groups) lines += to_json(group) + '\n';
  return lines;
}

int run(Flags& flags) {
  auto options = flags.parse<Options>();
  Filter& filter = options.request.filter;
  if (options.request.sort.empty()) options.request.sort = filter.jobs.empty() ? "count" : "first";
  if (!options.since.empty()) filter.since = parse_when("--since", options.since);
  const GroupList list = open_for_queries(options.settings, warn).ask(options.request);
  if (list.undecided > 0) {
    warn(fmt::format("--host leaves out thinned crashes, which no longer name theirs: up to {}",
                     report::number(list.undecided)));
  }
  const std::string format = options.json ? "json" : options.format;
  if (format == "table" || format == "markdown") {
    print(format == "table"
              ? report::list_text(list, now(), output_style(), filter)
              : report::list_digest(Exporter(options.settings).scrubbed(list), filter));
    return kDone;
  }
  print(format == "csv" ? report::list_csv(Exporter(options.settings).scrubbed(list))
                        : json_lines(list));
  if (list.group_count > std::ssize(list.groups)) {
    warn(fmt::format("these are {} of {} groups; --limit 0 lists all", list.groups.size(),
                     list.group_count));
  }
  return kDone;
}

}  // namespace

const Command kList{"list", "List the stored bugs, commonest first", R"(
  crashfold list
  crashfold list --since 7d --status open --sort growth
  crashfold list --host node07 --signal SIGBUS
  crashfold list --frame Grid::refine --tag queue=gpu
  crashfold list --new-in 2.4.1
  crashfold list --since 7d --format markdown > digest.md
  crashfold list --limit 0 --json | jq -r '[.count, .signature] | @tsv'

Counts are of the crashes that pass every filter, from the full hour before --since.
)",
                    run};

}  // namespace crashfold::cli
