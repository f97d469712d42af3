#pragma once

#include <string>
#include <vector>

#include "proto/requests.h"
#include "report/facts.h"
#include "report/terminal.h"

namespace crashfold::report {

/// What one ingest did.
struct IngestSummary {
  struct Entry {
    Group group;
    std::int64_t added = 0;
    bool is_new = false;
  };

  std::int64_t crashes = 0;
  std::int64_t repeats = 0;
  std::int64_t assumed_copies = 0;
  std::int64_t assumed_runs = 0;
  std::int64_t group_count = 0;
  std::int64_t new_groups = 0;
  std::vector<Entry> entries;                           ///< Those to show.
  std::map<std::string, std::vector<Similar>> similar;  ///< To each new one of them.
};

std::string ingest_text(const IngestSummary& summary, const Style& style);

/// One group's gain, while a live log is read.
std::string news_line(const IngestSummary::Entry& entry, Time now, const Style& style);

std::string list_text(const GroupList& list, Time now, const Style& style,
                      const Filter& filter = {});

/// " since 2026-03-01 12:00 UTC": what follows the totals of a filtered list.
std::string scope_of(const Filter& filter, const Quote& quote);

/// "512 crashes in 2 groups"
std::string crashes_in_groups(std::int64_t crashes, std::int64_t groups);

}  // namespace crashfold::report
