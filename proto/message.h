#pragma once

#include "proto/crash.h"

namespace crashfold {

/// Fills in the failed expression, the source position and the errno that `cause.message` gives.
void read_message(Cause& cause);

/// "mesh::Grid::refine" for a compiler's "void mesh::Grid<T>::refine(int) const [with T = float]".
std::string bare_name(std::string_view signature);

}  // namespace crashfold
