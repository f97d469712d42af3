#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "parser/stencil.h"

namespace crashfold {

/// The short way through a dying job's log. Thousands of ranks print the same report but for some
/// numbers, so a few are read in full, and the rest are matched against stencils cut from those.
class Storm {
 public:
  struct Listener {
    /// Reports of this format are about to be taken. Returns false if what was read before forbids
    /// it.
    std::function<bool(const Format&)> settle;
    std::function<void(const Stencil&, const Stencil::Filling&)> report;
  };

  explicit Storm(Listener listener) : listener_(std::move(listener)) {}

  /// Takes the reports that stand between two others at the start of `text`, which is at `offset`.
  /// The first and the last of a run go the long way, since the text around them may say more.
  /// `traces` counts those that have gone the long way. Returns how many bytes it has taken.
  size_t read(std::string_view text, std::uint64_t offset, size_t traces);

  /// Whether the last call stopped only because the text did.
  [[nodiscard]] bool wants_more() const { return wants_more_; }
  [[nodiscard]] size_t held_bytes() const { return held_bytes_; }

 private:
  const Stencil* match(std::string_view text, Stencil::Filling& filling);
  void learn(std::string_view text, std::uint64_t offset);

  Listener listener_;
  std::vector<std::unique_ptr<Stencil>> stencils_;  ///< Those in use drift to the front.
  Stencil::Filling current_;
  Stencil::Filling following_;
  std::uint64_t matched_end_ = 0;  ///< Of the latest report that a stencil fit.
  const Format* matched_format_ = nullptr;
  std::uint64_t next_lesson_ = 0;
  size_t traces_at_lesson_ = 0;
  std::int64_t lessons_left_ = 24;  ///< Each report that is taken earns a part of one.
  size_t taken_ = 0;
  bool wants_more_ = false;
  size_t held_bytes_ = 0;
};

}  // namespace crashfold
