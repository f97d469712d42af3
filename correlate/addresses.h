#pragma once

#include <algorithm>
#include <span>

#include "proto/crash.h"

namespace crashfold {

/// The frames from the one that a signal interrupted, or all. Every handler prints the same.
inline std::span<const Frame> below_handler(const Crash& crash) {
  const auto frame = std::ranges::find(crash.frames, Pc::interrupted, &Frame::pc);
  return {frame == crash.frames.end() ? crash.frames.begin() : frame, crash.frames.end()};
}

/// Some printers step back from each address.
inline bool holds(std::span<const Frame> frames, std::optional<Address> sought) {
  return sought && std::ranges::any_of(frames, [&](const Frame& frame) {
           return frame.address && *frame.address + 1 - *sought <= 2;
         });
}

}  // namespace crashfold
