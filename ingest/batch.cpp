#include "ingest/batch.h"

#include <algorithm>

#include "service/stack_key.h"

namespace crashfold {
namespace {

constexpr size_t kMaxBatchCrashes = 20'000;
constexpr size_t kManyCrashes = 2048;
constexpr size_t kMaxBatchBytes = 8 << 20;

size_t place_size(const Place& place) {
  return sizeof place + place.function.size() + place.name.size() + place.file.size();
}

}  // namespace

Particulars Particulars::of(const Crash& crash) {
  Particulars own{crash.message, crash.fault_address, crash.thread, crash.warnings, {},
                  crash.quotes};
  for_each_frame(crash, [&](const Frame& frame) { own.addresses.push_back(frame.address); });
  return own;
}

Crash symbolized_like(const Sample& model, const Event& event, const Particulars& own) {
  Crash crash = model.symbolized;
  crash.event = event;
  crash.message = own.message;
  crash.fault_address = own.fault_address;
  crash.thread = own.thread;
  // The parser's warnings are about one text; the symbolizer's hold for the whole stack.
  for (const auto* warnings : {&model.received.warnings, &own.warnings}) {
    for (const std::string& warning : *warnings) std::erase(crash.warnings, warning);
  }
  crash.warnings.insert(crash.warnings.begin(), own.warnings.begin(), own.warnings.end());
  size_t position = 0;
  for_each_frame(crash, [&](Frame& frame) { frame.address = own.addresses.at(position++); });
  return crash;
}

bool Batch::needs_symbols() const {
  return !std::ranges::all_of(submit.stacks, &Sample::is_symbolized);
}

Crash Batch::crash(size_t index) const {
  const Occurrence& occurrence = submit.occurrences.at(index);
  return symbolized_like(submit.stacks.at(occurrence.stack), occurrence, particulars.at(index));
}

std::uint32_t Batcher::place(const Crash& stack, const auto& take_sample) {
  const Key key = raw_key(stack, scratch_);
  const auto [position, unseen] =
      positions_.try_emplace(key, static_cast<std::uint32_t>(batch_.keys.size()));
  if (unseen) {
    batch_bytes_ += rough_size(stack);
    batch_.keys.push_back(key);
    batch_.submit.stacks.push_back(take_sample());
  }
  return position->second;
}

void Batcher::keep_particulars(Particulars own) {
  batch_bytes_ += own.message.size() + own.addresses.size() * sizeof(own.addresses[0]);
  batch_.particulars.push_back(std::move(own));
}

void Batcher::add(Crash&& crash) {
  auto& occurrences = batch_.submit.occurrences;
  // Past this many it is a storm, whose events would be moved again and again as the list grows.
  if (occurrences.size() == kManyCrashes) occurrences.reserve(kMaxBatchCrashes + kManyCrashes);
  if (keep_ == Keep::particulars) keep_particulars(Particulars::of(crash));
  const std::uint32_t stack = place(crash, [&] {
    Sample sample{.received = std::move(crash)};
    crash.event = sample.received.event;  // NOLINT(bugprone-use-after-move): it is assigned.
    return sample;
  });
  occurrences.push_back({std::move(crash.event), stack});
}

void Batcher::add(Submit&& crashes) {
  if (crashes.gate) batch_.submit.gate = crashes.gate;
  std::vector<std::optional<std::uint32_t>> positions(crashes.stacks.size());
  std::vector<Particulars> particulars(keep_ == Keep::particulars ? positions.size() : 0);
  const bool is_all = empty();
  for (Occurrence& occurrence : crashes.occurrences) {
    std::optional<std::uint32_t>& position = positions.at(occurrence.stack);
    if (!position) {
      Sample& sample = crashes.stacks[occurrence.stack];
      const Crash& stack = sample.is_symbolized() ? sample.symbolized : sample.received;
      if (!particulars.empty()) particulars[occurrence.stack] = Particulars::of(stack);
      position = place(stack, [&] { return std::move(sample); });
    }
    if (!particulars.empty()) keep_particulars(particulars[occurrence.stack]);
    occurrence.stack = *position;
    if (!is_all) batch_.submit.occurrences.push_back(std::move(occurrence));
  }
  if (is_all) batch_.submit.occurrences = std::move(crashes.occurrences);
}

bool Batcher::full() const {
  return batch_.size() >= kMaxBatchCrashes || batch_bytes_ >= kMaxBatchBytes;
}

void Batcher::add_files(const SharedFiles& files) {
  for (const auto& file : files) {
    if (batch_.files.size() < kMaxPassedFiles && files_.insert(identity_of(*file)).second) {
      batch_.files.push_back(file);
    }
  }
}

Batch Batcher::take() {
  positions_.clear();
  files_.clear();
  batch_bytes_ = 0;
  return std::exchange(batch_, {});
}

Batch joined(std::vector<Submit> parts) {
  Batcher batcher;
  for (Submit& part : parts) batcher.add(std::move(part));
  return batcher.take();
}

size_t rough_size(const Crash& crash) {
  size_t size = sizeof crash + crash.text.size() + crash.message.size();
  for_each_frame(crash, [&](const Frame& frame) {
    size += sizeof frame + frame.module.size() + frame.symbol.size() + place_size(frame);
    for (const Place& place : frame.inlined) size += place_size(place);
  });
  return size;
}

}  // namespace crashfold
