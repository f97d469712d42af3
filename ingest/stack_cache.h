#pragma once

#include <unordered_map>

#include "ingest/batch.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// Symbolizes stacks, and remembers recent ones for as long as their binaries stay the same. This
/// is the pipeline's only way to the symbolizer. Use from one thread.
class StackCache {
 public:
  explicit StackCache(SymbolPaths paths) : symbolizer_(std::move(paths)) {}

  /// Fills in each sample's `symbolized`, where its sender hasn't, and closes the batch's files.
  void symbolize(Batch& batch);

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

}  // namespace crashfold
