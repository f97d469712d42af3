#pragma once

// How alike two stacks are. No I/O: store/query/similar.h keeps the index.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/signature.h"

namespace crashfold::store {

/// The innermost functions of a stack, without its handler's and its start-up code's, one a line.
std::string outline_of(const Crash& symbolized, const Signature& signature);

/// One thing that two stacks can share: a function, file, module or offset within a page, or that
/// a frame is illegible.
struct Term {
  std::int64_t hash = 0;
  int position = 0;        ///< Of the innermost frame that has it, from 1.
  double weight = 0;       ///< Falls with the position. An outline's add up to 1.
  double rarity = 1;       ///< From 0, if all stacks have it, to 1. The index knows it.
  std::string_view frame;  ///< What to call the frame, if this term says that it is the same.
  bool is_own = false;     ///< Of the program's code, and no plumbing.
};

/// Ordered by hash, each once. They point into `outline`.
std::vector<Term> terms_of(std::string_view outline);

/// From 0 to 1: how much of each stack the other has at about the same depth. Only the rarities of
/// `ours` count, so a stored stack is compared without looking up its terms.
double likeness(std::span<const Term> ours, std::span<const Term> theirs);

/// The frames of `ours` that `theirs` has too, innermost first.
std::vector<std::string> shared_frames(std::span<const Term> ours, std::span<const Term> theirs);

}  // namespace crashfold::store
