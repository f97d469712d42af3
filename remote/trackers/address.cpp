#include "remote/trackers/address.h"

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"
#include "remote/http.h"

namespace crashfold::trackers {
namespace {

constexpr std::string_view kGitHub = "https://github.com";
constexpr std::string_view kForms =
    "github:OWNER/REPO, github:https://HOST/OWNER/REPO, gitea:https://HOST/OWNER/REPO, "
    "gitlab:https://HOST/GROUP/PROJECT, jira:https://HOST/browse/KEY or bugzilla:https://HOST";

bool is_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return is_word(c) || c == '-' || c == '.'; });
}

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Takes "/OWNER/NAME" off the end of `path`.
std::string take_repository(std::string_view& path) {
  if (std::ranges::count(path, '/') > 2) drop_suffix(path, "/issues");
  drop_suffix(path, ".git");
  const auto parts = split(path, '/');
  if (parts.size() < 3 || !is_name(parts.back()) || !is_name(parts.end()[-2])) {
    fail("the tracker's URL names no repository. Write {}", kForms);
  }
  std::string repository = fmt::format("{}/{}", parts.end()[-2], parts.back());
  path.remove_suffix(repository.size() + 1);
  return repository;
}

/// Groups nest, so all of `path` is the project's.
std::string take_gitlab_project(std::string_view& path) {
  std::string_view project = path.substr(0, path.find("/-/"));
  drop_suffix(project, ".git");
  const auto parts = split(project, '/');
  if (parts.size() < 3 || !std::ranges::all_of(std::span(parts).subspan(1), is_name))
    fail("the tracker's URL names no project. Write {}", kForms);
  path = {};
  return std::string(project.substr(1));
}

/// Takes "/browse/KEY" or "/projects/KEY" off `path`.
std::string take_jira_project(std::string_view& path) {
  static const Pattern project(
      R"((?:/jira/(?:software|core)(?:/c)?)?/(?:browse|projects)/([A-Z][A-Z0-9_]*)(?:[/-].*)?$)");
  const Match found = project.search(path);
  if (!found) fail("the tracker's URL names no project. Write {}", kForms);
  path = path.substr(0, found.start);
  return std::string(found[1]);
}

std::string api_of(Kind kind, const std::string& site) {
  if (kind == Kind::bugzilla) return site + "/rest";
  if (kind == Kind::gitlab) return site + "/api/v4";
  if (kind == Kind::jira) return site + "/rest/api/2";
  if (kind == Kind::gitea) return site + "/api/v1";
  // Enterprise Cloud has a host for its API, as github.com does. Enterprise Server has a path.
  const bool is_hosted = site == kGitHub || site.ends_with(".ghe.com");
  return is_hosted ? "https://api." + site.substr(site.find("//") + 2) : site + "/api/v3";
}

}  // namespace

Address parse_address(std::string_view text) {
  Address address;
  text = trim(text);
  if (consume(text, "gitea:")) {
    address.kind = Kind::gitea;
  } else if (consume(text, "gitlab:")) {
    address.kind = Kind::gitlab;
  } else if (consume(text, "jira:")) {
    address.kind = Kind::jira;
  } else if (consume(text, "bugzilla:")) {
    address.kind = Kind::bugzilla;
  } else if (!consume(text, "github:") && !text.starts_with(fmt::format("{}/", kGitHub))) {
    fail("the tracker's kind is missing or unknown. Write {}", kForms);
  }
  if (text.find_first_of("@?#") != std::string_view::npos) {
    fail(
        "the tracker's URL can't hold a user, a password or a query. A token goes in "
        "CRASHFOLD_TRACKER_TOKEN, and Bugzilla's product in --tracker-field");
  }
  while (drop_suffix(text, "/")) continue;
  const bool is_short = address.kind == Kind::github && std::ranges::count(text, '/') == 1;
  const std::string url = is_short ? fmt::format("{}/{}", kGitHub, text) : std::string(text);
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    fail("the tracker's URL doesn't start with https:// or http://. Write {}", kForms);
  }
  std::string_view path = url;
  path.remove_prefix(std::min(url.find('/', url.find("//") + 2), url.size()));
  if (address.kind == Kind::bugzilla) {
    drop_suffix(path, "/rest") || drop_suffix(path, "/index.cgi");
  } else if (address.kind == Kind::gitlab) {
    address.repository = take_gitlab_project(path);
  } else if (address.kind == Kind::jira) {
    address.repository = take_jira_project(path);
  } else {
    address.repository = take_repository(path);
  }
  address.site = http::origin(url).append(path);
  address.api = api_of(address.kind, address.site);
  return address;
}

}  // namespace crashfold::trackers
