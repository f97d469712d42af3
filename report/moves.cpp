#include "report/moves.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/facts.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

constexpr size_t kMaxMoves = 30;

std::string problem(Unresolved why) {
  switch (why) {
    case Unresolved::binary_missing:
      return "not found";
    case Unresolved::binary_unreadable:
      return "unreadable";
    case Unresolved::binary_mismatch:
      return "another build was found";
    case Unresolved::outside_code:
      return "address outside its code";
    default:
      return "no debug info";
  }
}

}  // namespace

std::string moves_table(const Moves& moves, const Style& style) {
  if (moves.moves.empty()) return "";
  std::vector<Row> rows;
  for (const Move& move : std::span(moves.moves).first(std::min(moves.moves.size(), kMaxMoves))) {
    rows.push_back({{number(move.count)},
                    {short_id(move.from)},
                    {move.from_signature},
                    {short_id(move.to)},
                    {move.to_signature, Tone::strong}});
  }
  const std::string text =
      table({{"CRASHES", Cut::never, true}, {"FROM"}, {" ", Cut::end}, {"TO"}, {" ", Cut::end}},
            rows, style);
  const auto more = std::ssize(moves.moves) - std::ssize(rows);
  return more > 0 ? fmt::format("{}  … and {} more; --json lists all\n", text, number(more)) : text;
}

std::string late_symbols_text(const Moves& moves, const Style& style) {
  if (moves.crashes == 0) return "";
  std::int64_t moved = 0;
  for (const Move& move : moves.moves) moved += move.count;
  const std::string gained =
      counted(moves.crashes, "stored crash", "stored crashes") + " gained names or lines";
  if (moved == 0) return fmt::format("\n{}, and stayed in the same groups.\n", gained);
  return fmt::format("\n{}, and {} moved. The old ids still open.\n\n{}\nNext: crashfold show {}\n",
                     gained, number(moved), moves_table(moves, style),
                     one_line(short_id(moves.moves.front().to)));
}

std::string missing_text(const MissingModules& missing, const Style& style) {
  if (missing.modules.empty()) return "No stored crash lacks symbols.\n";
  std::vector<Row> rows;
  rows.reserve(missing.modules.size());
  for (const MissingModule& module : missing.modules) {
    rows.push_back({{number(module.explains)},
                    {number(module.count)},
                    {number(module.groups)},
                    {module.module, module.explains > 0 ? Tone::strong : Tone::plain},
                    {module.build_id},
                    {problem(module.unresolved)}});
  }
  return table({{"WOULD EXPLAIN", Cut::never, true},
                {"CRASHES", Cut::never, true},
                {"GROUPS", Cut::never, true},
                {"MODULE", Cut::end},
                {"BUILD ID", Cut::end},
                {"WHY"}},
               rows, style) +
         "\nNext: crashfold symbols add DIR\n";
}

}  // namespace crashfold::report
