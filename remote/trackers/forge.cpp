// GitHub, and Gitea, whose API for issues follows GitHub's. A bug's id is its path in the API.

#include <strings.h>

#include <algorithm>

#include "proto/text.h"
#include "remote/trackers/tracker.h"

namespace crashfold::trackers {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

/// Search indexes trail by seconds or minutes, and by hours in an outage.
constexpr auto kIndexLag = 24h;
constexpr int kRecentPages = 10;

/// GitHub reads the first of these and Gitea the second.
constexpr std::string_view kFullPage = "per_page=100&limit=100";

/// The API's path for a page that ends in OWNER/NAME/issues/NUMBER, or empty.
std::string path_of(std::string_view url) {
  const auto parts = split(url.substr(0, url.find_first_of("#?")), '/');
  if (parts.size() < 7 || parts.end()[-2] != "issues" || !parse_number(parts.back())) return "";
  return fmt::format("/repos/{}/{}/issues/{}", parts.end()[-4], parts.end()[-3], parts.back());
}

class Forge : public Tracker {
 public:
  Forge(Session& session, Address address, Defaults defaults)
      : session_(session), address_(std::move(address)), labels_(std::move(defaults.labels)) {}

  [[nodiscard]] std::string id_of(std::string_view url) const override {
    return url.starts_with(address_.site + '/') ? path_of(url) : "";
  }

  std::optional<Bug> get(const std::string& id) override {
    Document issue;
    try {
      issue = session_.get(id);
    } catch (const Refused& refused) {
      if (refused.status != 404 && refused.status != 410) throw;
    }
    Bug bug = read(issue);
    if (bug.id.empty()) return std::nullopt;
    const std::string home = repository() + '/';
    bug.is_elsewhere = strncasecmp(bug.id.c_str(), home.c_str(), home.size()) != 0;
    if (issue["comments"].text() == "0") return bug;
    session_.get_pages(fmt::format("{}/comments?{}", bug.id, kFullPage), [&](const Document& page) {
      for (const Document& comment : page.items()) {
        bug.texts.push_back({comment["id"].text(), comment["body"].text()});
      }
      return true;
    });
    return bug;
  }

  Texts recent(const Texts& markers) override {
    Texts ids;
    int pages = 0;
    // Both list the newest first.
    session_.get_pages(issues(), [&](const Document& page) {
      Time oldest{};
      for (const Document& issue : page.items()) {
        const std::string body = issue["body"].text();
        const auto is_there = [&](const std::string& marker) { return contains(body, marker); };
        if (std::ranges::any_of(markers, is_there)) add_id(issue, ids);
        oldest = parse_time(issue["created_at"].text()).value_or(Time{});
      }
      return oldest > now() - kIndexLag && ++pages < kRecentPages;
    });
    return ids;
  }

  Bug create(const std::string& title, const std::string& text, const Texts& /*markers*/) override {
    Document issue = Document().set("title", title).set("body", text);
    if (!labels_.empty()) add_labels(issue);
    Bug bug = read(session_.write("POST", repository() + "/issues", issue));
    if (session_.options().dry_run) bug.id = fmt::format("{}/issues/{}", repository(), kUnfiled);
    return bug;
  }

  void edit(const Bug& bug, const Comment& comment) override {
    const std::string path =
        comment.id.empty() ? bug.id
                           : fmt::format("{}/comments/{}", bug.id.substr(0, bug.id.rfind('/')),
                                         http::escape(comment.id));
    session_.write("PATCH", path, Document().set("body", comment.text));
  }

  void retitle(const Bug& bug, const std::string& title) override {
    session_.write("PATCH", bug.id, Document().set("title", title));
  }

  void comment(const Bug& bug, const std::string& text) override {
    session_.write("POST", bug.id + "/comments", Document().set("body", text));
  }

  void reopen(const Bug& bug) override {
    session_.write("PATCH", bug.id, Document().set("state", "open"));
  }

  void withdraw(const Bug& bug, const Bug& original) override {
    const auto text =
        fmt::format("Duplicate of #{}, which was filed a moment earlier.", original.number);
    session_.write(
        "PATCH", bug.id,
        Document().set("body", text).set("state", "closed").set("state_reason", "not_planned"));
  }

 protected:
  virtual void add_labels(Document& issue) = 0;

  /// "OWNER/NAME", as it is now. GitHub redirects from an old name, but its search doesn't.
  const std::string& name() {
    if (address_.kind == Kind::github && !knows_name_) {
      const std::string present = session_.get("/repos/" + address_.repository)["full_name"].text();
      if (!present.empty()) address_.repository = present;
      knows_name_ = true;
    }
    return address_.repository;
  }

  std::string repository() { return "/repos/" + name(); }
  std::string issues() {
    // To GitHub, `type` is something else.
    return fmt::format("{}/issues?state=all&{}{}", repository(), kFullPage,
                       address_.kind == Kind::gitea ? "&type=issues" : "");
  }

  /// Leaves out a pull request, whose page has another path.
  static void add_id(const Document& issue, Texts& ids) {
    if (auto id = path_of(issue["html_url"].text()); !id.empty()) ids.push_back(std::move(id));
  }

  Session& session_;
  Address address_;
  Texts labels_;

 private:
  static Bug read(const Document& issue) {
    const std::string reason = issue["state_reason"].text();
    Bug bug{.id = path_of(issue["html_url"].text()),
            .number = parse_number(issue["number"].text()).value_or(0),
            .url = issue["html_url"].text(),
            .title = issue["title"].text(),
            .texts = {{.text = issue["body"].text()}},
            .declined = reason == "not_planned" || reason == "duplicate"};
    if (issue["state"].text() == "closed") {
      bug.closed = parse_time(issue["closed_at"].text()).value_or(Time{});
    }
    return bug;
  }

  bool knows_name_ = false;
};

class GitHub : public Forge {
 public:
  using Forge::Forge;

  Texts search(const std::string& marker) override {
    const auto query = fmt::format("{} repo:{} is:issue", marker, name());
    Texts ids;
    const auto take = [&](const Document& page) {
      for (const Document& issue : page["items"].items()) add_id(issue, ids);
      if (ids.empty() && page["incomplete_results"].flag()) {
        throw Unsettled(address_.api + ": the search timed out, so the bug may be there already");
      }
      return true;
    };
    session_.get_pages("/search/issues?per_page=100&q=" + http::escape(query), take);
    return ids;
  }

 private:
  void add_labels(Document& issue) override { issue.set("labels", labels_); }
};

class Gitea : public Forge {
 public:
  using Forge::Forge;

  Texts search(const std::string& marker) override {
    Texts ids;
    session_.get_pages(issues() + "&q=" + marker, [&](const Document& page) {
      for (const Document& issue : page.items()) add_id(issue, ids);
      return true;
    });
    return ids;
  }

  std::optional<std::vector<Attachment>> attachments(const Bug& bug) override {
    std::vector<Attachment> files;
    if (bug.id.ends_with(kUnfiled)) return files;
    for (const Document& file : session_.get(bug.id + "/assets").items()) {
      files.push_back({file["id"].text(), file["name"].text()});
    }
    return files;
  }

  void attach(const Bug& bug, const std::string& name, const std::string& data) override {
    session_.upload(bug.id + "/assets", {"attachment", data, name, "application/gzip"});
  }

  void detach(const Bug& bug, const Attachment& attachment) override {
    session_.write("DELETE", bug.id + "/assets/" + http::escape(attachment.id), {});
  }

 private:
  /// Gitea takes a new issue's labels by id. They may be the repository's or its organization's.
  void add_labels(Document& issue) override {
    if (session_.options().token.empty()) return;
    std::map<std::string, std::int64_t> known;
    const auto take = [&](const Document& page) {
      for (const Document& label : page.items()) {
        known.emplace(label["name"].text(), parse_number(label["id"].text()).value_or(0));
      }
      return true;
    };
    session_.get_pages(fmt::format("{}/labels?{}", repository(), kFullPage), take);
    try {
      const std::string_view owner = split(address_.repository, '/').front();
      session_.get_pages(fmt::format("/orgs/{}/labels?{}", owner, kFullPage), take);
    } catch (const Refused&) {  // NOLINT(bugprone-empty-catch)
      // The owner is a person, or the token may not read organizations.
    }
    std::vector<std::int64_t> ids;
    ids.reserve(labels_.size());
    for (const std::string& label : labels_) {
      if (!known.contains(label)) {
        throw Unusable(
            fmt::format("{} has no label \"{}\". Add it there, or change --tracker-label",
                        address_.repository, label));
      }
      ids.push_back(known[label]);
    }
    issue.set("labels", ids);
  }
};

}  // namespace

std::unique_ptr<Tracker> open_github(Session& session, const Address& address, Defaults defaults) {
  session.manners = {.headers = {{"Authorization", "Bearer " + session.options().token},
                                 {"Accept", "application/vnd.github+json"},
                                 {"X-GitHub-Api-Version", "2022-11-28"}},
                     .between_writes = 1s};
  return std::make_unique<GitHub>(session, address, std::move(defaults));
}

std::unique_ptr<Tracker> open_gitea(Session& session, const Address& address, Defaults defaults) {
  session.manners = {.headers = {{"Authorization", "token " + session.options().token},
                                 {"Accept", "application/json"}}};
  return std::make_unique<Gitea>(session, address, std::move(defaults));
}

}  // namespace crashfold::trackers
