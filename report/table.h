#pragma once

#include <string>
#include <vector>

#include "report/terminal.h"

namespace crashfold::report {

struct Column {
  std::string_view title;
  Cut cut = Cut::never;  ///< Which end gives way on a narrow terminal.
  bool align_right = false;
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

/// A row with fewer cells than there are columns lets its last one run on across the rest.
using Row = std::vector<Cell>;

/// Aligned, indented and made printable. Columns with no text are left out, and so is the heading
/// if no column has a title.
std::string table(const std::vector<Column>& layout, std::vector<Row> rows, const Style& style);

}  // namespace crashfold::report
