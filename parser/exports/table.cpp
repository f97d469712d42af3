#include "parser/exports/table.h"

namespace crashfold::exports {

size_t Table::column(std::string_view name) {
  const auto [place, is_new] = places_.try_emplace(std::string(name), columns.size());
  if (is_new) columns.emplace_back(name);
  return place->second;
}

bool Table::add_plain_line(std::string_view text, bool has_ended) {
  const size_t end = std::min(text.find('\n', size), text.size());
  if (size >= text.size() || (end == text.size() && !has_ended)) return false;
  const std::string_view line = text.substr(size, end - size);
  if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
    rows.push_back({{{kPlain, std::string(line), size, end}}});
    plain_bytes += line.size();
  }
  size = std::min(end + 1, text.size());
  return true;
}

}  // namespace crashfold::exports
