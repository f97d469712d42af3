#include "symbolizer/dwarf/unit_table.h"

#include <queue>

namespace crashfold::dwarf {
namespace {

/// Sweeps over lines and scopes together, with a row wherever either changes.
std::vector<UnitTable::Row> merge(const std::vector<Lines::Row>& lines,
                                  std::vector<Outline::Cover> covers) {
  std::ranges::sort(covers, {}, [](const Outline::Cover& cover) { return cover.range.begin; });
  // Inner scopes come later, so the highest number that is open is the innermost.
  std::priority_queue<std::pair<std::uint32_t, Address>> open;
  std::vector<UnitTable::Row> rows;
  rows.reserve(lines.size());
  UnitTable::Row row{0, kNone, kNone, 0};
  auto line = lines.begin();
  auto cover = covers.begin();
  while (line != lines.end() || cover != covers.end() || !open.empty()) {
    row.address = open.empty() ? ~Address{0} : open.top().second;
    if (line != lines.end()) row.address = std::min(row.address, line->address);
    if (cover != covers.end()) row.address = std::min(row.address, cover->range.begin);

    for (; line != lines.end() && line->address == row.address; ++line) {
      row.file = line->file;
      row.line = line->line;
    }
    for (; cover != covers.end() && cover->range.begin == row.address; ++cover) {
      open.emplace(cover->scope, cover->range.end);
    }
    while (!open.empty() && open.top().second <= row.address) open.pop();
    row.scope = open.empty() ? kNone : open.top().first;

    if (rows.empty() || rows.back().scope != row.scope || rows.back().file != row.file ||
        rows.back().line != row.line) {
      rows.push_back(row);
    }
  }
  rows.shrink_to_fit();
  return rows;
}

}  // namespace

UnitTable build_table(const Unit& unit, const Unit& entries, const NestingOf& nesting_of) {
  Lines lines = read_lines(unit);
  Outline outline = read_outline(entries);
  UnitTable table{.rows = merge(lines.rows, std::move(outline.covers)),
                  .scopes = std::move(outline.scopes),
                  .files = std::move(lines.files)};
  table.scopes.shrink_to_fit();
  const NestingOf any_nesting = [&](const Unit& other) -> const Nesting& {
    return &other == &entries ? outline.nesting : nesting_of(other);
  };
  table.functions.reserve(outline.functions.size());
  for (const std::uint64_t offset : outline.functions) {
    table.functions.push_back(read_function(*entries.file, offset, any_nesting, table.names));
  }
  return table;
}

InlineChain UnitTable::lookup(Address address) const {
  const auto after = std::ranges::upper_bound(rows, address, {}, &Row::address);
  if (after == rows.begin()) return {};
  const Row& row = after[-1];
  const auto at = [&](std::uint32_t file, std::uint32_t line) {
    return file < files.size() ? Location{.file = files[file], .line = line} : Location{};
  };
  Location location = at(row.file, row.line);
  if (row.scope == kNone) return location.file.empty() ? InlineChain{} : InlineChain{location};
  InlineChain chain;
  for (std::uint32_t index = row.scope; index != kNone; index = scopes[index].parent) {
    const Scope& scope = scopes[index];
    location.function = functions[scope.function].name;
    location.noreturn = functions[scope.function].noreturn;
    chain.push_back(location);
    location = at(scope.call_file, scope.call_line);
  }
  return chain;
}

}  // namespace crashfold::dwarf
