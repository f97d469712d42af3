#pragma once

// PaddlePaddle's own layout for glog's signal handler. Only it announces its frames.

#include <string_view>

#include "parser/format.h"

namespace crashfold::formats {

bool read_paddle(std::string_view line, const Trace* open, Piece& piece);

/// Returns false if no signal was named: the stack was then part of a Python exception's text.
bool finish_paddle(Trace& trace);

}  // namespace crashfold::formats
