#include "daemon/admission.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "daemon/limits.h"

namespace crashfold::daemon {
namespace {

/// The usual 1,024 descriptors are fewer than a job has ranks.
size_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

/// The last eighth of anything is kept for users who have less than that.
bool has_room(size_t limit, size_t total, size_t own) {
  const size_t reserve = limit / 8;
  return total < (own < reserve ? limit : limit - reserve);
}

}  // namespace

Admission::Admission(size_t max_clients) {
  const size_t descriptors = raise_descriptor_limit();
  max_clients_ = std::min(max_clients, descriptors * 3 / 4);
  max_files_ = std::min<size_t>(descriptors / 8, 4096);
}

std::optional<std::string> Admission::connect(uid_t user) {
  Use& own = users_[user];
  if (!has_room(max_clients_, total_.clients, own.clients)) {
    return fmt::format("the daemon has too many clients ({}); try again later", total_.clients);
  }
  ++own.clients;
  ++total_.clients;
  return std::nullopt;
}

std::optional<std::string> Admission::enqueue(uid_t user, size_t bytes) {
  Use& own = users_[user];
  if (!has_room(limits::kFullQueueBytes, total_.bytes, own.bytes)) {
    return "the daemon's queue is full; send it again later";
  }
  own.bytes += bytes;
  total_.bytes += bytes;
  return std::nullopt;
}

void Admission::disconnect(uid_t user) {
  --users_[user].clients;
  --total_.clients;
}

void Admission::dequeue(uid_t user, size_t bytes) {
  users_[user].bytes -= bytes;
  total_.bytes -= bytes;
}

void Admission::share(SharedFiles& files) {
  if (files_.size() + files.size() > max_files_) {
    std::erase_if(files_, [](const auto& entry) { return entry.second.expired(); });
  }
  for (std::shared_ptr<const Descriptor>& file : files) {
    const auto identity = identity_of(*file);
    if (!files_.contains(identity) && files_.size() >= max_files_) {
      file = nullptr;
    } else if (auto held = files_[identity].lock()) {
      file = std::move(held);
    } else {
      files_[identity] = file;
    }
  }
  std::erase(files, nullptr);
}

}  // namespace crashfold::daemon
