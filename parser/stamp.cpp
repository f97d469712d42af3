#include "parser/stamp.h"

#include <fmt/format.h>

#include "proto/pattern.h"

namespace crashfold {
namespace {

/// In one of the layouts of `parse_time`.
std::string with_year(std::string_view text, int year) {
  return fmt::format("Mon {} {}", text.substr(0, text.find('.')), year);
}

}  // namespace

std::optional<Time> Stamp::time(Time limit) const {
  if (has_year) return parse_time(text);
  // The writer's zone may be a day ahead of ours.
  limit += std::chrono::days(1);
  const int year(std::chrono::year_month_day(floor<std::chrono::days>(limit)).year());
  const std::optional<Time> time = parse_time(with_year(text, year));
  return time > limit ? parse_time(with_year(text, year - 1)) : time;
}

std::int64_t Stamp::seconds() const {
  constexpr int kLeapYear = 1972;
  const auto time = parse_time_as_utc(has_year ? std::string(text) : with_year(text, kLeapYear));
  return time.value_or(Time()).time_since_epoch().count();
}

std::optional<Stamp> find_stamp(std::string_view text) {
  static const Pattern stamp(
      R"(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d[.,\d]*(?:Z|[+-]\d\d:?\d\d)?)"
      R"(|(?:[A-Z][a-z]{2} ){2} ?\d\d? \d\d:\d\d:\d\d \d{4})"
      R"(|((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?))");
  constexpr size_t kShortest = 14;
  const Match found = text.size() < kShortest ? Match() : stamp.search(text);
  return found ? std::optional(Stamp{found[0], found[1].empty()}) : std::nullopt;
}

}  // namespace crashfold
