#pragma once

#include <map>

#include "ingest/batch.h"
#include "proto/job.h"

namespace crashfold {

/// Gathers the crashes and last words of logs, and sorts them into jobs. A file is one job, unless
/// it or its name says otherwise; the files of a job's ranks are one together.
class JobLogs {
 public:
  struct Job {
    std::string source;
    JobRecord record;
  };

  /// The batch needs its particulars. These two may be called at once, from two threads.
  void add(Batch& batch, std::vector<Signature> signatures);
  void add_log(const std::string& source, std::vector<Remark>&& remarks);

  /// In the order of their first logs. `job` names them all, if it is given.
  std::vector<Job> take(const std::string& job);

 private:
  std::vector<Crash> stacks_;
  std::vector<Signature> signatures_;
  std::map<std::string, std::vector<JobDeath>> deaths_;  ///< By source.
  std::vector<std::pair<std::string, std::vector<Remark>>> logs_;
};

}  // namespace crashfold
