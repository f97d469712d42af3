#include "service/stack_cache.h"

namespace crashfold {
namespace {

constexpr size_t kMaxRememberedBytes = 32 << 20;

size_t place_size(const Place& place) {
  return sizeof place + place.function.size() + place.name.size() + place.file.size();
}

}  // namespace

size_t rough_size(const Crash& crash) {
  size_t size = sizeof crash + crash.text.size() + crash.message.size();
  for_each_frame(crash, [&](const Frame& frame) {
    size += sizeof frame + frame.module.size() + frame.symbol.size() + place_size(frame);
    for (const Place& place : frame.inlined) size += place_size(place);
  });
  return size;
}

void StackCache::symbolize(std::span<Sample> samples, std::span<const Key> keys,
                           const SharedFiles& files) {
  symbolizer_.use_files(files);
  struct Miss {
    size_t position;
    std::uint64_t fingerprint;
  };
  std::vector<Miss> misses;
  std::vector<Crash> crashes;
  for (size_t position = 0; position < samples.size(); ++position) {
    Sample& sample = samples[position];
    // Taken first, so that a file that changes meanwhile is noticed the next time.
    const std::uint64_t fingerprint = symbolizer_.fingerprint(sample.received);
    const auto known = remembered_.find(keys[position]);
    if (known != remembered_.end() && known->second.fingerprint == fingerprint) {
      sample = known->second.sample;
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
  remembered_bytes_ += rough_size(sample.received) + rough_size(sample.symbolized);
  remembered_[key] = {sample, fingerprint};
}

}  // namespace crashfold
