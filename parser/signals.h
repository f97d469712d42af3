#pragma once

#include <string>
#include <string_view>

namespace crashfold {

/// The signal that `text` names, as "SIGSEGV", "signal 11" or "Segmentation fault". Or empty.
std::string signal_in(std::string_view text);

/// The signal that all of `text` spells, as "11", "SEGV", "SIGSEGV" or "Killed". Or empty.
std::string signal_spelt(std::string_view text);

}  // namespace crashfold
