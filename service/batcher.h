#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "proto/requests.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// What one crash doesn't share with the others of its stack, apart from its event.
struct Particulars {
  std::string message;
  std::optional<Address> fault_address;
  std::string thread;
  std::vector<std::string> warnings;
  std::vector<std::optional<Address>> addresses;  ///< Of every frame of every stack.
};

/// Crashes in the order in which they came, with each distinct stack once.
struct Batch {
  Submit submit;
  std::vector<Particulars> particulars;  ///< One an occurrence, if they were asked for.

  /// The crash as if it had been symbolized by itself, without its text. Needs `particulars`.
  [[nodiscard]] Crash crash(size_t index) const;
};

/// Gathers crashes into batches and symbolizes them. It remembers recent stacks, so that in a storm
/// a crash costs one hash. This is the service's only way to the symbolizer. Use from one thread.
class Batcher {
 public:
  enum class Keep : std::uint8_t { events, particulars };

  Batcher(SymbolPaths paths, Keep keep) : symbolizer_(std::move(paths)), keep_(keep) {}

  void add(Crash&& crash);
  [[nodiscard]] bool empty() const { return batch_.submit.occurrences.empty(); }
  /// A larger batch would take more memory and be no faster.
  [[nodiscard]] bool full() const;
  /// Symbolizes the stacks that are new, or whose binaries have changed, and starts a new batch.
  Batch take();

 private:
  struct Remembered {
    Sample sample;
    std::uint64_t fingerprint = 0;
  };

  void symbolize(std::vector<Sample>& samples, const std::vector<Key>& keys);
  void remember(const Key& key, const Sample& sample, std::uint64_t fingerprint);

  Symbolizer symbolizer_;
  Keep keep_;
  KeyBuilder scratch_;

  Batch batch_;
  std::unordered_map<Key, std::uint32_t> positions_;  ///< In the batch's stacks, by raw key.
  size_t batch_bytes_ = 0;

  std::unordered_map<Key, Remembered> remembered_;
  size_t remembered_bytes_ = 0;
};

}  // namespace crashfold
