#pragma once

#include "handler/report.h"

/// Adds the Python frames of the calling thread, if its stack runs through an interpreter. For
/// guarded work.
void read_python(Report* report);

/// Has an interpreter that is yet to start report the exception that ends it.
void watch_python_exceptions(void);
