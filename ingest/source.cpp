#include "ingest/source.h"

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {

void Source::complete(Event& event) const {
  using enum Evidence::Basis;
  if (event.source.empty()) event.source = name;
  if (!labels.project.empty()) event.project = labels.project;
  if (!labels.release.empty()) event.release = labels.release;
  for (const auto& [key, value] : labels.tags) event.tags[key] = value;
  if (!job.empty() && (event.job.empty() || !file.names_job)) event.job = job;
  if (!event.time) event.time = modified ? *modified : now();

  Evidence& evidence = event.evidence;
  if (evidence.basis == unique) return;
  if (equal_logs == EqualLogs::copies) {
    evidence.basis = position;  // Only what the trace itself says tells it from another.
  } else if (equal_logs == EqualLogs::runs &&
             (evidence.basis == content || evidence.basis == time)) {
    // The same file, untouched, is still the same run.
    KeyBuilder run;
    file.path == 0 ? run.add(Key::unique()) : run.add(file.inode).add(file.modified);
    event.key = run.add(event.key).take();
    evidence = {};
  } else if (evidence.file.path == 0 && (evidence.basis == content || !event.job.empty() ||
                                         (evidence.basis == time && evidence.may_be_partial))) {
    // Logs that each end in their process's death may be ranks'. Others may be windows of one.
    evidence.file = file;
  }
}

std::string job_named_by(std::string_view path) {
  static const Pattern named(
      R"(^(?:(?:slurm|lsf|flux)[-._](\d+(?:_\d+)?)\.(?:out|err|log)|.+\.[oe](\d{3,}(?:[-.]\d+)?)))"
      R"((?:\.(?:gz|xz|zst|bz2))?$)");
  const Match found = named.search(file_name(path));
  return std::string(std::max(found[1], found[2]));
}

}  // namespace crashfold
