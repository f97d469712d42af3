#pragma once

#include <string>

namespace crashfold::report {

/// Hides hosts that have no domain and stand in no URL, which only the words around them give away.
std::string without_bare_hosts(const std::string& text);

}  // namespace crashfold::report
