#include "report/table.h"

#include <algorithm>

namespace crashfold::report {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kNarrowest = 12;
/// Where nothing is cut, a longer cell pushes its own row aside instead of widening all.
constexpr size_t kWidestAligned = 64;

bool runs_on(const Row& row, size_t column, size_t column_count) {
  return row.size() < column_count && column + 1 == row.size();
}

std::vector<size_t> natural_widths(const std::vector<Column>& layout,
                                   const std::vector<Row>& rows) {
  std::vector<size_t> widths(layout.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t size = runs_on(row, i, layout.size()) ? 1 : columns(row[i].text);
      if (size > 0) widths[i] = std::max({widths[i], size, layout[i].title.size()});
    }
  }
  return widths;
}

/// Takes from the widest column that can give, until the table fits.
void shrink(std::vector<size_t>& widths, const std::vector<Column>& layout, size_t available) {
  size_t total = 0;
  for (size_t& width : widths) {
    width = std::min(width, available);
    total += width == 0 ? 0 : kGap + width;
  }
  const auto spare = [&](const size_t& width) {
    return layout[&width - widths.data()].cut == Cut::never ? 0 : width;
  };
  for (; total > available; --total) {
    size_t& widest = *std::ranges::max_element(widths, {}, spare);
    if (spare(widest) <= kNarrowest) return;
    --widest;
  }
}

std::string line(const Row& row, const std::vector<Column>& layout,
                 const std::vector<size_t>& widths, const Style& style) {
  std::string text;
  size_t used = 0;
  for (size_t i = 0; i < row.size(); ++i) {
    if (widths[i] == 0) continue;
    used += kGap;
    const size_t rest = std::max(style.width, used + kNarrowest) - used;
    const size_t room = runs_on(row, i, layout.size()) ? rest : widths[i];
    const std::string cell = clip(row[i].text, room, style.width == 0 ? Cut::never : layout[i].cut);
    const size_t padding = widths[i] - std::min(widths[i], columns(cell));
    text.append(kGap + (layout[i].align_right ? padding : 0), ' ');
    text += style.paint(row[i].tone, cell);
    text.append(layout[i].align_right ? 0 : padding, ' ');
    used += widths[i];
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text + '\n';
}

}  // namespace

std::string table(const std::vector<Column>& layout, std::vector<Row> rows, const Style& style) {
  for (Row& row : rows) {
    for (Cell& cell : row) cell.text = one_line(cell.text);
  }
  std::vector<size_t> widths = natural_widths(layout, rows);
  if (style.width > 0) {
    shrink(widths, layout, style.width);
  } else {
    for (size_t& width : widths) width = std::min(width, kWidestAligned);
  }
  std::string text;
  if (std::ranges::any_of(layout, [](const Column& column) { return !column.title.empty(); })) {
    Row heading;
    for (const Column& column : layout) heading.push_back({std::string(column.title), Tone::dim});
    text = line(heading, layout, widths, style);
  }
  for (const Row& row : rows) text += line(row, layout, widths, style);
  return text;
}

}  // namespace crashfold::report
