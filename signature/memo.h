#pragma once

#include <string>
#include <unordered_map>

#include "proto/key.h"

namespace crashfold {

/// Remembers what a pure function gave, since the same names come in stack after stack. Its memory
/// is bounded. Use one from one thread.
template <typename Value>
class Memo {
 public:
  const Value& get(const Key& key, const auto& compute) {
    constexpr size_t kMost = 1 << 15;
    if (const auto known = values_.find(key); known != values_.end()) return known->second;
    if (values_.size() == kMost) values_.clear();
    return values_.emplace(key, compute()).first->second;
  }

 private:
  std::unordered_map<Key, Value> values_;
};

}  // namespace crashfold
