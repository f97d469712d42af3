#include "ingest/pipeline.h"

#include <utility>

#include "ingest/dumps.h"
#include "proto/error.h"
#include "proto/text.h"
#include "unwind/dump.h"

namespace crashfold {
namespace {

constexpr std::chrono::seconds kMaxBatchAge{1};
constexpr std::chrono::milliseconds kPause{50};
constexpr std::uint64_t kPausesOfLiveLog = 10;
constexpr size_t kMaxCrashWarnings = 50;
constexpr size_t kMaxNamedEmptyInputs = 3;

/// Throws what the work threw.
void await(std::future<void>& work) {
  if (work.valid()) work.get();
}

}  // namespace

Pipeline::Pipeline(const InputRequest& request, const Settings& settings, const ReadingSinks& sinks)
    : request_(request),
      labels_(settings.labels),
      symbols_(settings.symbols),
      values_(settings.values),
      sinks_(sinks),
      batcher_(request.keep),
      cache_(settings.symbols) {
  for (const std::string& name : request.names) {
    if (request.stores) emptied_.insert((Path(name) / "").parent_path());
  }
}

bool Pipeline::wants(const std::string& path) const {
  return !is_spool_litter(file_name(path)) || std::ranges::count(request_.names, path) > 0;
}

void Pipeline::read(const std::string& path) {
  if (const auto entry = SpoolEntry::from_name(file_name(path))) {
    return read_entry(Path(path).parent_path(), *entry);
  }
  std::optional<Input> input;
  try {
    input.emplace(path);
  } catch (const Error& error) {
    return add_failure(error.what());
  }
  const std::uint64_t crashes_before = progress_.crashes;
  const std::uint64_t failures_before = summary_.failures;
  std::uint64_t counted = 0;
  const auto count_bytes = [&] {
    advance(input->bytes_read() - std::exchange(counted, input->bytes_read()));
  };
  for_each_log(
      *input, [&](Log& log) { read_log(log, count_bytes); },
      std::bind_front(&Pipeline::add_failure, this));
  if (summary_.failures > failures_before) return;
  ++summary_.inputs;
  if (progress_.crashes == crashes_before && !sinks_.job_log &&
      ++summary_.inputs_without_trace <= kMaxNamedEmptyInputs) {
    sinks_.warning(fmt::format("{}: no trace found", input_name(path)));
  }
}

void Pipeline::read_log(Log& log, const std::function<void()>& count_bytes) {
  const std::unique_ptr<Decoder> decoder = decoder_for(log.source, log.file, log.modified);
  if (unwind::begins_dump(log.first_bytes())) {
    try {
      return decoder->add(read_dump(log, symbols_, values_, count_bytes));
    } catch (const Error& error) {
      return add_failure(fmt::format("{}: {}", input_name(log.source), error.what()));
    }
  }
  decoder->on_text([this](Parser& parser) {
    if (sinks_.job_log) parser.read_as_one_job();
    if (values_) parser.keep_values();
  });
  for (;; count_bytes()) {
    while (!sinks_.job_log && !log.wait(kPause)) {
      decoder->pause();
      give_batch();
      if (++pauses_ > kPausesOfLiveLog) sinks_.live();
    }
    const std::string_view block = log.read();
    if (block.empty()) break;
    decoder->feed(block);
  }
  ParseSummary summary = decoder->finish(log.is_cut());
  add_summary(log.source, summary);
  if (sinks_.job_log) sinks_.job_log(log.source, std::move(summary.remarks));
}

std::unique_ptr<Decoder> Pipeline::decoder_for(const std::string& name, const LogFile& file,
                                               std::optional<Time> modified) {
  Source source{name, labels_, request_.job, modified, file, request_.equal_logs};
  if (source.job.empty()) {
    source.job = job_named_by(name);
    source.file.names_job = !source.job.empty();
  }
  const auto add_crash = [this, name](Crash&& crash) {
    for (const std::string& warning : crash.warnings) warn_once(warning, name);
    count(1);
    batcher_.add(std::move(crash));
  };
  const auto add_bundle = [this](Submit&& crashes) {
    count(crashes.occurrences.size());
    batcher_.add(std::move(crashes));
  };
  const auto fail = [this, name](const std::string& why) {
    add_failure(fmt::format("{}: {}", input_name(name), why));
  };
  return std::make_unique<Decoder>(std::move(source), Decoder::Sinks{add_crash, add_bundle, fail});
}

void Pipeline::read_entry(const Path& folder, const SpoolEntry& entry) {
  const bool empties = emptied_.contains(folder);
  Drain& drain = drains_
                     .try_emplace(folder, Spool(folder), sinks_.warning,
                                  empties ? Drain::Damaged::set_aside : Drain::Damaged::held_back)
                     .first->second;
  std::optional<Spooled> spooled = drain.read(entry);
  if (!spooled) return;
  const Source source{
      .name = empties ? folder : folder / entry.name(), .labels = labels_, .job = request_.job};
  for (Occurrence& crash : spooled->crashes.occurrences) source.complete(crash);
  for (Sample& sample : spooled->crashes.stacks) source.complete(sample.received.event);
  count(spooled->crashes.occurrences.size());
  batcher_.add(std::move(spooled->crashes));
  if (empties) taken_.emplace_back(&drain, entry);
  ++summary_.inputs;
  advance(spooled->bytes);
}

void Pipeline::count(size_t crashes) {
  if (batcher_.empty()) batch_start_ = Clock::now();
  progress_.crashes += crashes;
}

void Pipeline::add_summary(std::string_view source, const ParseSummary& parsed) {
  const auto warn = [&](const std::string& text) {
    warn_once(fmt::format("{}: {}", input_name(source), text));
  };
  for (const std::string& warning : parsed.warnings) warn(warning);
  summary_.signals_without_trace += parsed.signals_without_trace;
}

void Pipeline::add_failure(const std::string& message) {
  ++summary_.failures;
  sinks_.warning(message);
}

void Pipeline::advance(std::uint64_t bytes) {
  if (batcher_.full() || (!batcher_.empty() && Clock::now() - batch_start_ > kMaxBatchAge)) {
    // A spool's entries are removed after their commit.
    taken_.empty() ? pass_batch_on() : give_batch();
  }
  progress_.bytes += bytes;
  sinks_.progress(progress_);
}

void Pipeline::symbolize(Batch& batch) {
  cache_.symbolize(batch);
  for (const Sample& sample : batch.submit.stacks) {
    for (const std::string& warning : sample.symbolized.warnings) warn_once(warning);
  }
}

void Pipeline::pass_batch_on() {
  await(symbolizing_);
  symbolizing_ = std::async(std::launch::async, [this, batch = batcher_.take()]() mutable {
    symbolize(batch);
    await(giving_);
    giving_ = std::async(std::launch::async,
                         [this, own = std::move(batch)]() mutable { sinks_.batch(own); });
  });
}

void Pipeline::give_batch() {
  await(symbolizing_);
  Batch batch = batcher_.take();
  if (!batch.keys.empty()) symbolize(batch);
  await(giving_);
  if (!batch.keys.empty()) sinks_.batch(batch);
  for (const auto& [drain, entry] : std::exchange(taken_, {})) drain->remove(entry);
}

ReadingSummary Pipeline::finish() {
  give_batch();
  for (auto& [folder, drain] : drains_) {
    summary_.failures += drain.failures();
    if (emptied_.contains(folder)) drain.sweep();
  }
  if (summary_.inputs_without_trace > kMaxNamedEmptyInputs) {
    sinks_.warning(fmt::format("no trace found in {} more of the {} inputs",
                               summary_.inputs_without_trace - kMaxNamedEmptyInputs,
                               summary_.inputs));
  }
  return summary_;
}

void Pipeline::warn_once(const std::string& warning, std::string_view source) {
  const std::scoped_lock lock(warning_mutex_);
  if (warned_.size() > kMaxCrashWarnings || !warned_.insert(warning).second) return;
  if (warned_.size() > kMaxCrashWarnings) {
    return sinks_.warning("further warnings are left out; --json has each crash's own");
  }
  sinks_.warning(source.empty() ? warning : fmt::format("{}: {}", input_name(source), warning));
}

}  // namespace crashfold
