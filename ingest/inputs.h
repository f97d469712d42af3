#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingest/batch.h"
#include "ingest/source.h"
#include "proto/job.h"
#include "settings/settings.h"
#include "spool/spool.h"

namespace crashfold {

struct Progress {
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> total_bytes;
  std::uint64_t crashes = 0;
};

/// Who hears about a reading. What these throw ends it. `batch` and `warning` may be called on
/// other threads: `batch` one call at a time, and never beside `live`.
struct ReadingSinks {
  std::function<void(Batch&)> batch;
  std::function<void(const std::string&)> warning;  ///< Each distinct one once.
  std::function<void(const Progress&)> progress;    ///< After every block.
  /// The input is being written as it is read, so crashes are news from now on. May come again.
  std::function<void()> live = [] {};
  /// If it is set, each log is read as one job's, and this hears of its end.
  std::function<void(const std::string& source, std::vector<Remark>&&)> job_log;
};

struct InputRequest {
  std::vector<std::string> names;  ///< Files and folders. None means standard input.
  std::string job;
  EqualLogs equal_logs = EqualLogs::by_evidence;
  Batcher::Keep keep = Batcher::Keep::events;
  /// The sink commits before it returns, so a spool that is named here is emptied.
  bool stores = false;
};

struct ReadingSummary {
  std::uint64_t inputs = 0;  ///< Read to their ends.
  std::uint64_t inputs_without_trace = 0;
  std::uint64_t signals_without_trace = 0;
  std::uint64_t failures = 0;  ///< Inputs that couldn't be read. Each had its warning.
};

/// Parses and symbolizes files, folders and standard input, be they text, the handler's records
/// or archives of either.
/// A batch spans inputs, and is given out when it is full or a second old, or when a stream pauses.
/// One bad input doesn't stop the others.
ReadingSummary read_inputs(const InputRequest& request, const Settings& settings,
                           const ReadingSinks& sinks);

/// The same, but reads on as the inputs grow, are rotated or appear, until SIGINT or SIGTERM.
ReadingSummary follow_inputs(const InputRequest& request, const Settings& settings,
                             const ReadingSinks& sinks);

/// The same for the entries of one spool, and nothing else in its folder.
ReadingSummary read_spool(const Spool& spool, const Settings& settings, const ReadingSinks& sinks);

}  // namespace crashfold
