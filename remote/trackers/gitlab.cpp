// GitLab's REST API, version 4. A bug's id is its path in the API.

#include <fmt/ranges.h>

#include "proto/pattern.h"
#include "proto/text.h"
#include "remote/trackers/tracker.h"

namespace crashfold::trackers {
namespace {

using Texts = std::vector<std::string>;

std::string project_path(std::string_view project) { return "/projects/" + http::escape(project); }

class GitLab : public Tracker {
 public:
  GitLab(Session& session, const Address& address, Defaults defaults)
      : session_(session),
        site_(address.site + '/'),
        project_(project_path(address.repository)),
        labels_(std::move(defaults.labels)) {}

  [[nodiscard]] std::string id_of(std::string_view url) const override {
    return url.starts_with(site_) ? path_of(url) : "";
  }

  std::optional<Bug> get(const std::string& id) override {
    Document issue;
    try {
      issue = session_.get(id);
    } catch (const Refused& refused) {
      if (refused.status != 404) throw;
    }
    Bug bug = read(issue);
    if (bug.id.empty()) return std::nullopt;
    // By number, since a project keeps its old names.
    bug.is_elsewhere = issue["project_id"].text() != session_.get(project_)["id"].text();
    session_.get_pages(bug.id + "/notes?sort=asc&per_page=100", [&](const Document& page) {
      for (const Document& note : page.items()) {
        if (!note["system"].flag() && !note["internal"].flag())
          bug.texts.push_back({note["id"].text(), note["body"].text()});
      }
      return true;
    });
    return bug;
  }

  /// A report may have moved to a comment, which only this search reads.
  Texts search(const std::string& marker) override {
    Texts ids;
    session_.get_pages(
        project_ + "/search?scope=notes&search=" + marker, [&](const Document& page) {
          for (const Document& note : page.items()) {
            if (note["noteable_type"].text() == "Issue")
              ids.push_back(fmt::format("{}/issues/{}", project_, note["noteable_iid"].text()));
          }
          return true;
        });
    return ids;
  }

  /// Finds the old ones too: this search is the database's own.
  Texts recent(const Texts& markers) override {
    Texts ids;
    for (const std::string& marker : markers) {
      session_.get_pages(project_ + "/issues?scope=all&in=description&search=" + marker,
                         [&](const Document& page) {
                           for (const Document& issue : page.items())
                             ids.push_back(path_of(issue["web_url"].text()));
                           return true;
                         });
    }
    std::erase(ids, "");
    return ids;
  }

  Bug create(const std::string& title, const std::string& text, const Texts& /*markers*/) override {
    Document issue = Document().set("title", title).set("description", text);
    if (!labels_.empty()) issue.set("labels", fmt::to_string(fmt::join(labels_, ",")));
    Bug bug = read(session_.write("POST", project_ + "/issues", issue));
    if (session_.options().dry_run) bug.id = fmt::format("{}/issues/{}", project_, kUnfiled);
    return bug;
  }

  void edit(const Bug& bug, const Comment& comment) override {
    if (comment.id.empty()) return update(bug, Document().set("description", comment.text));
    session_.write("PUT", bug.id + "/notes/" + http::escape(comment.id),
                   Document().set("body", comment.text));
  }

  void retitle(const Bug& bug, const std::string& title) override {
    update(bug, Document().set("title", title));
  }

  void comment(const Bug& bug, const std::string& text) override {
    session_.write("POST", bug.id + "/notes", Document().set("body", text));
  }

  void reopen(const Bug& bug) override { update(bug, Document().set("state_event", "reopen")); }

  void withdraw(const Bug& bug, const Bug& original) override {
    const auto text =
        fmt::format("Duplicate of #{}, which was filed a moment earlier.", original.number);
    update(bug, Document().set("description", text).set("state_event", "close"));
  }

 private:
  /// The API's path for an issue's page, or empty.
  static std::string path_of(std::string_view url) {
    static const Pattern page(
        R"(^https?://[^/]+/(.+?)(?:/-)?/(?:issues|work_items)/(\d+)(?:[#?]|$))");
    const Match found = page.search(url);
    return found ? fmt::format("{}/issues/{}", project_path(found[1]), found[2]) : "";
  }

  static Bug read(const Document& issue) {
    Bug bug{.id = path_of(issue["web_url"].text()),
            .number = parse_number(issue["iid"].text()).value_or(0),
            .url = issue["web_url"].text(),
            .title = issue["title"].text(),
            .texts = {{.text = issue["description"].text()}}};
    if (issue["confidential"].flag()) bug.groups = {"confidential"};
    if (issue["state"].text() != "closed") return bug;
    bug.closed = parse_time(issue["closed_at"].text()).value_or(Time{});
    const std::string original = issue["_links"]["closed_as_duplicate_of"].text();
    bug.duplicate_of = original.substr(std::min(original.rfind("/projects/"), original.size()));
    bug.declined = !original.empty();
    return bug;
  }

  void update(const Bug& bug, const Document& fields) { session_.write("PUT", bug.id, fields); }

  Session& session_;
  std::string site_;
  std::string project_;
  Texts labels_;
};

}  // namespace

std::unique_ptr<Tracker> open_gitlab(Session& session, const Address& address, Defaults defaults) {
  session.manners = {.headers = {{"Authorization", "Bearer " + session.options().token},
                                 {"Accept", "application/json"}}};
  return std::make_unique<GitLab>(session, address, std::move(defaults));
}

}  // namespace crashfold::trackers
