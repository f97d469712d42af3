#include "settings/durations.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {

std::optional<std::chrono::milliseconds> parse_duration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr double kDay = 86400e3;
  constexpr double kLongest = 100 * 365 * kDay;  // Any clock can add this.
  constexpr std::array<Unit, 7> kUnits{
      {{"ms", 1}, {"", 1e3}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", kDay}, {"w", 7 * kDay}}};
  double count = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), count, std::chars_format::fixed);
  const auto* unit = std::ranges::find(kUnits, std::string_view(end, text.end()), &Unit::first);
  if (error != std::errc() || unit == kUnits.end() || !(count >= 0)) return std::nullopt;
  return std::chrono::milliseconds(std::llround(std::min(count * unit->second, kLongest)));
}

Time parse_when(std::string_view option, const std::string& text) {
  // A bare number might be a year.
  if (const auto age = parse_duration(text); age && !is_digit(text.back())) {
    return std::max(now() - std::chrono::ceil<std::chrono::seconds>(*age), Time());
  }
  for (const char* rest : {"", ":00", " 00:00:00"}) {
    if (const auto time = parse_time(text + rest)) return *time;
  }
  fail("{}: \"{}\" is neither an age, such as 30m, 24h or 7d, nor a date, such as 2026-03-01",
       option, text);
}

}  // namespace crashfold
