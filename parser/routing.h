#pragma once

#include <vector>

#include "parser/draft.h"

namespace crashfold {

/// The traces of one writer. With no prefixes, all processes share one channel.
struct Channel {
  std::vector<DraftPtr> open;  ///< The one that got a piece last is last.
  std::weak_ptr<Draft> last;   ///< Got the last piece; perhaps closed since.
  int strays = 0;              ///< Lines of other text since then.
  int unmatched_ends = 0;      ///< End markers of which it is unknown whose they are.
  bool tangled = false;        ///< The open traces' lines have alternated.
};

/// The open trace that `piece` continues. None if it begins one.
Draft* route(const Format& format, const Piece& piece, std::span<const DraftPtr> open,
             bool tangled);

}  // namespace crashfold
