#pragma once

#include <toml++/toml.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/pattern.h"

namespace crashfold {

/// Reads the values of a TOML file that a user wrote. Each refusal is an `Error` with the file and
/// line.
class TomlReader {
 public:
  explicit TomlReader(std::string_view origin) : origin_(origin) {}

  /// Visits each `[[kind]]` table, in order within its kind. Anything else in the text is refused.
  void read_tables(
      std::string_view toml, std::span<const std::string_view> kinds,
      const std::function<void(std::string_view kind, const toml::table&)>& visit) const;

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const;
  /// "rules.toml:12"
  [[nodiscard]] std::string origin_of(const toml::node& value) const;

  [[nodiscard]] bool truth(const toml::node& value) const;
  [[nodiscard]] int number(const toml::node& value, int most) const;
  [[nodiscard]] std::string text(const toml::node& value) const;
  /// A list, or one text.
  [[nodiscard]] std::vector<std::string> texts(const toml::node& value) const;
  [[nodiscard]] Pattern pattern(const toml::node& value) const;
  /// Which of `names` it is.
  [[nodiscard]] size_t choice(const toml::node& value, std::string_view what,
                              std::span<const std::string_view> names) const;

 private:
  std::string_view origin_;
};

/// `text` in quotes, as TOML spells it.
std::string toml_string(std::string_view text);

}  // namespace crashfold
