#include "daemon/indexer.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "daemon/limits.h"
#include "daemon/log.h"
#include "os/folder.h"
#include "proto/error.h"
#include "symbolizer/stored.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto kLookAgainAfter = 10min;
constexpr size_t kMaxNoticed = 1 << 16;

uid_t sender_of(const SymbolPaths& paths) { return paths.reader ? paths.reader->uid : geteuid(); }

}  // namespace

Indexer::Indexer() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Indexer::notice(const Crash& symbolized, const SymbolPaths& paths, const SharedFiles& files) {
  if (paths.cache.empty() || paths.cache_bytes == 0) return;
  const uid_t user = sender_of(paths);
  const Time time = now();
  const std::scoped_lock lock(mutex_);
  if (noticed_.size() > kMaxNoticed) noticed_.clear();
  for_each_frame(symbolized, [&](const Frame& frame) {
    const bool is_trusted = frame.binary == Binary::verified || frame.binary == Binary::consistent;
    if (!is_trusted || !is_build_id(frame.build_id)) return;
    Time& due = noticed_[{user, frame.build_id}];
    if (time < due || tasks_.size() >= limits::kWaitingModules) return;
    const auto own = std::ranges::count(tasks_, user, [](auto& t) { return sender_of(t.paths); });
    if (static_cast<size_t>(own) >= limits::kWaitingModules / 4) return;
    due = time + kLookAgainAfter;
    tasks_.push_back({paths, {frame.module, frame.build_id}, files});
    changed_.notify_one();
  });
}

void Indexer::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return !tasks_.empty(); })) return;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    try {
      index(task, stop);
    } catch (const std::exception& error) {
      log(Level::warning, fmt::format("can't index {}: {}", task.module.name, error.what()));
    }
  }
}

void Indexer::index(const Task& task, const std::stop_token& stop) {
  // The mark is made first, in case the module takes the daemon or the machine down with it.
  const Path mark = cache_of(task.paths)->path_of(task.module.build_id).replace_extension("failed");
  if (stamp_of(mark) != 0) return;
  create_private_folder(mark.parent_path());
  if (!std::ofstream(mark)) fail_errno("{}", mark.native());
  std::string refusal;
  try {
    refusal =
        SymbolizerProcess().index(task.module, task.paths, task.files, limits::kIndexing, stop);
  } catch (const Error& error) {
    if (!stop.stop_requested()) fail("{}. To try again, delete {}", error.what(), mark.native());
  }
  std::filesystem::remove(mark);
  if (!refusal.empty()) fail("{}", refusal);
}

}  // namespace crashfold::daemon
