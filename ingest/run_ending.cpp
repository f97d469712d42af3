#include "ingest/run_ending.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "capture/process.h"
#include "correlate/root_cause.h"
#include "parser/parser.h"

namespace crashfold {
namespace {

constexpr size_t kTailBytes = 128 << 10;

bool is_bare(const Crash& crash) {
  return crash.frames.empty() && crash.message.empty() && !crash.ended_from_outside() &&
         (crash.signal.empty() || crash.signal == "SIGKILL" || crash.signal == "SIGTERM");
}

/// What we saw of the command's end ourselves. A user's signal, or a plain command's status, is no
/// crash.
std::optional<Crash> own_account(int status, const Event& ours) {
  constexpr std::array kDeaths{SIGKILL, SIGSEGV, SIGBUS, SIGABRT, SIGFPE,
                               SIGILL,  SIGTRAP, SIGSYS, SIGXCPU};
  Crash crash{.event = ours};
  if (WIFSIGNALED(status) && std::ranges::count(kDeaths, WTERMSIG(status)) > 0) {
    crash.signal = signal_name(WTERMSIG(status));
  } else if (WIFEXITED(status) && ours.rank) {
    crash.code = fmt::format("exit status {}", WEXITSTATUS(status));
  } else {
    return std::nullopt;
  }
  return crash;
}

}  // namespace

RunEnding::RunEnding() : oom_kills_(capture::oom_kills()) {}

void RunEnding::add_output(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (tail_.append(bytes).size() > 2 * kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
}

bool RunEnding::admit(const Crash& crash) {
  if (is_bare(crash)) return false;
  const std::scoped_lock lock(mutex_);
  has_crash_ |= !crash.handled && crash.fault != "non-fatal";
  has_cause_ |= !crash.handled && crash.fault != "non-fatal" && !crash.secondary;
  return true;
}

std::optional<Crash> RunEnding::explain(int status, pid_t pid,
                                        const std::vector<std::string>& command) {
  const std::scoped_lock lock(mutex_);
  Event ours = capture::event_of(getpid());
  ours.pid = pid;
  const bool is_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (status == 0 || ((has_cause_ || (has_crash_ && ours.rank)) && !is_killed)) return std::nullopt;

  JobRecord record;
  const auto add = [&](Crash&& crash) {
    if (crash.handled) return;
    record.deaths.push_back(
        {static_cast<std::uint32_t>(record.stacks.size()), crash.event, "", crash.quotes});
    record.signatures.push_back({.group = std::to_string(record.stacks.size())});
    record.stacks.push_back(std::move(crash));
  };
  std::optional<Crash> own = own_account(status, ours);
  Parser parser([&](Crash&& crash) {
    if (!own) add(std::move(crash));
  });
  parser.read_as_one_job();
  parser.feed(tail_);
  record.remarks = parser.finish().remarks;
  if (own) add(std::move(*own));
  JobVerdict verdict = judge_job(record);
  const bool is_failure = verdict.outcome == Outcome::failure || verdict.outcome == Outcome::killed;
  if (!is_failure || !verdict.cause->crash.frames.empty()) return std::nullopt;
  Crash crash = std::move(verdict.cause->crash);
  if (!own && !crash.event.rank && verdict.outcome != Outcome::killed) return std::nullopt;
  if (verdict.outcome == Outcome::killed && capture::oom_kills() > oom_kills_)
    crash.fault = "out of memory";
  if (own) crash.program = command.front();
  crash.format = "run";
  crash.guessed = false;
  crash.text.clear();
  crash.command = fmt::to_string(fmt::join(command, " "));
  crash.os = capture::system_name();
  crash.event.key = ours.key;
  crash.event.evidence = {};
  return crash;
}

}  // namespace crashfold
