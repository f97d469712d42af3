#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "os/passing.h"
#include "proto/requests.h"

namespace crashfold {

/// What one crash doesn't share with the others of its stack, apart from its event.
struct Particulars {
  std::string message;
  std::optional<Address> fault_address;
  std::string thread;
  std::vector<std::string> warnings;
  std::vector<std::optional<Address>> addresses;  ///< Of every frame of every stack.
  std::vector<Quote> quotes;

  static Particulars of(const Crash& crash);
};

/// Another crash of the stack of `model`, as if it had been symbolized by itself.
Crash symbolized_like(const Sample& model, const Event& event, const Particulars& own);

/// Crashes in the order in which they came, with each distinct stack once.
struct Batch {
  Submit submit;
  std::vector<Particulars> particulars;  ///< One an occurrence, if they were asked for.
  std::vector<Key> keys;                 ///< Each stack's raw key.
  SharedFiles files;  ///< Open binaries that came with the crashes, until these are symbolized.

  [[nodiscard]] size_t size() const { return submit.occurrences.size(); }
  [[nodiscard]] bool needs_symbols() const;
  /// Without its text. Needs `particulars`.
  [[nodiscard]] Crash crash(size_t index) const;
};

/// Gathers crashes into batches, so that in a storm a crash costs one hash. Use from one thread.
class Batcher {
 public:
  enum class Keep : std::uint8_t { events, particulars };

  explicit Batcher(Keep keep = Keep::events) : keep_(keep) {}

  void add(Crash&& crash);
  /// Their stacks may be symbolized already.
  void add(Submit&& crashes);
  /// Open binaries that came with the crashes of this batch.
  void add_files(const SharedFiles& files);

  [[nodiscard]] size_t bytes() const { return batch_bytes_ + batch_.size() * sizeof(Occurrence); }
  [[nodiscard]] bool empty() const { return batch_.size() == 0; }
  /// A larger batch would take more memory and be no faster.
  [[nodiscard]] bool full() const;

  /// Starts a new batch.
  Batch take();

 private:
  /// Its position in the batch. `take_sample` is called if it is new there.
  std::uint32_t place(const Crash& stack, const auto& take_sample);
  void keep_particulars(Particulars own);

  Keep keep_;
  KeyBuilder scratch_;
  Batch batch_;
  std::unordered_map<Key, std::uint32_t> positions_;  ///< In the batch's stacks, by raw key.
  size_t batch_bytes_ = 0;
  std::set<std::pair<dev_t, ino_t>> files_;
};

/// All the crashes of `parts`, in order, with each distinct stack once.
Batch joined(std::vector<Submit> parts);

/// About how much memory a crash takes.
size_t rough_size(const Crash& crash);

}  // namespace crashfold
