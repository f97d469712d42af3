#include "service/reading.h"

#include <unordered_set>

#include "input/input.h"
#include "parser/parser.h"
#include "proto/error.h"

namespace crashfold {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kMaxBatchAge{1};
constexpr std::chrono::seconds kPause{1};
constexpr size_t kBlockSize = 256 << 10;
constexpr size_t kMaxCrashWarnings = 50;
constexpr size_t kMaxNamedEmptyInputs = 3;

class Reading {
 public:
  Reading(const Settings& settings, Batcher::Keep keep, const ReadingSinks& sinks)
      : labels_(settings.labels), sinks_(sinks), batcher_(settings.symbols, keep) {}

  ReadingSummary run(const InputList& inputs) {
    progress_.total_bytes = inputs.bytes;
    for (const std::string& problem : inputs.problems) report_failure(problem);
    for (const std::string& path : inputs.paths) {
      if (std::optional<Input> input = open(path)) read(*input);
    }
    give_batch();
    if (inputs.paths.empty() && inputs.problems.empty()) sinks_.warning("no files to read");
    if (summary_.inputs_without_trace > kMaxNamedEmptyInputs) {
      sinks_.warning(fmt::format("no trace found in {} more of the {} inputs",
                                 summary_.inputs_without_trace - kMaxNamedEmptyInputs,
                                 summary_.inputs));
    }
    return summary_;
  }

 private:
  void report_failure(const std::string& message) {
    ++summary_.failures;
    sinks_.warning(message);
  }

  std::optional<Input> open(const std::string& path) {
    try {
      return Input(path);
    } catch (const Error& error) {
      report_failure(error.what());
      return std::nullopt;
    }
  }

  /// Empty at the end, and after a failure: what came before it still counts.
  std::string_view next_block(Input& input) {
    try {
      return input.read(buffer_);
    } catch (const Error& error) {
      report_failure(error.what());
      return {};
    }
  }

  void read(Input& input) {
    Parser parser([&](Crash&& crash) { add(std::move(crash), input); });
    const std::uint64_t earlier_failures = summary_.failures;
    while (true) {
      if (!input.wait(kPause)) {
        parser.flush();
        give_batch();
        continue;
      }
      const std::string_view block = next_block(input);
      if (block.empty()) break;
      parser.feed(block);
      if (batcher_.full() || Clock::now() - batch_start_ > kMaxBatchAge) give_batch();
      progress_.bytes += block.size();
      sinks_.progress(progress_);
    }
    const ParseSummary parsed = parser.finish();
    if (summary_.failures == earlier_failures) summarize(input_name(input.path()), parsed);
  }

  void add(Crash&& crash, const Input& input) {
    crash.event.source = input.path();
    complete_event(crash.event, labels_, input.modified() ? *input.modified() : now());
    for (const std::string& warning : crash.warnings) {
      if (is_first(warning)) sinks_.warning(fmt::format("{}: {}", input_name(input.path()), warning));
    }
    if (batcher_.empty()) batch_start_ = Clock::now();
    batcher_.add(std::move(crash));
    ++progress_.crashes;
  }

  void give_batch() {
    if (batcher_.empty()) return;
    const Batch batch = batcher_.take();
    for (const Sample& sample : batch.submit.stacks) {
      for (const std::string& warning : sample.symbolized.warnings) {
        if (is_first(warning)) sinks_.warning(warning);
      }
    }
    sinks_.batch(batch);
  }

  bool is_first(const std::string& warning) {
    if (warned_.size() > kMaxCrashWarnings || !warned_.insert(warning).second) return false;
    if (warned_.size() <= kMaxCrashWarnings) return true;
    sinks_.warning("further warnings are left out; --json has each crash's own");
    return false;
  }

  void summarize(std::string_view name, const ParseSummary& parsed) {
    ++summary_.inputs;
    for (const std::string& warning : parsed.warnings) {
      sinks_.warning(fmt::format("{}: {}", name, warning));
    }
    if (const auto count = parsed.signals_without_trace; count > 0) {
      sinks_.warning(fmt::format("{}: {} {} a signal but no trace, and can't be counted", name,
                                 count, count == 1 ? "process printed" : "processes printed"));
    }
    if (parsed.crashes == 0 && ++summary_.inputs_without_trace <= kMaxNamedEmptyInputs) {
      sinks_.warning(fmt::format("{}: no trace found", name));
    }
  }

  const Labels& labels_;
  const ReadingSinks& sinks_;
  Batcher batcher_;
  Clock::time_point batch_start_;
  std::vector<char> buffer_ = std::vector<char>(kBlockSize);
  std::unordered_set<std::string> warned_;
  Progress progress_;
  ReadingSummary summary_;
};

}  // namespace

ReadingSummary read_inputs(const std::vector<std::string>& names, const Settings& settings,
                           Batcher::Keep keep, const ReadingSinks& sinks) {
  return Reading(settings, keep, sinks).run(list_inputs(names));
}

void complete_event(Event& event, const Labels& labels, Time time) {
  if (!labels.project.empty()) event.project = labels.project;
  if (!labels.release.empty()) event.release = labels.release;
  for (const auto& [name, value] : labels.tags) event.tags[name] = value;
  if (!event.time) event.time = time;
}

}  // namespace crashfold
