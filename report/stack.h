#pragma once

#include <string>
#include <vector>

#include "proto/signature.h"
#include "report/facts.h"
#include "report/terminal.h"

namespace crashfold::report {

enum class Frames : std::uint8_t { folded, all };

/// The crashing stack, one function a line, innermost first, with the culprit marked. Folding
/// leaves one line for each run of handler or runtime frames, and for a recursion's repeats.
std::string stack_text(const Crash& crash, const std::vector<Verdict>& verdicts, Frames frames,
                       const Style& style);

/// Why some of the program's own frames have no line and what to do about it, one sentence or two
/// for each reason; and whether the trace was cut off.
std::vector<std::string> stack_notes(const Crash& crash, const std::vector<Verdict>& verdicts,
                                     const Quote& quote);

}  // namespace crashfold::report
