#pragma once

#include <functional>

#include "publish/bundle_names.h"
#include "remote/trackers/tracker.h"
#include "service/client.h"
#include "service/exporter.h"

namespace crashfold::publish {

struct Options {
  report::Frames frames = report::Frames::folded;
  bool dry_run = false;  ///< Read the tracker, if there is a token, and change nothing anywhere.
  bool bundle = true;
  bool reopen = false;  ///< A closed bug that has crashed since, even if it hasn't regressed.
  std::string who;
  std::function<void(const std::string&)> warn;
};

/// What became of one group, or would have.
struct Outcome {
  std::string_view action = "unchanged";  ///< Or "filed", "updated" or "reopened".
  std::string url;                        ///< Empty if a dry run would file it.
  bool closed = false;
  bool recurred = false;                     ///< It has crashed since it was closed.
  std::string attachment;                    ///< The name of the bundle that was added.
  std::vector<std::string> notes;            ///< What the user should know.
  std::vector<trackers::Withheld> requests;  ///< Of a dry run.
};

/// Keeps one bug for each group in the tracker that the settings name; docs/publishing.md has the
/// rules. Every step first looks at what the bug has, so any run can finish another's work.
class Publisher {
 public:
  /// Throws `Error` if the tracker or its token is missing. Sends nothing.
  Publisher(const Settings& settings, Client& store, Options options);

  /// Throws `Error`, or `trackers::Unusable` if other groups would fail alike.
  Outcome publish(const GroupDetail& group);

 private:
  class Visit;

  Options options_;
  Client& store_;
  Exporter exporter_;
  BundleNames bundle_names_;
  trackers::Address address_;
  std::string project_;  ///< As in a `Mark`.
  trackers::Session session_;
  std::unique_ptr<trackers::Tracker> tracker_;
};

}  // namespace crashfold::publish
