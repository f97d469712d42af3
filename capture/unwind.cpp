#include "capture/unwind.h"

#include <sys/wait.h>

#include <algorithm>
#include <set>

#include "capture/command.h"
#include "capture/companions.h"
#include "proto/error.h"
#include "proto/json.h"

namespace crashfold::capture {

Crash unwind_process(pid_t pid) {
  auto [status, text] = output_of({unwinder_program(), std::to_string(pid)});
  if (WIFSIGNALED(status)) {
    text = WTERMSIG(status) == SIGALRM ? "unwinding it took too long"
                                       : "the unwinder died of " + signal_name(WTERMSIG(status));
  }
  if (status != 0) fail("process {}: {}", pid, text);
  return from_json<Crash>(text);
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
      return std::ranges::find(stack.frames, frame.address, &Frame::address) != stack.frames.end();
    });
  };
  stacks.erase(std::ranges::max_element(stacks, {}, shared_frames));
  std::ranges::move(stacks, back_inserter(crash.other_stacks));
}

}  // namespace crashfold::capture
