#pragma once

#include "proto/requests.h"

namespace crashfold {

/// Release 0.1 kept no statements of a Python traceback's, which now count in its signature. This
/// reads them from the sample's text. Returns whether it found any.
bool restore_statements(Sample& sample);

}  // namespace crashfold
