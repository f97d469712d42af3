#include "daemon/lanes.h"

#include <algorithm>
#include <set>

#include "daemon/limits.h"
#include "daemon/log.h"
#include "proto/error.h"
#include "proto/json.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto kIdleLife = 5min;
constexpr auto kNamesPatience = 5s;
constexpr auto kLeftAloneFor = 10min;

std::uint64_t program_of(const Job& job) {
  std::set<std::string_view> modules;
  for (const Frame& frame : job.work.batch.submit.stacks.front().received.frames) {
    modules.insert(frame.build_id.empty() ? frame.module : frame.build_id);
  }
  std::uint64_t hash = job.only_submits ? ~std::uint64_t{0} : job.sender.uid;
  for (const std::string_view module : modules) hash = hash * 31 + hash64(module);
  return hash;
}

/// The last resort, when even its names are too much for the symbolizer.
Crash as_printed(Crash crash) {
  crash.text.clear();
  for_each_frame(crash, [](Frame& frame) {
    if (frame.name.empty()) frame.function = frame.name = frame.symbol;
  });
  return crash;
}

}  // namespace

Lanes::Lanes(SymbolPaths paths, std::function<void(Job)> next)
    : paths_(std::move(paths)), next_(std::move(next)) {
  for (size_t lane = 0; lane < kLanes; ++lane) threads_.emplace_back([this, lane] { run(lane); });
}

Lanes::~Lanes() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

void Lanes::submit(Job job) {
  const std::uint64_t program = program_of(job);
  const std::scoped_lock lock(mutex_);
  auto queue = std::ranges::find(queues_, program, &Queue::program);
  if (queue == queues_.end()) queue = queues_.insert(queue, {job.sender.uid, program});
  queue->jobs.push_back(std::move(job));
  if (!queue->is_served && queue->jobs.size() == 1) changed_.notify_all();
}

/// The first idle lane takes the work, so that a quiet daemon has one child with one copy of the
/// debug info. One user never has all the lanes.
std::list<Lanes::Queue>::iterator Lanes::next_queue(size_t lane) {
  if (!stopping_ && std::ranges::count(std::span(is_busy_).first(lane), false) > 0)
    return queues_.end();
  std::map<uid_t, size_t> lanes_by_user;
  for (const Queue& queue : queues_) lanes_by_user[queue.user] += queue.is_served ? 1 : 0;
  return std::ranges::find_if(queues_, [&](const Queue& queue) {
    return !queue.is_served && lanes_by_user[queue.user] < kLanes - 1;
  });
}

void Lanes::run(size_t lane) {
  SymbolizerProcess process;
  std::unique_lock lock(mutex_);
  while (true) {
    const auto queue = next_queue(lane);
    if (queue == queues_.end()) {
      if (stopping_) return;
      if (changed_.wait_for(lock, kIdleLife) == std::cv_status::timeout) process.stop();
      continue;
    }
    queue->is_served = is_busy_[lane] = true;
    std::vector<Job> jobs = std::exchange(queue->jobs, {});
    if (queues_.size() > 1) changed_.notify_all();
    lock.unlock();

    std::unordered_map<Key, Sample> models;
    for (Job& job : jobs) {
      Batch& batch = job.work.batch;
      for (size_t stack = 0; stack < batch.keys.size(); ++stack) {
        Sample& sample = batch.submit.stacks[stack];
        if (sample.is_symbolized()) continue;
        const auto [model, is_new] = models.try_emplace(batch.keys[stack]);
        if (is_new) {
          model->second = {{.warnings = sample.received.warnings},
                           from_json<Crash>(symbolize(process, job, stack, queue->program))};
          if (!job.only_submits)
            indexer_.notice(model->second.symbolized, paths_for(job), batch.files);
        }
        sample.symbolized =
            symbolized_like(model->second, sample.received.event, Particulars::of(sample.received));
      }
      batch.files.clear();
      next_(std::move(job));
    }

    lock.lock();
    queue->is_served = is_busy_[lane] = false;
    queues_.splice(queues_.end(), queues_, queue);
    if (queue->jobs.empty()) queues_.erase(queue);
    if (!queues_.empty()) changed_.notify_all();
  }
}

SymbolPaths Lanes::paths_for(const Job& job) const {
  if (job.only_submits) return {.names_only = true};
  SymbolPaths paths = paths_;
  if (!job.sender.is_us()) paths.reader = job.sender;
  return paths;
}

/// A crash that defeats the symbolizer is stored all the same, so it doesn't come back to try
/// again.
std::string Lanes::symbolize(SymbolizerProcess& process, const Job& job, size_t stack,
                             std::uint64_t program) {
  const Batch& batch = job.work.batch;
  const Crash& received = batch.submit.stacks[stack].received;
  const SymbolPaths paths = paths_for(job);

  std::unique_lock lock(mutex_);
  std::erase_if(failed_programs_, [](const auto& failed) { return failed.second < now(); });
  const bool failed_before = failed_programs_.contains(program);
  lock.unlock();
  // The first failure may be that of a child that something else has killed.
  for (const Time give_up = now() + limits::kSymbolizing; const int attempt : {1, 2}) {
    if (failed_before || now() >= give_up) break;
    try {
      return process.symbolize(received, batch.keys[stack], paths, batch.files,
                               limits::kSymbolizing);
    } catch (const Error& error) {
      log(Level::warning, fmt::format("{} on a crash from user {} (attempt {})", error.what(),
                                      job.sender.uid, attempt));
    }
  }
  lock.lock();
  failed_programs_.try_emplace(program, now() + kLeftAloneFor);
  lock.unlock();

  Crash crash = received;
  crash.warnings.emplace_back(
      "the symbolizer failed on this program's files, so its lines are left out");
  try {
    return process.symbolize(crash, batch.keys[stack], {.names_only = true}, {}, kNamesPatience);
  } catch (const Error&) {
    return to_json(as_printed(std::move(crash)));
  }
}

}  // namespace crashfold::daemon
