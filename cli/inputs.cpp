#include "cli/inputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "report/facts.h"

namespace crashfold::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::string progress_text(const Progress& progress) {
  const auto megabytes = [](std::uint64_t bytes) {
    return report::number(static_cast<std::int64_t>(bytes / 1'000'000));
  };
  const std::string crashes =
      report::counted(static_cast<std::int64_t>(progress.crashes), "crash", "crashes");
  const std::uint64_t total = progress.total_bytes.value_or(0);
  if (total == 0 || total < progress.bytes) {
    return fmt::format("{} MB read, {}", megabytes(progress.bytes), crashes);
  }
  return fmt::format("{}% of {} MB read, {}", progress.bytes * 100 / total, megabytes(total),
                     crashes);
}

}  // namespace

void InputOptions::declare(Flags& flags) {
  flags.positional("INPUT", names, "Files, folders, or - for standard input (the default)");
  flags.flag("--json", json, "Print one JSON object for each crash");
}

ReadingSummary read_batches(const InputOptions& options, std::function<void(Batch&)> handle,
                            const std::function<void()>& live,
                            const decltype(ReadingSinks::job_log)& job_log) {
  if (options.names.empty() && isatty(STDIN_FILENO) != 0) {
    warn("reading standard input: paste a trace, then press Ctrl-D");
  }
  auto next_status = Clock::now() + 500ms;  // A quick job shows none.
  const auto show_progress = [&](const Progress& progress) {
    if (Clock::now() < next_status || (options.names.empty() && isatty(STDIN_FILENO) != 0)) return;
    show_status(progress_text(progress));
    next_status = Clock::now() + 100ms;
  };
  const auto read = options.follows ? follow_inputs : read_inputs;
  InputRequest request = options;
  if (options.json) request.keep = Batcher::Keep::particulars;
  const ReadingSummary summary = read(request, options.settings,
                                      {.batch = std::move(handle),
                                       .warning = warn,
                                       .progress = show_progress,
                                       .live = live,
                                       .job_log = job_log});
  clear_status();
  return summary;
}

int for_each_batch(const InputOptions& options, std::function<void(Batch&)> handle) {
  return read_batches(options, std::move(handle), [] {}).failures == 0 ? kDone : kFailed;
}

void print_crashes(const Batch& batch, const std::vector<Signature>& signatures,
                   const std::vector<Filing>& filings) {
  std::string lines;
  for (size_t i = 0; i < batch.submit.occurrences.size(); ++i) {
    AnsweredCrash line{{signatures.at(batch.submit.occurrences[i].stack),
                        filings.empty() ? std::nullopt : std::optional(filings.at(i))},
                       batch.crash(i)};
    if (line.filing && !line.filing->key.empty())
      line.crash.event.key = std::exchange(line.filing->key, {});
    lines += to_json(line);
    lines += '\n';
    print_if_long(lines);
  }
  print(lines);
}

}  // namespace crashfold::cli
