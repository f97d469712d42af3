#include <fmt/core.h>

#include "cli/command.h"
#include "cli/console.h"
#include "report/summary.h"
#include "service/client.h"

namespace crashfold::cli {
namespace {

struct Options {
  std::uint32_t limit = 50;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.option("-n,--limit", "N", limit, "List at most N groups, or all for 0 (default: 50)");
    flags.flag("--json", json, "Print one JSON object for each group");
    flags.settings(settings, {Topic::store});
  }
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  const GroupList list =
      Client(options.settings, store::Access::read, warn).ask(ListGroups{.limit = options.limit});
  if (!options.json) {
    print(report::list_text(list, now(), output_style()));
    return kDone;
  }
  std::string lines;
  for (const Group& group : list.groups) lines += to_json(group) + '\n';
  print(lines);
  if (list.group_count > std::ssize(list.groups)) {
    warn(fmt::format("these are {} of {} groups; --limit 0 lists all", list.groups.size(),
                     list.group_count));
  }
  return kDone;
}

}  // namespace

const Command kList{"list", "List the stored bugs, commonest first", R"(
  crashfold list
  crashfold list --limit 0 --json | jq -r '[.count, .signature] | @tsv'
)",
                    run};

}  // namespace crashfold::cli
