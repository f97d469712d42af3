#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crashfold::report {

enum class Tone : std::uint8_t { plain, dim, strong, alert, fresh };

/// Where text is going. The default is a file or pipe: no colour, and nothing cut.
struct Style {
  bool colour = false;
  size_t width = 0;

  /// Too narrow for every detail: the least useful give way, so that names needn't.
  [[nodiscard]] bool is_narrow() const { return width > 0 && width < 100; }
  /// `text` must be printable already.
  [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
};

/// `text` without what could act on a terminal or mislead its reader: escape sequences, control
/// characters other than newline and tab, overrides of direction, and bytes that aren't UTF-8.
std::string printable(std::string_view text);

/// `printable`, with spaces for newlines and tabs.
std::string one_line(std::string_view text);

/// Counts each code point as one.
size_t columns(std::string_view text);

enum class Cut : std::uint8_t { never, end, start };

/// At most `width` columns, with "…" for what was cut.
std::string clip(std::string_view text, size_t width, Cut cut = Cut::end);

}  // namespace crashfold::report
