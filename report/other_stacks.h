#pragma once

#include <string>
#include <vector>

#include "report/stack.h"

namespace crashfold::report {

struct OtherStacks {
  struct Shown {
    std::string title;  ///< Holds the crash's own text, so it is yet to be escaped.
    std::string frames;
  };
  std::vector<Shown> shown;
  std::string rest;  ///< A sentence on those that were left out, if any were.
};

/// The stacks beside the sample's crashing one, in their order. Folding gives equal ones once, and
/// only the first few.
OtherStacks other_stacks(const GroupDetail& group, Frames frames, const Style& style);

/// The crashing stack. Where the culprit is in another, such as a script's, that one comes first,
/// and `other_stacks` leaves it out.
std::string leading_stacks(const GroupDetail& group, Frames frames, const Style& style);

}  // namespace crashfold::report
