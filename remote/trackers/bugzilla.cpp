// Bugzilla 5's REST API. Markers live in the whiteboard, which is searched without an index.

#include <strings.h>

#include <algorithm>

#include "proto/text.h"
#include "remote/trackers/tracker.h"

namespace crashfold::trackers {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kFields = "summary,whiteboard,product,groups,resolution,dupe_of";

// The codes of errors.
constexpr std::string_view kNoSuchBug = "101";
constexpr std::string_view kLoginRequired = "410";
constexpr std::string_view kAnonymousLookUp = "505";
constexpr std::string_view kNoSuchObject = "51";
constexpr std::string_view kUserIsHidden = "304";
constexpr std::string_view kOtherLoginWanted = "32000";

std::string token_of(const std::string& marker) { return fmt::format("[crashfold:{}]", marker); }

std::string with_tokens(std::string whiteboard, const Texts& markers) {
  for (const std::string& marker : markers) {
    if (!contains(whiteboard, token_of(marker))) whiteboard += token_of(marker);
  }
  return whiteboard;
}

class Bugzilla : public Tracker {
 public:
  Bugzilla(Session& session, const Address& address, Defaults defaults)
      : session_(session),
        page_(address.site + "/show_bug.cgi?id="),
        defaults_(std::move(defaults)) {
    for (const char* name : {"product", "component"}) {
      if (!defaults_.fields[name].empty()) continue;
      fail("Bugzilla needs a {0} for new bugs: add --tracker-field {0}=NAME", name);
    }
    // An installation may have no defaults for these. These values are those of a new one.
    defaults_.fields.insert({{"version", "unspecified"}, {"op_sys", "Linux"}, {"platform", "All"}});
  }

  [[nodiscard]] std::string id_of(std::string_view url) const override {
    if (!consume(url, page_)) return "";
    url = url.substr(0, url.find_first_of("#&"));
    return parse_number(url) ? std::string(url) : "";
  }

  std::optional<Bug> get(const std::string& id) override {
    std::vector<Document> found;
    try {
      found = api().get(fmt::format("/bug/{}?include_fields={}", id, kFields))["bugs"].items();
    } catch (const Refused& refused) {
      if (refused.code != kNoSuchBug) throw;
    }
    if (found.empty()) return std::nullopt;
    const Document& fields = found.front();
    Bug bug = named(id);
    bug.title = fields["summary"].text();
    bug.whiteboard = fields["whiteboard"].text();
    bug.is_elsewhere =
        strcasecmp(fields["product"].text().c_str(), defaults_.fields["product"].c_str()) != 0;
    for (const Document& group : fields["groups"].items()) bug.groups.push_back(group.text());
    if (const std::string resolution = fields["resolution"].text(); !resolution.empty()) {
      bug.closed = time_of_closing(id);
      bug.declined =
          resolution == "WONTFIX" || resolution == "INVALID" || resolution == "DUPLICATE";
      bug.duplicate_of = fields["dupe_of"].text();
    }
    for (const Document& comment :
         api().get("/bug/" + id + "/comment")["bugs"][id]["comments"].items()) {
      bug.texts.push_back({bug.texts.empty() ? "" : comment["id"].text(), comment["text"].text()});
    }
    return bug;
  }

  /// A marker is on a bug or two, far from the limit of one answer.
  Texts search(const std::string& marker) override {
    const std::string path =
        fmt::format("/bug?include_fields=id&product={}&whiteboard={}",
                    http::escape(defaults_.fields["product"]), http::escape(token_of(marker)));
    Texts ids;
    for (const Document& bug : api().get(path)["bugs"].items()) ids.push_back(bug["id"].text());
    return ids;
  }

  /// One search each, since a search for several finds only a bug that has them all.
  Texts recent(const Texts& markers) override {
    Texts ids;
    for (const std::string& marker : markers) std::ranges::move(search(marker), back_inserter(ids));
    return ids;
  }

  Bug create(const std::string& title, const std::string& text, const Texts& markers) override {
    Document bug;
    for (const auto& [name, value] : defaults_.fields) {
      if (!value.empty()) bug.set(name, value);
    }
    if (!defaults_.labels.empty()) bug.set("keywords", defaults_.labels);
    bug.set("whiteboard", with_tokens(bug["whiteboard"].text(), markers));
    bug.set("summary", title).set("description", text);
    try {
      const Document answer = api().write("POST", "/bug", bug);
      return session_.options().dry_run ? Bug{.id = kUnfiled} : named(answer["id"].text());
    } catch (const Refused& refused) {
      if (refused.status == 401) throw;
      throw Unusable(fmt::format("{}\n  A new bug's fields are set by --tracker-field NAME=VALUE",
                                 refused.what()));
    }
  }

  void mark(const Bug& bug, const Texts& markers) override {
    const std::string whiteboard = with_tokens(bug.whiteboard, markers);
    if (whiteboard != bug.whiteboard) update(bug, Document().set("whiteboard", whiteboard));
  }

  void edit(const Bug& bug, const Comment& /*comment*/) override {
    fail("{}: Bugzilla's comments can't be edited", bug.url);
  }

  void retitle(const Bug& bug, const std::string& title) override {
    update(bug, Document().set("summary", title));
  }

  void comment(const Bug& bug, const std::string& text) override {
    api().write("POST", "/bug/" + bug.id + "/comment", Document().set("comment", text));
  }

  /// Each installation has its own workflow.
  void reopen(const Bug& bug) override {
    Texts open;
    for (const Document& field : api().get("/field/bug/bug_status")["fields"].items()) {
      for (const Document& value : field["values"].items()) {
        if (value["is_open"].flag()) open.push_back(value["name"].text());
      }
    }
    const Texts usual{"REOPENED", "CONFIRMED", "NEW", "UNCONFIRMED"};
    const auto status = std::ranges::find_first_of(usual, open);
    if (status == usual.end()) fail("{}: reopen it yourself: its workflow is its own", bug.url);
    update(bug, Document().set("status", *status));
  }

  void withdraw(const Bug& bug, const Bug& original) override {
    update(bug, Document().set("dupe_of", original.number).set("whiteboard", ""));
  }

  std::optional<std::vector<Attachment>> attachments(const Bug& bug) override {
    std::vector<Attachment> files;
    if (bug.id == kUnfiled) return files;
    const Document answer = api().get("/bug/" + bug.id + "/attachment?exclude_fields=data");
    for (const Document& file : answer["bugs"][bug.id].items()) {
      if (!file["is_obsolete"].flag())
        files.push_back({file["id"].text(), file["file_name"].text()});
    }
    return files;
  }

  void attach(const Bug& bug, const std::string& name, const std::string& data) override {
    const bool is_shown = session_.options().dry_run;
    api().write("POST", "/bug/" + bug.id + "/attachment",
                Document()
                    .set("ids", Texts{bug.id})
                    .set("file_name", name)
                    .set("summary", "The crashes, for `crashfold ingest`")
                    .set("content_type", "application/gzip")
                    .set("data", is_shown ? fmt::format("({} bytes)", data.size()) : base64(data)));
  }

  void detach(const Bug& /*bug*/, const Attachment& attachment) override {
    api().write("PUT", "/bug/attachment/" + http::escape(attachment.id),
                Document().set("is_obsolete", true));
  }

 private:
  /// The session, once it is known how this server takes a key. A header keeps the key out of the
  /// server's access log, but 5.0 and 5.2 ignore it, and would answer as to a stranger.
  Session& api() {
    if (knows_manners_) return session_;
    const std::string& key = session_.options().token;
    const http::Header json{"Accept", "application/json"};
    for (const Session::Manners& manners :
         {Session::Manners{{json, {"X-BUGZILLA-API-KEY", key}}},
          Session::Manners{{json, {"Authorization", "Bearer " + key}}},  // Red Hat's
          Session::Manners{{json}, "Bugzilla_api_key"}}) {
      session_.manners = manners;
      knows_manners_ = is_logged_in();
      if (knows_manners_) return session_;
    }
    throw Unusable(session_.options().api + " doesn't accept the API key");
  }

  /// Only those who are may look a user up by id.
  bool is_logged_in() {
    try {
      session_.get("/user?ids=1&include_fields=id");
      return true;
    } catch (const Refused& refused) {
      if (refused.code == kLoginRequired || refused.code == kAnonymousLookUp ||
          refused.code == kOtherLoginWanted)
        return false;
      if (refused.code == kNoSuchObject || refused.code == kUserIsHidden) return true;
      throw Unusable(refused.what());
    }
  }

  [[nodiscard]] Bug named(const std::string& id) const {
    return {.id = id, .number = parse_number(id).value_or(0), .url = page_ + id};
  }

  Time time_of_closing(const std::string& id) {
    Time closed{};
    for (const Document& bug : api().get("/bug/" + id + "/history")["bugs"].items()) {
      for (const Document& entry : bug["history"].items()) {
        for (const Document& change : entry["changes"].items()) {
          if (change["field_name"].text() != "resolution") continue;
          closed = parse_time(entry["when"].text()).value_or(closed);
        }
      }
    }
    return closed;
  }

  void update(const Bug& bug, const Document& fields) {
    api().write("PUT", "/bug/" + bug.id, fields);
  }

  Session& session_;
  std::string page_;  ///< A bug's page, up to its id.
  Defaults defaults_;
  bool knows_manners_ = false;
};

}  // namespace

std::unique_ptr<Tracker> open_bugzilla(Session& session, const Address& address,
                                       Defaults defaults) {
  return std::make_unique<Bugzilla>(session, address, std::move(defaults));
}

}  // namespace crashfold::trackers
