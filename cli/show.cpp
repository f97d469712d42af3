#include "cli/command.h"
#include "cli/console.h"
#include "cli/group_options.h"
#include "report/group.h"

namespace crashfold::cli {
namespace {

int run(Flags& flags) {
  const auto options = flags.parse<GroupOptions>();
  const GroupDetail group = options.fetch();
  print(options.json ? to_json(group) + '\n'
                     : report::group_text(group, options.frames(), output_style()));
  return kDone;
}

}  // namespace

const Command kShow{"show", "Show one bug: its stack, source, counts, hosts and variants", R"(
  crashfold show 9f2c41d07be3
  crashfold show 9f2c --all-frames
  crashfold show 9f2c --map /builds/mesh=$HOME/mesh    # where the sources are now
)",
                    run};

}  // namespace crashfold::cli
