#pragma once

// The frames of `backtrace_symbols`, which many formats embed. Each reader returns the column at
// which the frame starts in `text`, or nothing if `text` doesn't hold one.

#include <optional>
#include <string_view>

#include "proto/crash.h"

namespace crashfold::formats {

/// glibc's: `module(symbol+0x9) [0x7f3a1c201c41]`. The symbol may be demangled or absent, and so
/// may the parentheses and the module.
std::optional<size_t> read_glibc_frame(std::string_view text, Frame& frame);

/// macOS's: `3   module   0x0000000119806d29 symbol + 4473`.
std::optional<size_t> read_macos_frame(std::string_view text, Frame& frame, int& index);

/// Either of them.
std::optional<size_t> read_native_frame(std::string_view text, Frame& frame);

/// Sets the frame's file and line, unless they are a printer's "??" or 0.
void set_source(Frame& frame, std::string_view file, std::string_view line);

/// Sets the frame's symbol, unless it is a printer's "??" or "(unknown)".
void set_symbol(Frame& frame, std::string_view symbol);

/// Whether the file's name says that it is compiled to machine code.
bool is_native_source(std::string_view file);

}  // namespace crashfold::formats
