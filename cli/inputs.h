#pragma once

#include "cli/flags.h"
#include "ingest/inputs.h"

namespace crashfold::cli {

/// The options of a command that reads crashes.
struct InputOptions : InputRequest {
  bool json = false;
  bool follows = false;
  Settings settings;

  void declare(Flags& flags);
};

/// Reads the inputs, with warnings and progress on standard error. `live` is as in `ReadingSinks`.
ReadingSummary read_batches(const InputOptions& options, std::function<void(Batch&)> handle,
                            const std::function<void()>& live,
                            const decltype(ReadingSinks::job_log)& job_log = {});

/// The same, for a command that needs only the exit status.
int for_each_batch(const InputOptions& options, std::function<void(Batch&)> handle);

/// Prints a line of JSON for each crash. `filings` is empty if the batch wasn't stored.
void print_crashes(const Batch& batch, const std::vector<Signature>& signatures,
                   const std::vector<Filing>& filings);

}  // namespace crashfold::cli
