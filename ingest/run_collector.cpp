#include "ingest/run_collector.h"

#include <unistd.h>

#include <algorithm>

#include "capture/process.h"
#include "ingest/inputs.h"
#include "proto/error.h"
#include "proto/record.h"

namespace crashfold {
namespace {

using Clock = RecordMatcher::Clock;

/// How long a crash waits for its other printing while the command runs on.
constexpr std::chrono::seconds kSettling{1};

/// A text names only what its printer knew; we know where it ran.
void complete_origin(Event& event, const Event& ours) {
  if (event.host.empty()) event.host = ours.host;
  if (event.job.empty()) event.job = ours.job;
  if (event.step.empty()) event.step = ours.step;
  if (event.user.empty()) event.user = ours.user;
  if (!event.rank) event.rank = ours.rank;
}

}  // namespace

RunCollector::RunCollector(const Settings& settings, const Spool& own,
                           std::optional<std::string> gate, Sink sink, const Warning& warning)
    : own_(own),
      sink_(std::move(sink)),
      gate_(std::move(gate)),
      cache_(settings.symbols),
      delivery_(settings, warning, must_spool(settings)),
      thread_([this] { work(); }) {}

RunCollector::~RunCollector() {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void RunCollector::add_binaries(const SharedFiles& binaries) {
  const std::lock_guard lock(mutex_);
  for (const auto& file : binaries) {
    if (binaries_.size() < kMaxPassedFiles) binaries_.emplace(identity_of(*file), file);
  }
}

void RunCollector::add_record(Crash&& crash) {
  const std::lock_guard lock(mutex_);
  admit(std::move(crash));
  changed_.notify_one();
}

void RunCollector::add_text(Crash&& crash) {
  const std::lock_guard lock(mutex_);
  matcher_.add_text(std::move(crash), Clock::now());
  changed_.notify_one();
}

void RunCollector::ignore_later_records() {
  const std::lock_guard lock(mutex_);
  admit_spooled();
  ignores_records_ = true;
}

bool RunCollector::has_crashed(pid_t pid) {
  const std::lock_guard lock(mutex_);
  admit_spooled();
  return crashed_.contains(pid);
}

void RunCollector::admit(Crash&& record) {
  if (!record.signal.empty()) crashed_.insert(record.event.pid.value_or(0));
  if (admitted_.insert(record.event.key).second)
    matcher_.add_record(std::move(record), Clock::now());
}

void RunCollector::admit_spooled() {
  try {
    for (const SpoolEntry& entry : own_.list()) {
      if (entry.kind != SpoolEntry::Kind::record || admitted_.contains(entry.key)) continue;
      if (ignores_records_) {
        own_.remove(entry);
        continue;
      }
      if (const auto file = own_.read(entry)) admit(decode_record(file->bytes).crash);
    }
  } catch (const Error&) {
    return;  // What is left goes to the shared spool, whose reader says what is wrong with it.
  }
}

void RunCollector::work() {
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || matcher_.earliest(); });
    last = ended_ ||
           changed_.wait_until(lock, *matcher_.earliest() + 2 * kSettling, [&] { return ended_; });
    if (last || matcher_.holds_text()) admit_spooled();
    std::vector<Crash> crashes = matcher_.take(last ? Clock::now() : Clock::now() - kSettling);
    SharedFiles binaries;
    for (const auto& [identity, file] : binaries_) binaries.push_back(file);
    if (!matcher_.earliest()) binaries_.clear();
    lock.unlock();
    if (!crashes.empty()) keep_all(std::move(crashes), binaries);
  }
}

void RunCollector::keep_all(std::vector<Crash> crashes, const SharedFiles& binaries) {
  const Event ours = capture::event_of(getpid());
  std::vector<SpoolEntry> entries;
  Batcher batcher(Batcher::Keep::particulars);
  for (Crash& crash : crashes) {
    complete_origin(crash.event, ours);
    Source().complete(crash.event);
    entries.push_back({crash.event.key});
    batcher.add(std::move(crash));
  }
  batcher.add_files(binaries);
  Batch batch = batcher.take();
  batch.submit.gate = gate_;
  // Symbols can take seconds, and a launcher kills the other ranks as soon as one has ended.
  const auto is_on_disk = [&](const SpoolEntry& entry) {
    return access(own_.path(entry).c_str(), F_OK) == 0;
  };
  std::string trouble;
  try {
    if (!std::ranges::all_of(entries, is_on_disk)) {
      entries.push_back(own_.add(batch.submit));
    }
  } catch (const Error& error) {
    trouble = error.what();
  }
  Caught caught = Caught::from(std::move(batch), cache_, delivery_);
  if (caught.fate != Delivered::Fate::lost) {
    for (const SpoolEntry& entry : entries) own_.remove(entry);
  } else if (trouble.empty()) {
    caught.fate = Delivered::Fate::spooled;
    caught.trouble +=
        fmt::format("{}Nothing is lost. Store it later with: crashfold ingest {}",
                    caught.trouble.empty() ? "" : "\n  ", own_.folder().parent_path().native());
  }
  sink_(caught);
}

}  // namespace crashfold
