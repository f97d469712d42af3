#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "correlate/record_matcher.h"
#include "ingest/caught.h"

namespace crashfold {

/// Takes the crashes of one running command from any thread, and keeps them from a thread of its
/// own, so that neither symbols nor a busy store hold the command up.
class RunCollector {
 public:
  using Sink = std::function<void(const Caught&)>;

  /// `own` is where the command's handlers spool. An entry leaves it once its crash is safe.
  RunCollector(const Settings& settings, const Spool& own, std::optional<std::string> gate,
               Sink sink, const Warning& warning);
  RunCollector(const RunCollector&) = delete;
  RunCollector& operator=(const RunCollector&) = delete;
  /// Keeps all that is left, the records that reached only the spool included.
  ~RunCollector();

  /// Open files of the modules of the crashes that are added next.
  void add_binaries(const SharedFiles& binaries);
  void add_record(Crash&& crash);
  void add_text(Crash&& crash);
  /// Those that are spooled from now on are removed unread.
  void ignore_later_records();
  /// Whether the handler has reported a signal in process `pid`.
  bool has_crashed(pid_t pid);

 private:
  void work();
  void admit(Crash&& record);
  void admit_spooled();
  void keep_all(std::vector<Crash> crashes, const SharedFiles& binaries);

  const Spool& own_;
  Sink sink_;
  std::optional<std::string> gate_;
  StackCache cache_;
  Delivery delivery_;

  std::mutex mutex_;
  std::condition_variable changed_;
  RecordMatcher matcher_;
  std::unordered_set<Key> admitted_;
  std::unordered_set<std::int64_t> crashed_;
  std::map<std::pair<dev_t, ino_t>, SharedFiles::value_type> binaries_;
  bool ignores_records_ = false;
  bool ended_ = false;
  std::thread thread_;
};

}  // namespace crashfold
