#pragma once

#include <unordered_map>
#include <vector>

#include "parser/draft.h"

namespace crashfold {

/// The traces of one writer. With no prefixes, all processes share one channel.
struct Channel {
  std::unordered_map<std::uint64_t, Draft*>
      by_process;             ///< Those of `open` that name a host and a pid.
  size_t empty_slots = 0;     ///< At least as many as those traces have.
  Drafts open;                ///< The one that got a piece last is last.
  std::weak_ptr<Draft> last;  ///< Got the last piece; perhaps closed since.
  int strays = 0;             ///< Lines of other text since then.
  int unmatched_ends = 0;     ///< End markers of which it is unknown whose they are.
  bool tangled = false;       ///< The open traces' lines have alternated.
};

/// The open trace that `piece` continues. None if it begins one.
Draft* route(const Format& format, const Piece& piece, const Channel& channel);

/// For `Channel::by_process`.
std::uint64_t process_of(const Format& format, std::string_view host, std::int64_t pid);

}  // namespace crashfold
