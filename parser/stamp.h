#pragma once

#include <optional>
#include <string_view>

#include "proto/time.h"

namespace crashfold {

/// A date and time in a log.
struct Stamp {
  std::string_view text;  ///< With any fraction of a second.
  bool has_year = true;   ///< syslog prints none.

  /// With no zone it is local. With no year it is the latest such time that isn't after `limit`.
  [[nodiscard]] std::optional<Time> time(Time limit) const;
  /// What the text says, whatever the reader's zone and whenever it is read.
  [[nodiscard]] std::int64_t seconds() const;
};

std::optional<Stamp> find_stamp(std::string_view text);

}  // namespace crashfold
