#include "ingest/job_logs.h"

#include <algorithm>
#include <set>

#include "ingest/source.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// A log's place in a series such as rank.0/stderr, rank.1/stderr…
struct Seat {
  std::string series;  ///< Its path up to its last number.
  std::int64_t rank = 0;
};

std::optional<Seat> seat_of(std::string_view path) {
  static const Pattern numbered(R"(^(.*\D|)(\d{1,7})(?:[^\d/]*/)?[^\d/]*$)");
  const Match found = job_named_by(path).empty() ? numbered.search(path) : Match();
  if (!found) return std::nullopt;
  return Seat{std::string(found[1]), *parse_number(found[2])};
}

std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

/// Ranks count from 0, as dates and builds don't.
std::set<std::string> series_of_ranks(const auto& logs) {
  std::map<std::string, std::set<std::int64_t>> numbers;
  for (const auto& [source, remarks] : logs) {
    if (const auto seat = seat_of(source)) numbers[seat->series].insert(seat->rank);
  }
  std::set<std::string> series;
  for (const auto& [name, ranks] : numbers) {
    if (ranks.size() > 1 && ranks.contains(0)) series.insert(name);
  }
  return series;
}

/// A scheduler names a job as it ends, so a death is that of the next job that is named.
void spread_jobs(std::vector<JobDeath>& deaths) {
  const auto last = std::find_if(deaths.rbegin(), deaths.rend(),
                                 [](auto& death) { return !death.event.job.empty(); });
  if (last == deaths.rend()) return;
  std::string job = last->event.job;
  for (JobDeath& death : deaths | std::views::reverse) {
    if (!death.event.job.empty()) job = death.event.job;
    death.event.job = job;
  }
}

}  // namespace

void JobLogs::add(Batch& batch, std::vector<Signature> signatures) {
  const auto first = static_cast<std::uint32_t>(stacks_.size());
  for (Sample& sample : batch.submit.stacks) stacks_.push_back(std::move(sample.symbolized));
  std::ranges::move(signatures, std::back_inserter(signatures_));
  for (size_t i = 0; i < batch.size(); ++i) {
    Occurrence& event = batch.submit.occurrences[i];
    Particulars& own = batch.particulars[i];
    std::vector<JobDeath>& deaths = deaths_[event.source];
    deaths.push_back(
        {first + event.stack, std::move(event), std::move(own.message), std::move(own.quotes)});
  }
}

void JobLogs::add_log(const std::string& source, std::vector<Remark>&& remarks) {
  logs_.emplace_back(source, std::move(remarks));
}

std::vector<JobLogs::Job> JobLogs::take(const std::string& job) {
  std::vector<Job> jobs;
  std::map<std::string, size_t> places;
  std::vector<std::map<std::uint32_t, std::uint32_t>> stacks_of_jobs;
  const auto place_of = [&](const std::string& id, const std::string& source) {
    const auto [place, is_new] = places.try_emplace(id.empty() ? '/' + source : id, jobs.size());
    if (is_new) {
      jobs.push_back({source, {.job = id}});
      stacks_of_jobs.emplace_back();
    }
    return place->second;
  };
  // A spool's or a bundle's crashes come with no log.
  std::set<std::string> listed;
  for (const auto& [source, remarks] : logs_) listed.insert(source);
  for (const auto& [source, deaths] : deaths_) {
    if (!listed.contains(source)) logs_.emplace_back(source, std::vector<Remark>());
  }
  const std::set<std::string> series = series_of_ranks(logs_);
  for (auto& [source, remarks] : logs_) {
    std::vector<JobDeath> deaths = std::move(deaths_[source]);
    const std::optional<Seat> seat = seat_of(source);
    const bool is_ranks = seat && series.contains(seat->series);
    // The launcher's own log lies beside its ranks'.
    const auto beside = series.lower_bound(folder_of(source));
    const bool is_beside = beside != series.end() && beside->starts_with(folder_of(source));
    const bool is_dumped = !deaths.empty() && stacks_[deaths.front().stack].dumped;
    const std::string home = is_dumped && deaths.front().event.job.empty() ? folder_of(source) + '.'
                             : is_ranks                                    ? folder_of(seat->series)
                             : is_beside                                   ? folder_of(*beside)
                                                                           : source;
    const auto complete = [&](Event& event) {
      event.source = source;
      if (is_ranks && !event.rank) event.rank = seat->rank;
    };
    spread_jobs(deaths);
    const std::string named = job.empty() ? job_named_by(source) : job;
    const auto id_of = [&](const Event& event) {
      return !named.empty() || home != source ? named : event.job;
    };
    std::optional<size_t> place;
    for (JobDeath& death : deaths) {
      place = place_of(id_of(death.event), home);
      JobRecord& record = jobs[*place].record;
      if (record.job.empty()) record.job = death.event.job;
      const auto [own, is_new] =
          stacks_of_jobs[*place].try_emplace(death.stack, record.stacks.size());
      if (is_new) {
        record.stacks.push_back(stacks_[death.stack]);
        record.signatures.push_back(signatures_[death.stack]);
      }
      death.stack = own->second;
      complete(death.event);
      record.deaths.push_back(std::move(death));
    }
    JobRecord& last = jobs[place ? *place : place_of(named, home)].record;
    for (Remark& remark : remarks) {
      complete(remark.crash.event);
      last.remarks.push_back(std::move(remark));
    }
  }
  return jobs;
}

}  // namespace crashfold
