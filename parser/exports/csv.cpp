#include <algorithm>

#include "parser/exports/records.h"
#include "parser/exports/table.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::exports {
namespace {

constexpr size_t npos = std::string_view::npos;

char separator_in(std::string_view line) {
  return std::ranges::max({',', ';', '\t'}, {},
                          [&](char c) { return std::ranges::count(line, c); });
}

/// Reads the record at `at` as RFC 4180 has it. Returns where it ends, or nothing if it doesn't.
std::optional<size_t> read_record(std::string_view text, size_t at, char separator,
                                  std::vector<Field>& fields) {
  const std::array stops{separator, '\n'};
  for (;; ++at) {
    Field& field = fields.emplace_back(Field{.start = at});
    while (text.substr(at).starts_with('"')) {
      const size_t quote = std::min(text.find('"', at + 1), text.size());
      field.value.append(
          text.substr(at + (at == field.start ? 1 : 0), quote - at - (at == field.start ? 1 : 0)));
      at = std::min(quote + 1, text.size());
    }
    field.end = std::min(text.find_first_of({stops.data(), stops.size()}, at), text.size());
    field.value.append(text.substr(at, field.end - at));
    at = field.end;
    if (at < text.size() && text[at] == separator) continue;
    if (field.value.ends_with('\r')) field.value.pop_back();
    return at < text.size() ? std::optional(at + 1) : std::nullopt;
  }
}

std::vector<Field> fields_in(std::string_view line, char separator) {
  std::vector<Field> fields;
  read_record(line, 0, separator, fields);
  return fields;
}

bool is_header(const std::vector<Field>& fields) {
  static const Pattern name(R"(^(?:[A-Za-z_@][\w@.()/\[\]-]*(?: \S+){0,2})?$)");
  return fields.size() > 1 &&
         std::ranges::all_of(fields,
                             [](const Field& field) { return name.occurs_in(field.value); }) &&
         std::ranges::any_of(fields, [](const Field& field) {
           return names_time(field.value) || names_text(field.value);
         });
}

}  // namespace

bool begins_csv(std::string_view line, std::string_view next) {
  static const Pattern headless(R"re(^"?(?:1\d{9,18}|\d{4}-\d\d-\d\dT[\d:.]+Z)"?[,;][^\d ])re");
  if (line.find_first_of(",;\t") == npos) return false;
  const char separator = separator_in(line);
  return headless.occurs_in(line) ||
         (is_header(fields_in(line, separator)) && contains(next, {&separator, 1}));
}

Table read_csv(std::string_view text, bool has_ended) {
  Table table;
  const auto line_at = [&](size_t at) { return text.substr(at, text.find('\n', at) - at); };
  while (!begins_csv(line_at(table.size), ",;\t")) {
    if (!table.add_plain_line(text, has_ended)) return table;
  }
  const char separator =
      separator_in(line_at(table.size).substr(0, line_at(table.size).find(" \"")));
  const std::vector<Field> first = fields_in(line_at(table.size), separator);
  const bool has_header = is_header(first);
  std::vector<size_t> columns;
  columns.reserve(first.size());
  for (const Field& field : first)
    columns.push_back(table.column(has_header ? field.value : std::to_string(columns.size())));
  if (has_header) table.size = std::min(table.size + line_at(table.size).size() + 1, text.size());
  while (table.size < text.size()) {
    std::vector<Field> fields;
    const std::optional<size_t> end = read_record(text, table.size, separator, fields);
    if (!end && !has_ended) break;
    if (fields.size() != columns.size()) {
      // Its lines stay as they are, and a stray quote can't make each of them read on to the end.
      while (table.size < end.value_or(text.size())) table.add_plain_line(text, true);
      continue;
    }
    for (size_t i = 0; i < fields.size(); ++i) fields[i].column = columns[i];
    table.rows.push_back({std::move(fields)});
    table.size = end.value_or(text.size());
  }
  return table;
}

}  // namespace crashfold::exports
