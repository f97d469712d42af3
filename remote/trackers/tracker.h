#pragma once

#include <map>

#include "proto/time.h"
#include "remote/trackers/address.h"
#include "remote/trackers/session.h"

namespace crashfold::trackers {

struct Comment {
  std::string id;  ///< Empty for a bug's description.
  std::string text;
};

struct Bug {
  std::string id;  ///< Only its tracker knows the form.
  std::int64_t number = 0;
  std::string url;  ///< Its page.
  std::string title;
  std::vector<Comment> texts;  ///< The description, then the comments.
  std::string whiteboard;
  bool is_elsewhere = false;        ///< In another repository or product than the tracker's.
  std::vector<std::string> groups;  ///< In Bugzilla, a reader must be in all of these.
  std::optional<Time> closed;       ///< When, if it is.
  bool declined = false;            ///< It was closed as something that won't be fixed.
  std::string duplicate_of;         ///< A bug's id.
};

struct Attachment {
  std::string id;
  std::string name;
};

/// What every new bug gets.
struct Defaults {
  std::vector<std::string> labels;
  std::map<std::string, std::string> fields;
};

/// One project's bugs. Calls throw what `Session`'s do. A marker is one word that searches find.
class Tracker {
 public:
  virtual ~Tracker() = default;

  /// The id of the bug whose page is `url`, or empty if that isn't on this server.
  [[nodiscard]] virtual std::string id_of(std::string_view url) const = 0;
  /// As it is now, wherever it has moved. Nothing if it is gone.
  virtual std::optional<Bug> get(const std::string& id) = 0;
  /// The ids of bugs that may have `marker`. An index may not know the newest yet.
  virtual std::vector<std::string> search(const std::string& marker) = 0;
  /// The ids of the newest bugs that may have one of `markers`, read past any index.
  virtual std::vector<std::string> recent(const std::vector<std::string>& markers) = 0;

  virtual Bug create(const std::string& title, const std::string& text,
                     const std::vector<std::string>& markers) = 0;
  /// Lets `search` find the bug by `markers`, where its texts don't do so.
  virtual void mark(const Bug& /*bug*/, const std::vector<std::string>& /*markers*/) {}
  /// Replaces the text with `comment`'s id. Bugzilla and Jira aren't asked to.
  virtual void edit(const Bug& bug, const Comment& comment) = 0;
  virtual void retitle(const Bug& bug, const std::string& title) = 0;
  virtual void comment(const Bug& bug, const std::string& text) = 0;
  virtual void reopen(const Bug& bug) = 0;
  /// Closes a bug that we have just filed in favour of `original`, and takes its markers off.
  virtual void withdraw(const Bug& bug, const Bug& original) = 0;

  /// Those that are current. Nothing if the tracker takes none.
  virtual std::optional<std::vector<Attachment>> attachments(const Bug& /*bug*/) { return {}; }
  /// Adds a gzipped file.
  virtual void attach(const Bug& /*bug*/, const std::string& /*name*/,
                      const std::string& /*data*/) {}
  /// Deletes it, or else marks it as obsolete.
  virtual void detach(const Bug& /*bug*/, const Attachment& /*attachment*/) {}
};

/// The code of Bugzilla's refusal to show a restricted bug.
constexpr std::string_view kAccessDenied = "102";

/// The id of a bug that a dry run didn't file.
constexpr const char* kUnfiled = "NEW";

// Each uses `session` for as long as it lives, and sends nothing until it is called.
std::unique_ptr<Tracker> open_github(Session& session, const Address& address, Defaults defaults);
std::unique_ptr<Tracker> open_gitea(Session& session, const Address& address, Defaults defaults);
std::unique_ptr<Tracker> open_gitlab(Session& session, const Address& address, Defaults defaults);
std::unique_ptr<Tracker> open_jira(Session& session, const Address& address, Defaults defaults);
std::unique_ptr<Tracker> open_bugzilla(Session& session, const Address& address, Defaults defaults);

}  // namespace crashfold::trackers
