#include "service/reading.h"

#include <unordered_set>

#include "input/input.h"
#include "parser/parser.h"
#include "proto/error.h"
#include "proto/record.h"
#include "proto/text.h"
#include "service/pickup.h"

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

  /// `named` are the paths that were given: only a folder among them is emptied as a spool.
  ReadingSummary run(const InputList& inputs, const std::vector<std::string>& named) {
    for (const std::string& name : named) {
      if (sinks_.stores) pickup_.drain(name);
    }
    progress_.total_bytes = inputs.bytes;
    for (const std::string& problem : inputs.problems) report_failure(problem);
    for (const std::string& path : inputs.paths) {
      if (const auto entry = SpoolEntry::from_name(file_name(path))) {
        read_entry(Spool(Path(path).parent_path()), *entry);
      } else if (std::optional<Input> input = open(path)) {
        read(*input);
      }
    }
    give_batch();
    for (const std::string& warning : pickup_.sweep()) sinks_.warning(warning);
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
    Parser parser([&](Crash&& crash) { add(std::move(crash), input.path(), input.modified()); });
    const std::uint64_t earlier_failures = summary_.failures;
    for (bool is_start = true;;) {
      if (!input.wait(kPause)) {
        parser.flush();
        give_batch();
        continue;
      }
      const std::string_view block = next_block(input);
      if (block.empty()) break;
      if (std::exchange(is_start, false) && block.size() > 1 && begins_record(block)) {
        return read_records(input, block);
      }
      parser.feed(block);
      advance(block.size());
    }
    const ParseSummary parsed = parser.finish();
    if (summary_.failures == earlier_failures) summarize(input_name(input.path()), parsed);
  }

  void advance(size_t bytes) {
    if (batcher_.full() || Clock::now() - batch_start_ > kMaxBatchAge) give_batch();
    progress_.bytes += bytes;
    sinks_.progress(progress_);
  }

  /// Records that were renamed, joined or piped.
  void read_records(Input& input, std::string_view block) {
    for (std::string pending;; block = next_block(input)) {
      std::string_view rest = pending.append(block);
      try {
        for (std::optional<size_t> size; (size = record_size(rest)) && *size <= rest.size();) {
          add(decode_record(rest.substr(0, *size)).crash, input.path(), input.modified());
          rest.remove_prefix(*size);
        }
        if (block.empty() && !rest.empty()) fail("its last crash record is cut short");
      } catch (const Error& error) {
        return report_failure(fmt::format("{}: {}", input_name(input.path()), error.what()));
      }
      if (block.empty()) break;
      pending.erase(0, pending.size() - rest.size());
      advance(block.size());
    }
    ++summary_.inputs;
  }

  void read_entry(const Spool& spool, const SpoolEntry& entry) {
    std::optional<Pickup::Parcel> parcel;
    try {
      parcel = pickup_.open(spool, entry);
    } catch (const Error& error) {
      report_failure(error.what());
    }
    if (!parcel) return;
    for (Crash& crash : parcel->crashes) add(std::move(crash), parcel->source, std::nullopt);
    if (!parcel->symbolized.occurrences.empty()) give_symbolized(std::move(parcel->symbolized));
    pickup_.taken(spool, entry);
    ++summary_.inputs;
    advance(parcel->size);
  }

  void give_symbolized(Submit&& request) {
    give_batch();
    Batch batch{.submit = std::move(request)};
    for (Occurrence& occurrence : batch.submit.occurrences) {
      complete_event(occurrence, labels_, now());
      batch.particulars.push_back(particulars_of(batch.submit.stacks[occurrence.stack].symbolized));
      ++progress_.crashes;
    }
    sinks_.batch(batch);
  }

  void add(Crash&& crash, const std::string& source, std::optional<Time> modified) {
    if (crash.event.source.empty()) crash.event.source = source;
    complete_event(crash.event, labels_, modified ? *modified : now());
    for (const std::string& warning : crash.warnings) {
      if (is_first(warning)) sinks_.warning(fmt::format("{}: {}", input_name(source), warning));
    }
    if (batcher_.empty()) batch_start_ = Clock::now();
    batcher_.add(std::move(crash));
    ++progress_.crashes;
  }

  void give_batch() {
    if (!batcher_.empty()) give(batcher_.take());
    pickup_.remove_taken();
  }

  void give(const Batch& batch) {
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
  Pickup pickup_;
  std::unordered_set<std::string> warned_;
  Progress progress_;
  ReadingSummary summary_;
};

}  // namespace

ReadingSummary read_inputs(const std::vector<std::string>& names, const Settings& settings,
                           Batcher::Keep keep, const ReadingSinks& sinks) {
  return Reading(settings, keep, sinks).run(list_inputs(names), names);
}

ReadingSummary read_spool(const Spool& spool, const Settings& settings, const ReadingSinks& sinks) {
  InputList inputs{.bytes = std::nullopt};
  for (const SpoolEntry& entry : spool.list()) inputs.paths.push_back(spool.path(entry));
  if (inputs.paths.empty()) return {};
  return Reading(settings, Batcher::Keep::events, sinks).run(inputs, {spool.folder()});
}

void complete_event(Event& event, const Labels& labels, Time time) {
  if (!labels.project.empty()) event.project = labels.project;
  if (!labels.release.empty()) event.release = labels.release;
  for (const auto& [name, value] : labels.tags) event.tags[name] = value;
  if (!event.time) event.time = time;
}

}  // namespace crashfold
