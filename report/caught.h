#pragma once

// Reports on live processes: what `run` and `capture` caught.

#include <span>
#include <string>

#include "proto/group.h"
#include "report/stack.h"

namespace crashfold::report {

/// One thread of a process, as a crash of its own.
struct CaughtThread {
  GroupDetail detail;
  bool is_first = false;  ///< The thread that crashed, or a hang's main one. It decides the group.
  bool is_new = false;    ///< It opened its group.
};

/// Threads that are at the same place in the program, whatever the runtime is doing for them.
using Fold = std::vector<const CaughtThread*>;

/// First threads come before the others, and causes before secondary crashes. Then the largest fold
/// is first; but of a hang the smallest, since the rest wait for it.
std::vector<Fold> fold_threads(std::span<const CaughtThread> threads);

/// "15 ranks (0-2, 4-15) of mesh", "process 4242 of mesh", "3 other threads of rank 0"…
std::string who(const Fold& fold);

/// A heading, and the fold's stack. That of first threads comes with their cause and `source`.
std::string fold_text(const Fold& fold, const SourceExcerpt& source, Frames frames,
                      const Style& style);

/// The same in one line, for a stack that has been shown before.
std::string fold_line(const Fold& fold);

}  // namespace crashfold::report
