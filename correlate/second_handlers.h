#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "proto/crash.h"

namespace crashfold {

/// Knows a fault that a second handler prints again. Among many ranks, that comes far below the
/// first printing. A host and a pid alone prove nothing: a container has the same at every start.
class SecondHandlers {
 public:
  /// Takes each crash in order. Its memory is bounded.
  bool is_reprint(const Crash& crash);

 private:
  struct Fault {
    std::uint64_t printer = 0;
    std::uint64_t signal = 0;  ///< A hash. A failed check with no signal counts as an abort.
    std::optional<Time> time;
    std::array<Address, 4> addresses{};  ///< The innermost below the handler.
  };

  boost::unordered_flat_map<std::uint64_t, Fault> faults_;  ///< By host and pid.
};

}  // namespace crashfold
