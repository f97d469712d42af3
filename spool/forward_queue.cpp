#include "spool/forward_queue.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "input/bundle.h"
#include "os/folder.h"

namespace crashfold {
namespace {

constexpr std::uint64_t kBlockBytes = 4096;
/// Entries are joined until they unpack to this much.
constexpr size_t kParcelBytes = 4 << 20;

Path named(const Path& folder) {
  if (folder.empty()) fail("HOME is not set, so name a folder with --forward-queue DIR");
  return absolute(folder);
}

}  // namespace

ForwardQueue::ForwardQueue(const Path& folder, std::uint64_t limit_bytes, Drain::Warning warning)
    : drain_(Spool(named(folder)), std::move(warning), Drain::Damaged::held_back),
      limit_bytes_(limit_bytes) {
  create_private_folder(folder);
  lock_ = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_ || access(folder.c_str(), W_OK) != 0) fail_errno("{}", folder.native());
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("{}: another daemon's queue. Name one of its own with --forward-queue", folder.native());
  }
  drain_.spool().remove_drafts();
  drain_.sweep();
  for (const SpoolEntry& entry : drain_.due()) {
    if (entry.kind == SpoolEntry::Kind::bundle) enter(entry);
  }
}

void ForwardQueue::add(const Submit& crashes) {
  if (crashes.occurrences.empty()) return;
  read_submit(submit_line(crashes));  // One that can't be read back would take the others with it.
  const SpoolEntry entry = write(crashes);
  std::error_code gone;
  const std::uint64_t size = file_size(drain_.spool().path(entry), gone);
  if (const std::scoped_lock lock(mutex_); bytes_ + std::max(size, kBlockBytes) > limit_bytes_) {
    drain_.spool().remove(entry);
    throw Full(fmt::format("the queue for the hub is full, at {} MB. See: crashfold doctor",
                           limit_bytes_ / 1'000'000));
  }
  enter(entry);
}

bool ForwardQueue::has_room() const {
  constexpr std::uint64_t kBatchBytes = 16 * kBlockBytes;
  std::error_code unknown;
  const std::scoped_lock lock(mutex_);
  return bytes_ + kBatchBytes <= limit_bytes_ &&
         space(drain_.spool().folder(), unknown).available >= kBatchBytes;
}

SpoolEntry ForwardQueue::write(const Submit& crashes) {
  try {
    return drain_.spool().add(crashes, SpoolEntry::Kind::bundle);
  } catch (const BadRequest&) {
    throw;
  } catch (const Error& error) {
    throw Full(error.what());
  }
}

void ForwardQueue::enter(const SpoolEntry& entry) {
  std::error_code gone;
  const std::uint64_t size = file_size(drain_.spool().path(entry), gone);
  const std::scoped_lock lock(mutex_);
  bytes_ += sizes_[entry] = gone ? 0 : (size + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  changed_.notify_all();
}

/// For an entry that is gone or held back.
void ForwardQueue::leave(const SpoolEntry& entry) {
  const std::scoped_lock lock(mutex_);
  if (!drain_.holds().contains(entry)) bytes_ -= sizes_.extract(entry).mapped();
  holds_ = drain_.holds();
  changed_.notify_all();
}

ForwardQueue::Clock::time_point ForwardQueue::first_due() const {
  if (sizes_.size() > holds_.size()) return {};
  auto first = Clock::now() + std::chrono::hours(1);
  for (const auto& [entry, hold] : holds_) first = std::min(first, hold.until);
  return first;
}

bool ForwardQueue::await_due(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto is_due = [this] { return first_due() <= Clock::now(); };
  while (!stop.stop_requested()) {
    if (changed_.wait_until(lock, stop, first_due(), is_due)) break;
  }
  return !stop.stop_requested();
}

ForwardQueue::Parcel ForwardQueue::next() {
  Parcel parcel;
  std::vector<SpoolEntry> entries;
  if (const std::scoped_lock lock(mutex_); sizes_.size() > holds_.size()) {
    for (const auto& [entry, size] : sizes_) {
      if (!holds_.contains(entry)) entries.push_back(entry);
    }
  } else if (!holds_.empty()) {
    const auto first = std::ranges::min_element(holds_, {}, [](auto& h) { return h.second.until; });
    entries = {first->first};
    parcel.holds = first->second.times;
  }
  for (size_t bytes = 0; const SpoolEntry& entry : entries) {
    if (bytes >= kParcelBytes) break;
    if (std::optional<Spooled> spooled = drain_.read(entry)) {
      parcel.entries.push_back(entry);
      parcel.crashes.push_back(std::move(spooled->crashes));
      bytes += spooled->bytes;
    } else {
      leave(entry);
    }
  }
  return parcel;
}

void ForwardQueue::settle(const Parcel& parcel, const Submit& refused, const std::string& why) {
  bool is_kept_apart = true;
  if (!refused.occurrences.empty()) {
    try {
      const SpoolEntry entry = write(refused);
      enter(entry);
      drain_.hold_back(entry, why, parcel.holds);
    } catch (const Error&) {
      is_kept_apart = false;  // The hub will take those that it has already for repeats.
    }
  }
  for (const SpoolEntry& entry : parcel.entries) {
    is_kept_apart ? drain_.remove(entry) : drain_.hold_back(entry, why);
    leave(entry);
  }
}

void ForwardQueue::await_empty(Clock::duration patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return sizes_.size() == holds_.size(); });
}

QueueState ForwardQueue::state() const {
  const std::scoped_lock lock(mutex_);
  QueueState state{.folder = drain_.spool().folder(), .bytes = bytes_, .limit_bytes = limit_bytes_};
  for (const auto& [entry, size] : sizes_) state.crashes += entry.crashes;
  for (const auto& [entry, hold] : holds_) {
    state.held_crashes += entry.crashes;
    state.why_held = hold.why;
  }
  return state;
}

}  // namespace crashfold
