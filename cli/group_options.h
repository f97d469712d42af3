#pragma once

#include "cli/console.h"
#include "cli/flags.h"
#include "report/stack.h"
#include "service/client.h"
#include "service/source.h"

namespace crashfold::cli {

/// The options of a command that reports on one group.
struct GroupOptions {
  std::string group;
  bool json = false;
  bool all_frames = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.positional("GROUP", group, "A group's id, or enough of its start");
    flags.flag("--json", json, "Print the group as one JSON object");
    flags.flag("--all-frames", all_frames, "Don't fold handler, runtime and recursive frames");
    flags.settings(settings, {Topic::store, Topic::paths});
  }

  [[nodiscard]] report::Frames frames() const {
    return all_frames ? report::Frames::all : report::Frames::folded;
  }

  /// With its source lines, from here if they are here, and else as a daemon gave them.
  [[nodiscard]] GroupDetail fetch() const {
    GroupDetail detail = Client(settings, store::Access::read, warn).ask(ShowGroup{.group = group});
    if (auto here = find_source(detail, settings.symbols); !here.lines.empty())
      detail.source = std::move(here);
    return detail;
  }
};

}  // namespace crashfold::cli
