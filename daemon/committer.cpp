#include "daemon/committer.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "daemon/forward/forwarder.h"
#include "daemon/log.h"
#include "daemon/metrics.h"
#include "proto/error.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "store/errors.h"

namespace crashfold::daemon {
namespace {

constexpr std::chrono::minutes kLongestCommit{10};
/// A crash's answer where its fate isn't known yet, or isn't the sender's business.
constexpr std::string_view kAccepted = "{\"accepted\":true}\n";

/// One request for all the jobs, with each distinct stack once.
Submit merge(std::span<Job> jobs) {
  Batcher batcher;
  for (Job& job : jobs) {
    job.work.taken = job.work.crashes();
    batcher.add(std::exchange(job.work.batch.submit, {}));
  }
  return batcher.take().submit;
}

/// Writes each crash's answer. In a storm nearly all are the same line.
class AnswerLines {
 public:
  AnswerLines(const Submit& submit, const Receipt& receipt)
      : submit_(submit), receipt_(receipt), latest_(submit.stacks.size()) {}

  const std::string& next() {
    const std::uint32_t stack = submit_.occurrences[index_].stack;
    const Filing& filing = receipt_.filings[index_++];
    auto& [filed_as, line] = latest_[stack];
    if (line.empty() || filed_as != filing) {
      filed_as = filing;
      line = to_json(Answer{receipt_.signatures[stack], filing}) + '\n';
    }
    if (filing.is_new) {
      log(Level::info,
          fmt::format("new group {}: {}", filing.group, receipt_.signatures[stack].text));
    }
    return line;
  }

 private:
  const Submit& submit_;
  const Receipt& receipt_;
  std::vector<std::pair<Filing, std::string>> latest_;
  size_t index_ = 0;
};

}  // namespace

Committer::Committer(const Settings& settings, store::Access access, Forwarder* forwarder)
    : forwarder_(forwarder),
      spool_(settings.spool),
      group_(settings.daemon.group.empty() ? std::nullopt
                                           : std::optional(group_named(settings.daemon.group))),
      source_roots_(settings.daemon.source_roots),
      thread_([this](const std::stop_token& stop) { run(stop); }) {
  if (forwarder_ != nullptr) return;
  // The thread leaves the service alone until a job comes, and none can yet.
  service_.emplace(settings.db, access, settings.rules, settings.in_app);
  if (access == store::Access::read) return;
  service_->observe([](const Receipt& receipt) { metrics().count_filings(receipt.filings); });
  service_->check_rules([](const std::string& text) { log(Level::warning, text); });
}

void Committer::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back(std::move(job));
  arrived_.notify_one();
}

bool Committer::is_stuck() const { return busy_since_.load() < now() - kLongestCommit; }

void Committer::run(const std::stop_token& stop) {
  while (true) {
    std::vector<Job> jobs;
    {
      std::unique_lock lock(mutex_);
      if (!arrived_.wait(lock, stop, [&] { return !queue_.empty(); })) return;
      jobs.swap(queue_);
    }
    busy_since_ = now();
    const auto requests =
        std::ranges::partition(jobs, [](const Job& job) { return job.stores_crashes(); });
    if (const std::span storing(jobs.begin(), requests.begin()); !storing.empty()) {
      for (Job& job : storing) {
        if (!may_query(job.sender)) attribute(job.work.batch.submit, user_name(job.sender.uid));
      }
      commit(storing, merge(storing));
    }
    for (Job& job : requests) {
      busy_since_ = now();
      finish(job, answer_request(job));
    }
    busy_since_ = Time::max();
  }
}

// NOLINTNEXTLINE(misc-no-recursion): one level.
void Committer::commit(std::span<Job> jobs, const Submit& crashes) {
  Receipt receipt;
  try {
    receipt = store(crashes);
  } catch (const store::Unavailable& error) {
    has_refused_ = true;
    return refuse(jobs, error);
  } catch (const std::exception& error) {
    if (jobs.size() == 1) return refuse(jobs, error);
    // One sender's crashes are at fault, which is no reason to refuse the others'.
    for (std::span rest = crashes.occurrences; Job& job : jobs) {
      commit({&job, 1}, part_of(crashes, rest.first(job.work.crashes())));
      rest = rest.subspan(job.work.crashes());
    }
    return;
  }
  AnswerLines answers(crashes, receipt);
  for (Job& job : jobs) {
    Reply reply;
    for (size_t i = 0; i < job.work.crashes(); ++i) {
      const std::string_view line = service_ ? answers.next() : kAccepted;
      reply.lines += job.only_submits ? kAccepted : line;
    }
    finish(job, std::move(reply));
  }
}

Receipt Committer::store(const Submit& crashes) {
  const auto start = std::chrono::steady_clock::now();
  Receipt receipt;
  if (service_) {
    receipt = service_->handle(crashes);
  } else {
    forwarder_->add(crashes);
  }
  has_refused_ = false;
  metrics().count_commit(std::chrono::steady_clock::now() - start);
  return receipt;
}

/// Call it while `error` is being handled.
void Committer::refuse(std::span<Job> jobs, const std::exception& error) {
  // A database's error may quote what it holds.
  const store::Unavailable vague("the daemon can't store these crashes now. Its log says why");
  size_t count = 0;
  for (const Job& job : jobs) count += job.work.crashes();
  metrics().refused_crashes += count;
  log(Level::error, fmt::format("{} crashes were refused: {}", count, error.what()));
  for (Job& job : jobs) {
    Reply reply = refusal_of(job.work, job.only_submits ? vague.what() : error.what());
    reply.is_final = dynamic_cast<const store::Unavailable*>(&error) == nullptr;
    reply.failure = job.only_submits ? std::make_exception_ptr(vague) : std::current_exception();
    finish(job, std::move(reply));
  }
}

bool Committer::may_query(const User& user) const {
  return user.is_us() || (group_ && user.is_in(*group_));
}

Reply Committer::answer_request(const Job& job) {
  const Caller caller{.user = job.sender,
                      .may_query = may_query(job.sender),
                      .is_shared = group_.has_value(),
                      .source_roots = source_roots_};
  try {
    if (!service_) {
      if (job.task) forwarder_->refuse_query();
      return {forwarder_->handle_json(job.work.request) + '\n'};
    }
    if (job.task) return {job.task(*service_, caller, job.work)};
    return {service_->handle_json(job.work.request, caller) + '\n'};
  } catch (const std::exception& error) {
    if (!job.task && dynamic_cast<const store::Unavailable*>(&error) != nullptr)
      has_refused_ = true;
    return {.lines = refusal_line(error.what()),
            .refused = true,
            .is_final = dynamic_cast<const BadRequest*>(&error) != nullptr,
            .failure = std::current_exception()};
  }
}

void Committer::finish(Job& job, Reply reply) {
  if (!reply.refused && !spool_.folder().empty()) {
    // A key is no secret, so it doesn't entitle one user to remove another's file.
    spool_.remove_all(job.work.spooled, job.sender.uid);
  }
  metrics().queued_crashes -= job.work.crashes();
  job.done(std::move(reply));
}

}  // namespace crashfold::daemon
