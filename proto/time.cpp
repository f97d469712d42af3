#include "proto/time.h"

#include <fmt/chrono.h>

#include <ctime>

#include "proto/text.h"

namespace crashfold {
namespace {

std::optional<Time> parse(std::string_view text, std::time_t (*zoneless)(std::tm*)) {
  const std::string terminated(text);
  for (const char* layout : {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d %T", "%a %b %d %T %Y"}) {
    std::tm fields{};
    const char* rest = strptime(terminated.c_str(), layout, &fields);
    if (rest == nullptr) continue;
    while (*rest == '.' || *rest == ',' || is_digit(*rest)) ++rest;
    std::tm zone{};
    const bool zoned = contains(rest, "UTC") || strptime(rest, "%z", &zone) != nullptr;
    fields.tm_isdst = -1;
    return Time(std::chrono::seconds(zoned ? timegm(&fields) - zone.tm_gmtoff : zoneless(&fields)));
  }
  return std::nullopt;
}

}  // namespace

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::string format_time(Time time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(time.time_since_epoch().count()));
}

std::optional<Time> parse_time(std::string_view text) { return parse(text, mktime); }

std::optional<Time> parse_time_as_utc(std::string_view text) { return parse(text, timegm); }

}  // namespace crashfold
