#pragma once

// Made-up crashes for a store.

#include <fmt/format.h>

#include "proto/error.h"
#include "store/store.h"

namespace crashfold::test {

inline const Sample kSample;

inline SignedStack stack(const std::string& group, const std::string& variant = "v",
                         unsigned line = 0) {
  return {Key::of(fmt::format("{} {} {}", group, variant, line)),
          &kSample,
          {.text = "bug " + group, .group = group, .variant = variant, .culprit = {.line = line}}};
}

inline Occurrence event(std::uint64_t id, std::uint32_t stack_index = 0,
                        std::int64_t seconds = 1000) {
  Occurrence occurrence{.stack = stack_index};
  occurrence.key = KeyBuilder().add(id).take();
  occurrence.time = Time(std::chrono::seconds(seconds));
  return occurrence;
}

inline std::vector<Filing> record(Store& store, const std::vector<SignedStack>& stacks,
                                  const std::vector<Occurrence>& events) {
  return store.record(stacks, {.occurrences = events});
}

inline std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

inline std::string refusal(const Path& path) {
  return failure_of([&] { const Store store(path, store::Access::write); });
}

}  // namespace crashfold::test
