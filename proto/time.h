#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace crashfold {

using Time = std::chrono::sys_seconds;

Time now();

/// RFC 3339, in UTC: "2026-03-01T12:00:00Z".
std::string format_time(Time time);

/// Reads RFC 3339 and the date-and-time spellings of common loggers. A time with no zone is local.
std::optional<Time> parse_time(std::string_view text);

/// The same, but a time with no zone is in UTC, so that the result is the same everywhere.
std::optional<Time> parse_time_as_utc(std::string_view text);

}  // namespace crashfold
