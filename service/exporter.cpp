#include "service/exporter.h"

#include <unistd.h>

#include <algorithm>

#include "capture/process.h"
#include "input/bundle.h"
#include "os/environment.h"
#include "os/user.h"

namespace crashfold {

Exporter::Exporter(const Settings& settings)
    : keeps_values_(settings.values),
      trees_(settings.reports.source_urls.begin(), settings.reports.source_urls.end()) {
  if (!settings.reports.scrubs) return;
  const std::vector<std::string>& patterns = settings.reports.scrub_patterns;
  private_ = {.patterns = std::vector<Pattern>(patterns.begin(), patterns.end()),
              .home = variable("HOME"),
              .user = user_name(getuid()),
              .host = capture::event_of(getpid()).host};
}

report::BugReport Exporter::report(GroupDetail group, report::Markup markup, report::Frames frames,
                                   size_t reserve) const {
  std::vector<std::string> links = source_links(group);
  for (std::string& link : links) {
    const auto forbids = [&](const Pattern& pattern) { return !pattern.search(link)[0].empty(); };
    if (private_ && std::ranges::any_of(private_->patterns, forbids)) link.clear();
  }
  return report::bug_report(scrubbed(std::move(group)), {markup, frames, links, reserve});
}

std::string Exporter::bundle(Bundle bundle) const {
  return pack_bundle(scrubbed(std::move(bundle.submit)));
}

std::vector<std::string> Exporter::source_links(const GroupDetail& group) const {
  return report::source_links(group.sample, trees_);
}

}  // namespace crashfold
