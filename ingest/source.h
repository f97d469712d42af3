#pragma once

#include <optional>
#include <string>

#include "proto/crash.h"

namespace crashfold {

/// What to make of a log whose text was read before, where nothing else tells.
enum class EqualLogs : std::uint8_t { by_evidence, copies, runs };

/// What is known of an input, besides its bytes.
struct Source {
  std::string name;
  Labels labels;    ///< They beat a crash's own.
  std::string job;  ///< Likewise.
  std::optional<Time> modified;
  LogFile file;
  EqualLogs equal_logs = EqualLogs::by_evidence;

  /// Gives an event what its source says, and a time if it printed none.
  void complete(Event& event) const;
};

/// The job that a scheduler has named its output after, as in slurm-8812.out. Or empty.
std::string job_named_by(std::string_view path);

}  // namespace crashfold
