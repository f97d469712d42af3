#pragma once

#include "handler/record.h"

/// Adds `record` to the spool in `folder`, which is made if need be. False if it can't be written
/// or this program has had its share. Uses one descriptor at a time.
bool spool_record(const char* folder, const Record* record);
