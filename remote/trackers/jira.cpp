// Jira's REST API, version 2, which Cloud and Data Center both have. Markers are labels.

#include <fmt/ranges.h>

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"
#include "remote/trackers/tracker.h"

namespace crashfold::trackers {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kFields =
    "summary,description,labels,project,resolution,resolutiondate,security,comment";

Texts labels_of(const Texts& markers) {
  Texts labels;
  labels.reserve(markers.size());
  for (const std::string& marker : markers) labels.push_back("crashfold-" + marker);
  return labels;
}

class Jira : public Tracker {
 public:
  Jira(Session& session, const Address& address, Defaults defaults)
      : session_(session),
        page_(address.site + "/browse/"),
        project_(address.repository),
        defaults_(std::move(defaults)) {
    defaults_.fields.insert({"issuetype", "Bug"});
  }

  [[nodiscard]] std::string id_of(std::string_view url) const override {
    static const Pattern key(R"(^([A-Z][A-Z0-9_]*-\d+)(?:[#?]|$))");
    return consume(url, page_) ? std::string(key.search(url)[1]) : "";
  }

  std::optional<Bug> get(const std::string& id) override {
    Document issue;
    try {
      issue = session_.get(fmt::format("/issue/{}?fields={}", id, kFields));
    } catch (const Refused& refused) {
      if (refused.status != 404) throw;
    }
    if (issue["key"].text().empty()) return std::nullopt;
    const Document fields = issue["fields"];
    Bug bug = named(issue["key"].text());  // An issue that has moved has another key.
    bug.title = fields["summary"].text();
    bug.is_elsewhere = fields["project"]["key"].text() != project_;
    for (const Document& label : fields["labels"].items()) bug.whiteboard += label.text() + ' ';
    if (!fields["security"].is_null()) bug.groups = {fields["security"]["name"].text()};
    bug.texts = {{.text = fields["description"].text()}};
    for (const Document& comment : fields["comment"]["comments"].items())
      bug.texts.push_back({comment["id"].text(), comment["body"].text()});
    if (!fields["resolution"].is_null()) {
      static const Pattern declining("(?i)won.?t|duplicate|declined|invalid|rejected|not a bug");
      bug.closed = parse_time(fields["resolutiondate"].text()).value_or(Time{});
      bug.declined = declining.occurs_in(fields["resolution"]["name"].text());
    }
    return bug;
  }

  Texts search(const std::string& /*marker*/) override { return {}; }

  /// Finds the old ones too, so `search` has nothing to add. Jira has no way past its index.
  Texts recent(const Texts& markers) override {
    const std::string query =
        "?fields=key&jql=" +
        http::escape(fmt::format(R"(project = "{}" AND labels in ("{}"))", project_,
                                 fmt::join(labels_of(markers), "\", \"")));
    Document found;
    try {
      found = session_.get("/search" + query);
    } catch (const Refused& refused) {
      if (refused.status != 410) throw;
      found =
          session_.get("/search/jql" + query);  // Cloud has only this, and Data Center lacks it.
    }
    Texts keys;
    for (const Document& issue : found["issues"].items()) keys.push_back(issue["key"].text());
    return keys;
  }

  Bug create(const std::string& title, const std::string& text, const Texts& markers) override {
    Document fields;
    for (const auto& [name, value] : defaults_.fields) fields.set(name, field_value(name, value));
    Texts labels = labels_of(markers);
    labels.insert(labels.begin(), defaults_.labels.begin(), defaults_.labels.end());
    fields.set("project", Document().set("key", project_)).set("labels", labels);
    fields.set("summary", title).set("description", text);
    try {
      const Document answer = session_.write("POST", "/issue", Document().set("fields", fields));
      return session_.options().dry_run ? Bug{.id = kUnfiled} : named(answer["key"].text());
    } catch (const Refused& refused) {
      throw Unusable(fmt::format("{}\n  A new bug's fields are set by --tracker-field NAME=VALUE",
                                 refused.what()));
    }
  }

  void mark(const Bug& bug, const Texts& markers) override {
    Texts missing = labels_of(markers);
    std::erase_if(missing,
                  [&](const std::string& label) { return contains(bug.whiteboard, label); });
    std::vector<Document> changes;
    for (const std::string& label : missing) changes.emplace_back().set("add", label);
    if (!changes.empty())
      session_.write("PUT", "/issue/" + bug.id,
                     Document().set("update", Document().set("labels", changes)));
  }

  void edit(const Bug& bug, const Comment& /*comment*/) override {
    fail("{}: Jira rewrites a text's markup, so ours aren't edited", bug.url);
  }

  void retitle(const Bug& bug, const std::string& title) override {
    update(bug, Document().set("summary", title));
  }

  void comment(const Bug& bug, const std::string& text) override {
    session_.write("POST", "/issue/" + bug.id + "/comment", Document().set("body", text));
  }

  void reopen(const Bug& bug) override {
    if (!move(bug, "new")) fail("{}: reopen it yourself: its workflow has no way back", bug.url);
  }

  void withdraw(const Bug& bug, const Bug& original) override {
    const auto text =
        fmt::format("Duplicate of {}, which was filed a moment earlier.", original.id);
    update(bug, Document().set("description", text).set("labels", defaults_.labels));
    move(bug, "done");
  }

  std::optional<std::vector<Attachment>> attachments(const Bug& bug) override {
    std::vector<Attachment> files;
    if (bug.id == kUnfiled) return files;
    const Document issue = session_.get("/issue/" + bug.id + "?fields=attachment");
    for (const Document& file : issue["fields"]["attachment"].items())
      files.push_back({file["id"].text(), file["filename"].text()});
    return files;
  }

  void attach(const Bug& bug, const std::string& name, const std::string& data) override {
    session_.upload("/issue/" + bug.id + "/attachments", {"file", data, name, "application/gzip"});
  }

  void detach(const Bug& /*bug*/, const Attachment& attachment) override {
    session_.write("DELETE", "/attachment/" + http::escape(attachment.id), {});
  }

 private:
  /// JSON is passed on as it is. Jira's own fields take a name, and some a list of them.
  static Document field_value(const std::string& field, const std::string& value) {
    if (value.starts_with('{') || value.starts_with('[')) {
      if (const auto given = Document::parse(value)) return *given;
    }
    const Document name = Document().set("name", value);
    const Document forms = Document().set("text", value).set("list", std::vector{name});
    if (field == "components" || field == "versions" || field == "fixVersions")
      return forms["list"];
    return field == "issuetype" || field == "priority" || field == "security" ? name
                                                                              : forms["text"];
  }

  [[nodiscard]] Bug named(const std::string& key) const {
    return {.id = key,
            .number = parse_number(key.substr(key.rfind('-') + 1)).value_or(0),
            .url = page_ + key};
  }

  /// Each project has its own workflow, but every status is in one of three categories.
  bool move(const Bug& bug, std::string_view category) {
    const std::string path = "/issue/" + bug.id + "/transitions";
    const std::vector<Document> ways = session_.get(path)["transitions"].items();
    const auto way = std::ranges::find_if(ways, [&](const Document& each) {
      return each["to"]["statusCategory"]["key"].text() == category;
    });
    if (way == ways.end()) return false;
    session_.write("POST", path,
                   Document().set("transition", Document().set("id", (*way)["id"].text())));
    return true;
  }

  void update(const Bug& bug, const Document& fields) {
    session_.write("PUT", "/issue/" + bug.id, Document().set("fields", fields));
  }

  Session& session_;
  std::string page_;  ///< A bug's page, up to its key.
  std::string project_;
  Defaults defaults_;
};

}  // namespace

std::unique_ptr<Tracker> open_jira(Session& session, const Address& address, Defaults defaults) {
  // Cloud takes "EMAIL:TOKEN", and Data Center a personal access token.
  const std::string& token = session.options().token;
  session.manners = {.headers = {{"Authorization", contains(token, ":") ? "Basic " + base64(token)
                                                                        : "Bearer " + token},
                                 {"Accept", "application/json"},
                                 {"X-Atlassian-Token", "no-check"}}};
  return std::make_unique<Jira>(session, address, std::move(defaults));
}

}  // namespace crashfold::trackers
