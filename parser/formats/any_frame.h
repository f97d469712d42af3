#pragma once

#include <optional>
#include <string_view>

#include "proto/crash.h"

namespace crashfold::formats {

/// What a line seems to be, by the parts that the frames of all printers are made of.
struct AnyFrame {
  Frame frame;
  std::optional<int> index;
  size_t column = 0;  ///< Past a logger's prefix.
  /// One for each of a number, an address, a module, an offset, a source line, and a name that is
  /// introduced or spelt as a function's.
  int evidence = 0;
  bool is_call = false;  ///< "at f(…)", as managed runtimes print even with no source.

  [[nodiscard]] bool is_only_a_place() const {
    return frame.symbol.empty() && !frame.address && !index && frame.line > 0;
  }
};

/// Nothing for a sentence, a line of code, or a compiler's diagnostic.
std::optional<AnyFrame> read_any_frame(std::string_view line);

/// Without the times, levels and labels that a logger puts first.
std::string_view without_log_prefix(std::string_view line);

}  // namespace crashfold::formats
