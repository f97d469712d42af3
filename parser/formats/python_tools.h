#pragma once

// The layouts in which Python's tools print a traceback. They are parts of the python format.

#include "parser/format.h"

namespace crashfold::formats {

bool read_pytest(std::string_view line, const Trace* open, Piece& piece);
bool is_pytest(const Trace& trace);

bool read_ipython(std::string_view line, const Trace& open, Piece& piece);

bool read_rich(std::string_view line, const Trace* open, Piece& piece);

/// What a trace carries below Rich's box, where the exception comes.
constexpr std::string_view kBelowBox = "\n";
constexpr size_t kLongestStatement = 200;

}  // namespace crashfold::formats
