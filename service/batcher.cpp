#include "service/batcher.h"

#include <algorithm>

#include "service/stack_key.h"

namespace crashfold {
namespace {

constexpr size_t kMaxBatchCrashes = 20'000;
constexpr size_t kMaxBatchBytes = 8 << 20;
constexpr size_t kMaxRememberedBytes = 32 << 20;

void for_each_frame(auto& crash, const auto& visit) {
  for (auto& frame : crash.frames) visit(frame);
  for (auto& stack : crash.other_stacks) {
    for (auto& frame : stack.frames) visit(frame);
  }
}

size_t rough_size(const Place& place) {
  return sizeof place + place.function.size() + place.name.size() + place.file.size();
}

size_t rough_size(const Crash& crash) {
  size_t size = sizeof crash + crash.text.size() + crash.message.size();
  for_each_frame(crash, [&](const Frame& frame) {
    size += sizeof frame + frame.module.size() + frame.symbol.size() + rough_size(frame);
    for (const Place& place : frame.inlined) size += rough_size(place);
  });
  return size;
}

Particulars particulars_of(const Crash& crash) {
  Particulars own{crash.message, crash.fault_address, crash.thread, crash.warnings};
  for_each_frame(crash, [&](const Frame& frame) { own.addresses.push_back(frame.address); });
  return own;
}

}  // namespace

Crash Batch::crash(size_t index) const {
  const Occurrence& occurrence = submit.occurrences.at(index);
  const Particulars& own = particulars.at(index);
  const Sample& sample = submit.stacks.at(occurrence.stack);
  Crash crash = sample.symbolized;
  crash.event = occurrence;
  crash.message = own.message;
  crash.fault_address = own.fault_address;
  crash.thread = own.thread;
  // The parser's warnings are about one text; the symbolizer's hold for the whole stack.
  for (const std::string& warning : sample.received.warnings) std::erase(crash.warnings, warning);
  crash.warnings.insert(crash.warnings.begin(), own.warnings.begin(), own.warnings.end());
  size_t position = 0;
  for_each_frame(crash, [&](Frame& frame) { frame.address = own.addresses.at(position++); });
  return crash;
}

void Batcher::add(Crash&& crash) {
  auto& [request, stacks, occurrences] = batch_.submit;
  const auto [position, unseen] =
      positions_.try_emplace(raw_key(crash, scratch_), static_cast<std::uint32_t>(stacks.size()));
  if (keep_ == Keep::particulars) {
    const Particulars& own = batch_.particulars.emplace_back(particulars_of(crash));
    batch_bytes_ += own.message.size() + own.addresses.size() * sizeof(own.addresses[0]);
  }
  if (unseen) {
    batch_bytes_ += rough_size(crash);
    occurrences.push_back({crash.event, position->second});
    stacks.push_back({.received = std::move(crash)});
  } else {
    occurrences.push_back({std::move(crash.event), position->second});
  }
}

bool Batcher::full() const {
  return batch_.submit.occurrences.size() >= kMaxBatchCrashes || batch_bytes_ >= kMaxBatchBytes;
}

Batch Batcher::take() {
  Batch batch = std::exchange(batch_, {});
  std::vector<Key> keys(positions_.size());
  for (const auto& [key, position] : std::exchange(positions_, {})) keys[position] = key;
  batch_bytes_ = 0;
  symbolize(batch.submit.stacks, keys);
  return batch;
}

void Batcher::symbolize(std::vector<Sample>& samples, const std::vector<Key>& keys) {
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
  for (size_t i = 0; i < misses.size(); ++i) {
    const auto [position, fingerprint] = misses[i];
    samples[position].symbolized = std::move(crashes[i]);
    remember(keys[position], samples[position], fingerprint);
  }
}

void Batcher::remember(const Key& key, const Sample& sample, std::uint64_t fingerprint) {
  // Forgetting all at once costs each frequent stack one more look-up.
  if (remembered_bytes_ > kMaxRememberedBytes) {
    remembered_.clear();
    remembered_bytes_ = 0;
  }
  remembered_bytes_ += rough_size(sample.received) + rough_size(sample.symbolized);
  remembered_[key] = {sample, fingerprint};
}

}  // namespace crashfold
