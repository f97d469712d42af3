#pragma once

#include "cpython/frames.h"

/// A code object's table of lines, which is `size` bytes at `address`.
struct LineTable {
  const struct PythonTarget* target;
  uint64_t address;
  uint64_t size;
  int64_t first_line;
};

/// The line of the instruction that lies `offset` bytes into the code of Python 3.`minor`, or 0.
uint32_t python_line(struct LineTable table, int minor, int64_t offset);
