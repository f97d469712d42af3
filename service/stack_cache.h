#pragma once

#include <span>
#include <unordered_map>

#include "proto/requests.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// Symbolizes stacks, and remembers recent ones for as long as their binaries stay the same. This
/// is the service's only way to the symbolizer. Use from one thread.
class StackCache {
 public:
  explicit StackCache(SymbolPaths paths) : symbolizer_(std::move(paths)) {}

  /// Fills in each sample's `symbolized`. `keys` are their raw keys.
  void symbolize(std::span<Sample> samples, std::span<const Key> keys, const SharedFiles& files);

 private:
  struct Remembered {
    Sample sample;
    std::uint64_t fingerprint = 0;
  };

  void remember(const Key& key, const Sample& sample, std::uint64_t fingerprint);

  Symbolizer symbolizer_;
  std::unordered_map<Key, Remembered> remembered_;
  size_t remembered_bytes_ = 0;
};

/// About how much memory a crash takes.
size_t rough_size(const Crash& crash);

}  // namespace crashfold
