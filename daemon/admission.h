#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "os/passing.h"

namespace crashfold::daemon {

/// Shares out connections, queue and descriptors, so that one user's flood leaves room for others.
/// Use from one thread.
class Admission {
 public:
  /// Raises the process's limit on descriptors, and takes fewer clients if that is still too low.
  explicit Admission(size_t max_clients);

  /// Each returns the reason for refusing, or nothing once it has counted the newcomer in.
  std::optional<std::string> connect(uid_t user);
  std::optional<std::string> enqueue(uid_t user, size_t bytes);

  void disconnect(uid_t user);
  void dequeue(uid_t user, size_t bytes);

  [[nodiscard]] size_t queued_bytes() const { return total_.bytes; }

  /// Replaces each file with one that is already held, as every rank sends the same ones, and drops
  /// those that there is no room for: they can still be looked for by name.
  void share(SharedFiles& files);

 private:
  struct Use {
    size_t clients = 0;
    size_t bytes = 0;
  };

  size_t max_clients_;
  size_t max_files_;
  Use total_;
  std::map<uid_t, Use> users_;
  std::map<std::pair<dev_t, ino_t>, std::weak_ptr<const Descriptor>> files_;
};

}  // namespace crashfold::daemon
