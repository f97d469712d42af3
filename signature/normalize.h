#pragma once

#include <string>
#include <string_view>

#include "proto/crash.h"

namespace crashfold {

/// A function's `name` without what compilers, flags and printers vary: a lambda or an OpenMP body
/// is its enclosing function, and a Fortran procedure is `module::procedure`.
std::string normalize_function(std::string_view name);

/// A module's file name without its version, ABI tag or random part: "libmesh.so".
std::string normalize_module(std::string_view path);

/// An assertion's expression or an error's text, without spacing and run-time values.
std::string normalize_expression(std::string_view text);

/// The function around the first lambda in a demangled signature's template arguments, or empty.
std::string lambda_owner_in(std::string_view function);

/// A message's first line, without what varies with the data: numbers, paths and quoted texts.
std::string normalize_message(std::string_view message);

/// Its normalized message, where that says more than its signal or assertion does. Else empty.
std::string gist_of(const Cause& cause);

}  // namespace crashfold
