#pragma once

#include <cstdint>
#include <string_view>

namespace crashfold::daemon {

/// syslog's priorities.
enum class Level : std::uint8_t { error = 3, warning = 4, info = 6 };

/// Writes one line to standard error, with its priority if that is the journal. Safe from any
/// thread and with any client's text. A flood of lines of one level is thinned out.
void log(Level level, std::string_view message);

}  // namespace crashfold::daemon
