#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crashfold {

/// Whether `symbol` starts as the mangled names of C++ and Rust do.
bool is_mangled(std::string_view symbol);

/// Spelled as `__cxa_demangle` does, and for Rust without the hash. Nothing if `symbol` isn't a
/// whole mangled name, or if it takes over 64 KiB or 20 ms, as a short hostile one can.
/// Safe from any thread. It takes SIGVTALRM for its time limit.
std::optional<std::string> demangle(std::string_view symbol);

/// `a::b::c` from the start of a mangled name that is cut short. Empty if nothing can be read.
std::string leading_names(std::string_view symbol);

}  // namespace crashfold
