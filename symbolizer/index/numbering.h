#pragma once

#include "symbolizer/index/format.h"

namespace crashfold::index {

inline std::uint64_t hash_of(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}
inline std::uint64_t hash_of(const Scope& scope) { return XXH3_64bits(&scope, sizeof scope); }

/// Numbers distinct values from 0, in the order of their first coming. The table is flat, because a
/// large library has millions, and a node for each would take most of the time of indexing it.
template <typename Value>
class Numbering {
 public:
  std::uint32_t number_of(const Value& value) {
    if (all_.size() * 2 >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(hash_of(value));
    for (size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.count == 0) {
        all_.push_back(value);
        slot = {hash, static_cast<std::uint32_t>(all_.size())};
      }
      if (slot.hash == hash && all_[slot.count - 1] == value) return slot.count - 1;
    }
  }

  [[nodiscard]] const std::vector<Value>& all() const { return all_; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t count = 0;  ///< The value's number plus 1, or 0 in a free slot.
  };

  void grow() {
    std::vector<Slot> larger(std::max<size_t>(slots_.size() * 2, 64));
    for (const Slot& slot : slots_) {
      if (slot.count == 0) continue;
      size_t at = slot.hash;
      while (larger[at & (larger.size() - 1)].count != 0) ++at;
      larger[at & (larger.size() - 1)] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<Value> all_;
  std::vector<Slot> slots_;
};

}  // namespace crashfold::index
