#pragma once

#include <future>
#include <map>
#include <mutex>
#include <unordered_set>

#include "ingest/decoder.h"
#include "ingest/inputs.h"
#include "ingest/stack_cache.h"
#include "input/unpack.h"
#include "spool/drain.h"

namespace crashfold {

/// A command's way from inputs to symbolized batches. It also keeps their warnings and summary.
class Pipeline {
 public:
  Pipeline(const InputRequest& request, const Settings& settings, const ReadingSinks& sinks);

  /// Reads one file, stream or spool's entry to its end, whatever it holds.
  void read(const std::string& path);
  /// Whether a path that was found in a folder is worth reading.
  [[nodiscard]] bool wants(const std::string& path) const;

  /// For a caller that feeds an input itself, and then passes its summary on.
  std::unique_ptr<Decoder> decoder_for(const std::string& name, const LogFile& file,
                                       std::optional<Time> modified);
  void add_summary(std::string_view source, const ParseSummary& parsed);
  void add_failure(const std::string& message);

  void expect(std::optional<std::uint64_t> total_bytes) { progress_.total_bytes = total_bytes; }
  /// Counts bytes as read, and gives out the batch if it is due.
  void advance(std::uint64_t bytes);
  /// Returns when the sink has had every crash so far.
  void give_batch();
  ReadingSummary finish();

 private:
  using Clock = std::chrono::steady_clock;

  void read_log(Log& log, const std::function<void()>& count_bytes);
  void read_entry(const Path& folder, const SpoolEntry& entry);
  void count(size_t crashes);
  /// Symbolizes the batch on one thread and gives it out on another, while reading goes on.
  void pass_batch_on();
  void symbolize(Batch& batch);
  /// Gives each distinct warning once, after its `source` if it has one.
  void warn_once(const std::string& warning, std::string_view source = {});

  const InputRequest& request_;
  const Labels& labels_;
  const SymbolPaths& symbols_;
  bool values_;
  const ReadingSinks& sinks_;
  Batcher batcher_;
  StackCache cache_;
  Clock::time_point batch_start_;
  std::uint64_t pauses_ = 0;
  std::map<Path, Drain> drains_;
  std::set<Path> emptied_;  ///< The spools whose entries go once they are stored.
  std::vector<std::pair<Drain*, SpoolEntry>> taken_;
  std::mutex warning_mutex_;
  std::unordered_set<std::string> warned_;
  Progress progress_;
  ReadingSummary summary_;
  // Last, so that they end before what they use does. The second starts the first.
  std::future<void> giving_;
  std::future<void> symbolizing_;
};

}  // namespace crashfold
