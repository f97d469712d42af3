#pragma once

#include <string>
#include <string_view>

#include "proto/crash.h"

namespace crashfold {

/// A demangled function's qualified name, without return type, template arguments, parameters,
/// ABI tags, clone suffixes or Rust's hash. Every compiler's lambda becomes `{lambda}`. It takes
/// the spellings of demanglers, debuggers and loggers, whole or cut short, in linear time.
std::string plain_name(std::string_view function);

/// Without a suffix such as `@plt` or `@@GLIBC_2.34`.
std::string_view without_version(std::string_view symbol);

/// Sets `function` and `name` from a symbol, mangled or not.
void name_after(Place& place, std::string_view symbol);

}  // namespace crashfold
