#pragma once

#include "publish/mark.h"
#include "publish/publisher.h"
#include "publish/search.h"

namespace crashfold::publish {

/// The steps that bring one group's bug up to date.
class Publisher::Visit {
 public:
  Visit(Publisher& publisher, GroupDetail group);

  /// May be run again after any failure, and then does what is left.
  void run();

  Outcome outcome;

 private:
  trackers::Bug file();
  void update(const trackers::Bug& bug);
  void rewrite_report(const trackers::Bug& bug, const std::vector<Posted>& ours);
  void append_report(const trackers::Bug& bug, const std::vector<Posted>& ours);
  void store_link(const trackers::Bug& bug);
  void answer_closing(const trackers::Bug& bug);
  void attach_bundle(const trackers::Bug& bug);
  void add_bundle(const trackers::Bug& bug);

  /// Leaves room for `others` bytes of people's text.
  [[nodiscard]] std::string report_text(size_t others = 0) const;
  [[nodiscard]] std::string figures() const;
  void did(std::string_view action);
  void note(const std::string& text);
  /// Does what the bug can do without, and notes a refusal.
  void attempt(std::string_view what, const std::function<void()>& step);

  Publisher& publisher_;
  trackers::Tracker& tracker_;
  GroupDetail group_;
  std::string link_;
  Identity identity_;
  bool is_bugzilla_;  ///< Whose comments are plain text, and final.
  Ink ink_;
  std::string title_;
  Mark mark_;
};

}  // namespace crashfold::publish
