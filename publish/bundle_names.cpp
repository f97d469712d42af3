#include "publish/bundle_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "proto/pattern.h"
#include "proto/text.h"
#include "report/facts.h"

namespace crashfold::publish {

BundleNames::BundleNames(const ReportSettings& settings) {
  // A pattern may spell out a secret, so too little of its hash is shown to confirm a guess.
  constexpr size_t kDigits = 4;
  const std::set patterns(settings.scrub_patterns.begin(), settings.scrub_patterns.end());
  if (!settings.scrubs) {
    scrubbing_ = "-unscrubbed";
  } else if (!patterns.empty()) {
    scrubbing_ = '-' + Key::of(fmt::to_string(fmt::join(patterns, "\n"))).hex().substr(0, kDigits);
  }
}

std::string BundleNames::of(const Group& group) const {
  return fmt::format("crashfold-{}-{}{}.bundle.gz", report::short_id(group.id), group.count,
                     scrubbing_);
}

std::optional<BundleNames::Contents> BundleNames::read(std::string_view name,
                                                       std::span<const std::string> groups) const {
  static const Pattern form(R"(^crashfold-(\w+)-(\d{1,15})(-\w+)?\.bundle\.gz$)");
  const Match parts = form.search(name);
  for (const std::string& group : groups) {
    if (parts[1] != report::short_id(group)) continue;
    return Contents{group, parse_number(parts[2]).value_or(0), parts[3] == scrubbing_};
  }
  return std::nullopt;
}

}  // namespace crashfold::publish
