#include "capture/unwind.h"

#include <sys/wait.h>

#include <algorithm>
#include <set>

#include "capture/command.h"
#include "capture/companions.h"
#include "proto/error.h"
#include "proto/json_fields.h"

namespace crashfold::capture {

namespace {

Crash ask_unwinder(const Unwinding& question, int input, const std::string& subject) {
  auto [status, text] = output_of({unwinder_program(), to_json(question)}, input);
  if (WIFSIGNALED(status)) {
    text = WTERMSIG(status) == SIGALRM ? "unwinding it took too long"
                                       : "the unwinder died of " + signal_name(WTERMSIG(status));
  }
  if (status != 0) fail("{}{}", subject, text);
  return from_json<Crash>(text);
}

}  // namespace

Crash unwind_process(pid_t pid, const std::optional<SymbolPaths>& values) {
  return ask_unwinder({pid, values.has_value(), values.value_or(SymbolPaths())}, -1,
                      fmt::format("process {}: ", pid));
}

Crash unwind_dump(int file, const Unwinding& question) { return ask_unwinder(question, file, ""); }

void add_values(Crash& crash, const Crash& live) {
  auto next = live.frames.begin();
  for (Frame& frame : crash.frames) {
    const auto same = std::find_if(next, live.frames.end(), [&](const Frame& other) {
      return frame.address && other.address == frame.address;
    });
    if (same == live.frames.end()) continue;
    frame.variables = same->variables;
    frame.inlined = same->inlined;
    next = same + 1;
  }
}

SharedFiles open_binaries(pid_t pid, const Crash& crash) {
  std::set<std::string> names{"exe"};
  for_each_frame(crash, [&](const Frame& frame) { names.insert("root" + frame.module); });
  SharedFiles files;
  for (const std::string& name : names) {
    try {
      files.push_back(
          std::make_shared<Descriptor>(open_regular(fmt::format("/proc/{}/{}", pid, name))));
    } catch (const Error&) {
      continue;  // The symbolizer looks elsewhere, and says if it finds nothing.
    }
  }
  return files;
}

Stack first_stack(const Crash& crash) {
  return {"thread " + crash.thread, crash.frames, StackRole::thread};
}

void add_other_threads(Crash& crash, Crash live) {
  std::vector<Stack>& stacks = live.other_stacks;
  stacks.insert(stacks.begin(), first_stack(live));
  // The thread that reported is the one whose stack holds most of the report's.
  const auto shared_frames = [&](const Stack& stack) {
    return std::ranges::count_if(crash.frames, [&](const Frame& frame) {
      return frame.address &&
             std::ranges::find(stack.frames, frame.address, &Frame::address) != stack.frames.end();
    });
  };
  stacks.erase(std::ranges::max_element(stacks, {}, shared_frames));
  std::ranges::move(stacks, back_inserter(crash.other_stacks));
}

}  // namespace crashfold::capture

namespace crashfold {
CRASHFOLD_JSON(capture::Unwinding);
}
