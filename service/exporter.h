#pragma once

#include "proto/bundle.h"
#include "report/bug_report.h"
#include "report/scrubber.h"
#include "report/source_links.h"
#include "settings/settings.h"

namespace crashfold {

/// Prepares what leaves for a tracker, a chat or another site: scrubbed unless the settings say
/// otherwise, and linked to its source. Safe from any thread.
class Exporter {
 public:
  explicit Exporter(const Settings& settings);

  /// `reserve` is how many bytes of the tracker's limit the caller will add itself.
  [[nodiscard]] report::BugReport report(GroupDetail group, report::Markup markup,
                                         report::Frames frames = report::Frames::folded,
                                         size_t reserve = 0) const;

  /// The contents of a file, in gzip, that `ingest` takes.
  [[nodiscard]] std::string bundle(Bundle bundle) const;

  /// A URL, or an empty one, for each of the sample's verdicts. `group` must not be scrubbed yet.
  [[nodiscard]] std::vector<std::string> source_links(const GroupDetail& group) const;

  /// For a `GroupDetail` or a `GroupList`.
  template <typename Value>
  [[nodiscard]] Value scrubbed(Value value) const {
    if (!keeps_values_) withhold_values(value);
    if (private_) report::scrub(value, *private_);
    return value;
  }

 private:
  static void withhold_values(GroupList& /*list*/) {}
  static void withhold_values(GroupDetail& group) { drop_values(group.sample); }
  static void withhold_values(Submit& crashes) {
    for (Sample& sample : crashes.stacks) {
      drop_values(sample.received);
      drop_values(sample.symbolized);
    }
  }

  bool keeps_values_;
  std::optional<report::Private> private_;
  std::vector<report::SourceUrl> trees_;
};

}  // namespace crashfold
