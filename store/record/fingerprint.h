#pragma once

#include <array>

#include "store/engine/connection.h"

namespace crashfold::store {

/// What is kept of a thinned crash's key, so that it never counts again: the key's first two bytes,
/// which keep a job's fingerprints on few pages, and a 64-bit hash of all of it.
class Fingerprint {
 public:
  explicit Fingerprint(const Key& key) {
    Key head = key;
    head.put(2, 8, hash64({reinterpret_cast<const char*>(key.bytes.data()), key.bytes.size()}));
    std::memcpy(bytes_.data(), head.bytes.data(), bytes_.size());
  }

  [[nodiscard]] Blob blob() const { return {{bytes_.data(), bytes_.size()}}; }

 private:
  std::array<char, 10> bytes_{};
};

}  // namespace crashfold::store
