#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "capture/process.h"
#include "capture/unwind.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "ingest/caught.h"
#include "proto/error.h"
#include "proto/text.h"
#include "service/source.h"

namespace crashfold::cli {
namespace {

struct Options {
  std::vector<std::string> processes;
  bool json = false;
  bool all_frames = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.positional("PID", processes, "The processes, or their launcher. They run on afterwards");
    flags.flag("--json", json, "Print one JSON object for each process");
    flags.flag("--all-frames", all_frames, "Don't fold handler, runtime and recursive frames");
    flags.settings(settings, {Topic::store, Topic::symbols, Topic::labels});
  }
};

/// Empty unless `pid` has started ranks on this host.
std::vector<pid_t> ranks_of_launcher(pid_t pid) {
  const auto own = capture::event_of(pid).rank;
  std::vector<pid_t> ranks = capture::suspects_under(pid);
  std::erase(ranks, pid);
  const auto differs = [&](pid_t other) { return capture::event_of(other).rank != own; };
  return std::ranges::any_of(ranks, differs) ? ranks : std::vector<pid_t>();
}

/// A word may be a whole list, as `pgrep` and `pidof` print them.
std::set<pid_t> parse_pids(const std::vector<std::string>& words) {
  std::set<pid_t> pids;
  for (std::string list : words) {
    std::ranges::replace_if(list, [](char c) { return c == ',' || c == '\n'; }, ' ');
    for (const std::string_view word : split(list, ' ')) {
      if (word.empty()) continue;
      const pid_t pid = parse_number<pid_t>(word).value_or(0);
      if (pid <= 0) fail("\"{0}\" is not a pid. By name: crashfold capture $(pgrep -x {0})", word);
      const std::vector<pid_t> ranks = ranks_of_launcher(pid);
      ranks.empty() ? void(pids.insert(pid)) : pids.insert(ranks.begin(), ranks.end());
    }
  }
  if (pids.empty()) fail("name a process: crashfold capture PID");
  return pids;
}

void print_folds(const Caught& caught, const Options& options) {
  const std::vector<report::CaughtThread> threads = caught.threads();
  const std::vector<report::Fold> folds = report::fold_threads(threads);
  const auto frames = options.all_frames ? report::Frames::all : report::Frames::folded;
  std::string text = fmt::format(
      "{} with {}, at {}\n",
      report::counted(std::ssize(caught.batch.submit.occurrences), "process", "processes"),
      report::counted(std::ssize(threads), "thread", "threads"),
      report::counted(std::ssize(folds), "place", "places"));
  for (const report::Fold& fold : folds) {
    const SourceExcerpt source = find_source(fold.front()->detail, options.settings.symbols);
    text += '\n' + report::fold_text(fold, source, frames, output_style());
  }
  if (caught.trouble.empty() && caught.fate != Delivered::Fate::handed_over) {
    text += fmt::format("\nNext: crashfold show {}\n", report::short_id(folds[0][0]->detail.id));
  }
  print(text);
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  Batcher batcher(Batcher::Keep::particulars);
  int status = kDone;
  for (const pid_t pid : parse_pids(options.processes)) {
    try {
      Crash crash = capture::unwind_process(pid);
      Source{.labels = options.settings.labels}.complete(crash.event);
      batcher.add_files(capture::open_binaries(pid, crash));
      batcher.add(std::move(crash));
    } catch (const Error& error) {
      warn(error.what());
      status = kFailed;
    }
  }
  if (batcher.empty()) return status;
  StackCache cache(options.settings.symbols);
  Delivery delivery(options.settings, warn, must_spool(options.settings));
  const Caught caught = Caught::from(batcher.take(), cache, delivery);
  if (!caught.trouble.empty()) warn("not stored: " + caught.trouble);
  options.json ? print_crashes(caught.batch, caught.signatures, caught.filings)
               : print_folds(caught, options);
  return caught.trouble.empty() ? status : kFailed;
}

}  // namespace

const Command kCapture{"capture", "Show and store where live processes are, and let them run on",
                       R"(
  crashfold capture 4242
  crashfold capture $(pgrep -x app)
  crashfold capture --json 4242 | jq .other_stacks
)",
                       run};

}  // namespace crashfold::cli
