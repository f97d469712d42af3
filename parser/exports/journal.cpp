// journalctl's `export` and `verbose` output.

#include <cstring>
#include <utility>

#include "parser/exports/table.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::exports {
namespace {

const Pattern& verbose_heading() {
  static const Pattern heading(R"(^[A-Z][a-z]{2} (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+ \S+) \[s=)");
  return heading;
}

/// A value with a newline or a control character follows its name's line, behind its length.
std::optional<Field> binary_value(std::string_view text, size_t at) {
  std::uint64_t length = 0;
  if (text.size() - at < sizeof length) return std::nullopt;
  std::memcpy(&length, &text[at], sizeof length);
  at += sizeof length;
  if (length >= text.size() - at) return std::nullopt;
  return Field{.value = std::string(text.substr(at, length)), .start = at, .end = at + length};
}

}  // namespace

bool begins_journal(std::string_view line, std::string_view /*next*/) {
  return line.starts_with("__CURSOR=") || line.starts_with("__REALTIME_TIMESTAMP=") ||
         verbose_heading().occurs_in(line);
}

Table read_journal(std::string_view text, bool has_ended) {
  static const Pattern assignment(R"(^( {4})?([A-Z_][A-Z0-9_]*)(=|$))");
  Table table;
  Row row;
  const auto end_row = [&](size_t at) {
    if (!row.fields.empty()) table.rows.push_back(std::exchange(row, {}));
    table.size = at;
  };
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    if (end == text.size() && !has_ended) break;
    std::string_view line = text.substr(at, end - at);
    if (line.ends_with('\r')) line.remove_suffix(1);
    const Match name = assignment.search(line);
    // Verbose output indents a value's further lines as far as its first.
    const size_t indent =
        row.fields.empty() ? 0 : table.columns[row.fields.back().column].size() + 5;
    if (const Match heading = verbose_heading().search(line)) {
      end_row(at);
      row.fields.push_back({table.column("time"), std::string(heading[1])});
    } else if (name && name[3] == "=") {
      row.fields.push_back({table.column(name[2]), std::string(line.substr(name.end)), at, end});
    } else if (indent > 0 && line.size() >= indent && trim(line.substr(0, indent)).empty()) {
      row.fields.back().value.append("\n").append(line.substr(indent));
      row.fields.back().end = end;
    } else if (std::optional<Field> binary = name && indent > 0 && end < text.size()
                                                 ? binary_value(text, end + 1)
                                                 : std::nullopt) {
      binary->column = table.column(name[2]);
      end = binary->end;
      row.fields.push_back(std::move(*binary));
    } else if (name && indent > 0 && !has_ended) {
      return table;
    } else {
      end_row(at);
      table.add_plain_line(text, true);
    }
  }
  if (has_ended) end_row(text.size());
  return table;
}

}  // namespace crashfold::exports
