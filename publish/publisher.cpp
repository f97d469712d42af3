#include "publish/publisher.h"

#include <thread>

#include "proto/text.h"
#include "publish/token.h"
#include "publish/visit.h"

namespace crashfold::publish {
namespace {

using trackers::Kind;

constexpr int kAttempts = 3;

trackers::Address address_in(const TrackerSettings& settings) {
  if (settings.address.empty()) {
    fail(
        "name a tracker with --tracker, CRASHFOLD_TRACKER or `tracker` in the settings file, such "
        "as github:OWNER/REPO, gitlab:https://HOST/GROUP/PROJECT or bugzilla:https://HOST");
  }
  return trackers::parse_address(settings.address);
}

std::string project_of(const TrackerSettings& settings, const trackers::Address& address) {
  const auto product = settings.fields.find("product");
  const bool has_product = address.kind == Kind::bugzilla && product != settings.fields.end();
  return digest(lower_case(has_product ? product->second : address.repository));
}

trackers::Session::Options session_for(const TrackerSettings& settings,
                                       const trackers::Address& address, const Options& options) {
  std::string token = find_token(settings, address);
  if (token.empty() && !options.dry_run) {
    fail("{} needs a token: set CRASHFOLD_TRACKER_TOKEN, or name a file with --tracker-token-file",
         address.site);
  }
  if (token.empty()) {
    options.warn("with no token the tracker isn't asked, so this is what a new bug would be");
  } else if (http::is_exposed(address.site)) {
    options.warn(fmt::format("{} isn't https, so the token travels in the clear", address.site));
  }
  return {.api = address.api,
          .token = std::move(token),
          .ca_file = settings.ca_file,
          .patience = settings.patience,
          .dry_run = options.dry_run,
          .warn = options.warn};
}

}  // namespace

Publisher::Publisher(const Settings& settings, Client& store, Options options)
    : options_(std::move(options)),
      store_(store),
      exporter_(settings),
      bundle_names_(settings.reports),
      address_(address_in(settings.tracker)),
      project_(project_of(settings.tracker, address_)),
      session_(session_for(settings.tracker, address_, options_)) {
  if (address_.kind != Kind::bugzilla && address_.kind != Kind::jira &&
      !settings.tracker.fields.empty()) {
    options_.warn("--tracker-field is for Bugzilla and Jira, and is ignored");
  }
  // In the order of `Kind`.
  constexpr std::array kOpeners{trackers::open_github, trackers::open_gitea,
                                trackers::open_bugzilla, trackers::open_gitlab,
                                trackers::open_jira};
  const auto open = kOpeners.at(static_cast<size_t>(address_.kind));
  tracker_ = open(session_, address_, {settings.tracker.labels, settings.tracker.fields});
}

Outcome Publisher::publish(const GroupDetail& group) {
  Visit visit(*this, group);
  for (int attempt = 1;; ++attempt) {
    session_.take_withheld();
    try {
      visit.run();
      visit.outcome.requests = session_.take_withheld();
      return std::move(visit.outcome);
    } catch (const trackers::Unsettled& failure) {
      if (attempt == kAttempts) {
        throw trackers::Unusable(
            fmt::format("{}\n  Publishing again is safe: it files nothing twice", failure.what()));
      }
      options_.warn(fmt::format("{}; trying again", failure.what()));
      std::this_thread::sleep_for(std::chrono::seconds(attempt));
    }
  }
}

}  // namespace crashfold::publish
