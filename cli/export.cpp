#include "cli/command.h"
#include "cli/console.h"
#include "cli/group_options.h"
#include "report/group.h"

namespace crashfold::cli {
namespace {

struct Options : GroupOptions {
  std::string format = "markdown";

  void declare(Flags& flags) {
    flags.choice("-f,--format", {"markdown", "json"}, format, "The default is markdown");
    GroupOptions::declare(flags);
  }
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  const GroupDetail group = options.fetch();
  print(options.json || options.format == "json" ? to_json(group) + '\n'
                                                 : report::group_markdown(group, options.frames()));
  return kDone;
}

}  // namespace

const Command kExport{"export", "Write one bug as a report for a tracker", R"(
  crashfold export 9f2c41d07be3 > report.md
  crashfold export 9f2c --format json | jq .sample.frames
)",
                      run};

}  // namespace crashfold::cli
