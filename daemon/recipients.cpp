#include "daemon/recipients.h"

#include <unistd.h>

#include "daemon/shell_line.h"
#include "proto/json.h"
#include "proto/text.h"
#include "remote/http.h"
#include "report/terminal.h"

namespace crashfold::daemon {
namespace {

constexpr size_t kMaxVariableColumns = 4000;

void post(const std::string& url, std::chrono::seconds limit, const Announcement& announcement,
          const std::stop_token& stop) {
  const http::Response response = http::Client({.timeout = limit})
                                      .send({.method = "POST",
                                             .url = url,
                                             .headers = {{"Content-Type", "application/json"},
                                                         {"Idempotency-Key", announcement.id}},
                                             .body = to_json(announcement)},
                                            stop);
  if (response.ok()) return;
  // The body of an error may repeat the URL.
  const std::string text = fmt::format("{} answered with {}", http::origin(url), response.status);
  if (response.retry_after.count() > 0) throw Overloaded(text, response.retry_after);
  // A wrong URL or token can be mended, and then the notices that have waited go out.
  if (std::ranges::count(std::array{400, 413, 415, 422}, response.status) > 0) throw Rejected(text);
  throw Error(text);
}

/// Ours, without what is only the daemon's, and with the way to its store.
capture::Environment inherited(const Settings& settings) {
  capture::Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != text.npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  for (const char* name : {"CRASHFOLD_HTTP_TOKEN", "CRASHFOLD_NOTIFY_URL", "LISTEN_FDNAMES",
                           "LISTEN_FDS", "LISTEN_PID", "NOTIFY_SOCKET", "WATCHDOG_USEC"}) {
    environment.erase(name);
  }
  environment["CRASHFOLD_DB"] = settings.db;
  return environment;
}

capture::Environment with_notice(capture::Environment environment, const Announcement& notice) {
  const report::News news = notice.event == "summary" ? report::News{} : notice.groups.at(0);
  const std::pair<const char*, std::string_view> variables[] = {
      {"ID", notice.id},     {"EVENT", notice.event},   {"GROUP", news.group.id},
      {"TITLE", news.title}, {"PROJECT", news.project}, {"RELEASE", news.release},
  };
  for (const auto& [name, value] : variables) {
    environment[fmt::format("CRASHFOLD_NOTICE_{}", name)] =
        report::clip(report::one_line(value), kMaxVariableColumns);
  }
  environment["CRASHFOLD_NOTICE_TEXT"] = notice.text;
  return environment;
}

/// As it may have been pasted, or saved with CRLF.
std::string checked_url(std::string url, const std::string& name) {
  url.erase(url.find_last_not_of(" \t\r\n") + 1);
  url.erase(0, url.find_first_not_of(" \t"));
  try {
    http::origin(url);
  } catch (const Error& error) {
    fail("notify-url, {}: {}", name, error.what());
  }
  return url;
}

}  // namespace

std::vector<Recipient> recipients_of(const Settings& settings) {
  const std::chrono::seconds limit = settings.notify.timeout;
  std::vector<Recipient> recipients;
  recipients.reserve(settings.notify.urls.size() + settings.notify.commands.size());
  for (int number = 0; const std::string& given : settings.notify.urls) {
    const std::string name = fmt::format("webhook {}", ++number);
    recipients.push_back(
        {name, [url = checked_url(given, name), limit](auto& announcement, auto& stop) {
           post(url, limit, announcement, stop);
         }});
  }
  for (int number = 0; const std::string& line : settings.notify.commands) {
    if (trim(line).empty()) fail("notify-command: the line is empty");
    recipients.push_back(
        {fmt::format("command {}", ++number),
         [line, limit, environment = inherited(settings)](auto& announcement, auto& stop) {
           run_shell_line(line, to_json(announcement) + '\n',
                          with_notice(environment, announcement), limit, stop);
         }});
  }
  return recipients;
}

}  // namespace crashfold::daemon
