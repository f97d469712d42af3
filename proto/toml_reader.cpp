#include "proto/toml_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "proto/error.h"

namespace crashfold {

void TomlReader::read_tables(
    std::string_view toml, std::span<const std::string_view> kinds,
    const std::function<void(std::string_view kind, const toml::table&)>& visit) const {
  try {
    for (const toml::table document = toml::parse(toml); const auto& [key, value] : document) {
      if (std::ranges::count(kinds, key.str()) == 0 || !value.is_array_of_tables())
        refuse(key.source(), fmt::format("expected [[{}]]", fmt::join(kinds, "]] or [[")));
      for (const toml::node& table : *value.as_array()) visit(key.str(), *table.as_table());
    }
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
}

void TomlReader::refuse(const toml::source_region& where, std::string_view problem) const {
  fail("{}:{}: {}", origin_, where.begin.line, problem);
}

std::string TomlReader::origin_of(const toml::node& value) const {
  return fmt::format("{}:{}", origin_, value.source().begin.line);
}

bool TomlReader::truth(const toml::node& value) const {
  if (!value.is_boolean()) refuse(value.source(), "expected true or false");
  return value.value_or(false);
}

int TomlReader::number(const toml::node& value, int most) const {
  const std::int64_t number = value.value_exact<std::int64_t>().value_or(-1);
  if (number < 0 || number > most)
    refuse(value.source(), fmt::format("expected a number from 0 to {}", most));
  return static_cast<int>(number);
}

std::string TomlReader::text(const toml::node& value) const {
  std::string result = value.value_exact<std::string>().value_or("");
  if (result.empty()) refuse(value.source(), "expected some text in quotes");
  return result;
}

std::vector<std::string> TomlReader::texts(const toml::node& value) const {
  if (!value.is_array()) return {text(value)};
  if (value.as_array()->empty()) refuse(value.source(), "this list is empty");
  std::vector<std::string> result;
  for (const toml::node& item : *value.as_array()) result.push_back(text(item));
  return result;
}

Pattern TomlReader::pattern(const toml::node& value) const {
  const std::string expression = text(value);
  try {
    return Pattern(expression);
  } catch (const Error& error) {
    refuse(value.source(), error.what());
  }
}

size_t TomlReader::choice(const toml::node& value, std::string_view what,
                          std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text(value));
  if (found == names.end()) {
    refuse(value.source(),
           fmt::format("the {} is {} or {}", what, fmt::join(names.first(names.size() - 1), ", "),
                       names.back()));
  }
  return found - names.begin();
}

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace crashfold
