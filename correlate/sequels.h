#pragma once

// One failure often prints several stacks: a second handler's, a logger's echo, a rethrow's, and
// those of the languages that an exception passed through. They are one crash.

#include <cstdint>

#include "proto/crash.h"

namespace crashfold {

/// How a stack was printed after another one.
struct Succession {
  bool same_writer = true;
  int lines_between = 0;          ///< Of other text, not counting the later stack's own message.
  bool follows_directly = false;  ///< Not even that message stands between them.
  bool has_head = false;          ///< The later one begins a report of its own.
  bool is_announced = false;      ///< It has a header, such as "Stack trace:".
};

/// What a later stack is to an earlier one.
enum class Sequel : std::uint8_t {
  none,       ///< Another failure.
  echo,       ///< The same stack again.
  follows,    ///< Another stack of the same failure.
  inside,     ///< The same, and the better place to look: a native stack within an exception, say.
  beneath,    ///< The native stack of the thread whose script the earlier one shows.
  raised_on,  ///< The same exception, where it ended up.
};

Sequel sequel_of(const Crash& earlier, const Crash& later, const Succession& succession);

/// Makes `crash` the failure that both tell of.
void join(Crash& crash, Crash&& later, Sequel sequel);

/// Keeps the crashing stack of `other`, which is of the same failure, beside that of `crash`.
void add_stack(Crash& crash, const Crash& other);

}  // namespace crashfold
