#pragma once

// What crashfold writes into a bug so that it can tell its own text from people's. The bug holds
// all the state, so any machine can carry on from what another has published. Marks are stored in
// trackers, so their form never changes, though they may gain fields.

#include "remote/trackers/tracker.h"

namespace crashfold::publish {

/// Says what a report was about.
struct Mark {
  std::vector<std::string> ids;  ///< The group's, then those that it had before.
  std::int64_t count = 0;
  Time last_seen{};
  std::string title;    ///< Its digest.
  std::string project;  ///< The digest of the repository or product that it was published to.
};

/// A marked report in a bug.
struct Posted : Mark {
  trackers::Comment comment;  ///< That holds it.
  size_t begin = 0;
  size_t end = 0;
  bool is_intact = false;  ///< Nobody has written inside it.
};

/// The most that `marked` adds, with `kMaxIds` ids.
constexpr size_t kMarkSize = 900;
constexpr size_t kMaxIds = 12;

/// In Markdown, marks are comments. Bugzilla shows them.
enum class Ink : std::uint8_t { hidden, plain, bare };  // In Jira, brackets would make a link.

/// `text` with `mark`. Whatever in `text` looks like a mark is defused.
std::string marked(std::string text, const Mark& mark, Ink ink);

/// Oldest first. A report that someone quotes isn't among them.
std::vector<Posted> reports_in(const trackers::Bug& bug);

/// A line that says that `group`'s crashing after `closed` has been pointed out.
std::string recurrence_mark(const std::string& group, Time closed, bool regressed, Ink ink);

/// Ignores white space, which trackers and browsers change.
std::string digest(std::string_view text);

}  // namespace crashfold::publish
