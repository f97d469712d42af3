#pragma once

#include <string_view>

namespace crashfold::formats {

/// Whether the line says that a stack follows.
bool announces_stack(std::string_view line);

}  // namespace crashfold::formats
