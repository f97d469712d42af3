#include "ingest/stack_cache.h"

namespace crashfold {
namespace {

constexpr size_t kMaxRememberedBytes = 32 << 20;

}  // namespace

void StackCache::symbolize(Batch& batch) {
  std::vector<Sample>& samples = batch.submit.stacks;
  const std::vector<Key>& keys = batch.keys;
  symbolizer_.use_files(std::exchange(batch.files, {}));
  struct Miss {
    size_t position;
    std::uint64_t fingerprint;
  };
  std::vector<Miss> misses;
  std::vector<Crash> crashes;
  for (size_t position = 0; position < samples.size(); ++position) {
    Sample& sample = samples[position];
    if (sample.is_symbolized()) continue;
    // Taken first, so that a file that changes meanwhile is noticed the next time.
    const std::uint64_t fingerprint = symbolizer_.fingerprint(sample.received);
    const auto known = remembered_.find(keys[position]);
    if (known != remembered_.end() && known->second.fingerprint == fingerprint) {
      // The remembered crash may have been forgotten since, so nothing of its own may come along.
      sample.symbolized = symbolized_like(known->second.sample, sample.received.event,
                                          Particulars::of(sample.received));
    } else {
      misses.push_back({position, fingerprint});
      crashes.emplace_back(sample.received).text = {};
    }
  }
  symbolizer_.symbolize(crashes);
  symbolizer_.use_files({});
  for (size_t i = 0; i < misses.size(); ++i) {
    const auto [position, fingerprint] = misses[i];
    samples[position].symbolized = std::move(crashes[i]);
    remember(keys[position], samples[position], fingerprint);
  }
}

void StackCache::remember(const Key& key, const Sample& sample, std::uint64_t fingerprint) {
  // Forgetting all at once costs each frequent stack one more look-up.
  if (remembered_bytes_ > kMaxRememberedBytes) {
    remembered_.clear();
    remembered_bytes_ = 0;
  }
  remembered_bytes_ += rough_size(sample.symbolized);
  remembered_[key] = {{{.warnings = sample.received.warnings}, sample.symbolized}, fingerprint};
}

}  // namespace crashfold
