#include "cli/command.h"
#include "cli/console.h"
#include "cli/group_options.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "report/group.h"
#include "report/job.h"
#include "report/queries.h"

namespace crashfold::cli {
namespace {

struct Options : ViewOptions {
  std::vector<std::string> groups;
  std::string by;
  std::string job;

  void declare(Flags& flags) {
    flags.positional("GROUP", groups, "A group's id, or enough of its start");
    flags.option("--job", "ID", job,
                 "In place of a group: a job's verdict, and its crashes in order");
    flags.option("--by", "WHAT", by,
                 "Count its crashes by host, rank, release, job, project, variant, day or tag:KEY");
    ViewOptions::declare(flags);
    flags.settings(settings, {Topic::store, Topic::paths});
  }
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  if (options.groups.size() != (options.job.empty() ? 1 : 0))
    fail("name a group or a job: crashfold show GROUP, or crashfold show --job ID");
  Client client = open_for_queries(options.settings, warn);
  if (!options.job.empty()) {
    const JobVerdict verdict = client.ask(ExplainJob{.job = options.job});
    print(options.json ? to_json(verdict) + '\n'
                       : report::verdict_text(verdict, output_style()) + '\n' +
                             report::timeline_text(verdict, output_style()));
    return kDone;
  }
  if (!options.by.empty()) {
    const Breakdown breakdown = client.ask(BreakDown{.group = options.groups[0], .by = options.by});
    print(options.json ? to_json(breakdown) + '\n'
                       : report::breakdown_text(breakdown, output_style()));
    return kDone;
  }
  const GroupDetail group = fetch_group(client, options.groups[0], options.settings);
  print(options.json ? to_json(group) + '\n'
                     : report::group_text(group, options.frames(), output_style()));
  return kDone;
}

}  // namespace

const Command kShow{"show", "Show one bug: its stack, source, counts, hosts and variants", R"(
  crashfold show 9f2c41d07be3
  crashfold show --job 8812
  crashfold show 9f2c --all-frames
  crashfold show 9f2c --by host    # one bad node, or all of them?
  crashfold show 9f2c --map /builds/mesh=$HOME/mesh    # where the sources are now
)",
                    run};

}  // namespace crashfold::cli
