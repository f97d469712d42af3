#include "daemon/worker.h"

#include <fmt/core.h>

#include "proto/json.h"

namespace crashfold::daemon {

Worker::Worker(const Settings& settings, Log log)
    : log_(std::move(log)),
      service_(settings.db, store::Access::write),
      batcher_(settings.symbols, Batcher::Keep::events),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Worker::submit(Work work, Callback callback) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back({std::move(work), std::move(callback)});
  arrived_.notify_one();
}

void Worker::run(const std::stop_token& stop) {
  while (true) {
    std::vector<Job> jobs;
    {
      std::unique_lock lock(mutex_);
      if (!arrived_.wait(lock, stop, [&] { return !queue_.empty(); })) return;
      jobs.swap(queue_);
    }
    commit(jobs);
    for (Job& job : jobs) {
      if (!job.work.request.empty()) job.callback(answer_request(job.work.request));
    }
  }
}

Reply Worker::answer_request(const std::string& request) {
  try {
    return {service_.handle_json(request) + '\n'};
  } catch (const std::exception& error) {
    return {refusal_line(error.what())};
  }
}

void Worker::commit(std::vector<Job>& jobs) {
  for (Job& job : jobs) {
    for (Crash& crash : job.work.crashes) batcher_.add(std::move(crash));
  }
  if (batcher_.empty()) return;

  Batch batch;
  Receipt receipt;
  std::string refusal;
  try {
    batch = batcher_.take();
    receipt = service_.handle(batch.submit);
  } catch (const std::exception& error) {
    log_(fmt::format("crashes were refused: {}", error.what()));
    refusal = refusal_line(error.what());
  }

  const auto line = [&](size_t index) {
    if (!refusal.empty()) return refusal;
    const Signature& signature = receipt.signatures[batch.submit.occurrences[index].stack];
    const Filing& filing = receipt.filings[index];
    if (filing.is_new) log_(fmt::format("new group {}: {}", filing.group, signature.text));
    return to_json(Answer{signature, filing}) + '\n';
  };
  size_t index = 0;
  for (Job& job : jobs) {
    const size_t crashes = job.work.crashes.size();
    if (crashes == 0) continue;
    Reply reply{.refused = refusal.empty() ? 0 : crashes};
    for (size_t i = 0; i < crashes; ++i) reply.lines += line(index++);
    job.callback(std::move(reply));
  }
}

}  // namespace crashfold::daemon
