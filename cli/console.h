#pragma once

#include <string_view>

namespace crashfold::cli {

/// Thrown by `print` when the reader has gone, as `head` does. It is no error to report.
struct OutputClosed {};

/// Writes results to standard output, unbuffered. Throws `Error` if they can't be written.
void print(std::string_view text);

/// Writes "crashfold: MESSAGE" to standard error, without any terminal escapes that it held.
void warn(std::string_view message);

}  // namespace crashfold::cli
