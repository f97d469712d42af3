#include "remote/trackers/session.h"

#include <boost/beast/core/detail/base64.hpp>
#include <thread>

#include "proto/text.h"
#include "proto/time.h"

namespace crashfold::trackers {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxAnswer = size_t{64} << 20;  // A page of 100 issues of the largest size.
constexpr size_t kMaxMessage = 500;
constexpr int kMaxPages = 100;

Document body_of(const http::Response& response) {
  return Document::parse(response.body).value_or(Document());
}

/// How long a rate limit asks us to wait, by GitHub's rules. The others have no limits of their
/// own, but the proxies before them answer 429 alike.
std::optional<std::chrono::seconds> delay_of(const http::Response& response, int earlier_waits) {
  if (response.status != 403 && response.status != 429) return std::nullopt;
  if (response.retry_after > 0s) return response.retry_after;
  const auto reset = parse_number<std::uint32_t>(response.header("x-ratelimit-reset"));
  if (reset && response.header("x-ratelimit-remaining") == "0") {
    return std::max(Time(std::chrono::seconds(*reset)) - now(), 0s) + 1s;
  }
  if (response.status == 403 && !contains(response.body, "rate limit")) return std::nullopt;
  return 60s * (1 << std::min(earlier_waits, 10));
}

/// The URL of a Link header's next page, or empty.
std::string next_page(std::string_view links) {
  for (const std::string_view link : split(links, '<')) {
    if (contains(link, "rel=\"next\"")) return std::string(link.substr(0, link.find('>')));
  }
  return "";
}

std::string_view without_query(std::string_view url) { return url.substr(0, url.find('?')); }

std::string_view advice_for(int status) {
  if (status == 401) return "Check the token";
  if (status == 403) return "Check that the token may read and write issues";
  if (status == 404) return "Check the tracker's kind and URL, and that the token may see it";
  return "";
}

}  // namespace

std::string base64(const std::string& data) {
  namespace codec = boost::beast::detail::base64;
  std::string text(codec::encoded_size(data.size()), 0);
  codec::encode(text.data(), data.data(), data.size());
  return text;
}

Session::Session(Options options)
    : options_(std::move(options)),
      client_({.max_response = kMaxAnswer, .ca_file = options_.ca_file}) {}

Document Session::get(const std::string& path) { return read(send({.url = options_.api + path})); }

void Session::get_pages(const std::string& path,
                        const std::function<bool(const Document&)>& wants_more) {
  std::string url = options_.api + path;
  for (int page = 0; page < kMaxPages; ++page) {
    const http::Response response = send({.url = url});
    const std::string next = next_page(response.header("link"));
    if (!wants_more(read(response)) || !contains(next, "?")) return;
    // Gitea links to the name that it was set up with, which needn't be one that has our token.
    url = next.starts_with(options_.api + '/')
              ? next
              : fmt::format("{}{}", without_query(url), next.substr(next.find('?')));
  }
  fail("{}: more than {} pages", without_query(url), kMaxPages);
}

Document Session::write(const std::string& method, const std::string& path, const Document& body) {
  http::Request request{.method = method, .url = options_.api + path};
  if (options_.dry_run) {
    withheld_.push_back({method, request.url, body});
    return {};
  }
  if (!body.is_null()) {
    Document sent = body;
    if (!manners.token_parameter.empty()) sent.set(manners.token_parameter, options_.token);
    request.body = sent.json();
    request.headers = {{"Content-Type", "application/json"}};
  }
  return read(send(std::move(request)));
}

void Session::upload(const std::string& path, http::Part file) {
  if (options_.dry_run) {
    const auto summary = fmt::format("{} ({} bytes)", file.file_name, file.data.size());
    withheld_.push_back({"POST", options_.api + path, Document().set(file.name, summary)});
    return;
  }
  send({.method = "POST", .url = options_.api + path, .form = {std::move(file)}});
}

http::Response Session::send(http::Request request) {
  if (options_.token.empty()) return {.status = 204};
  const bool is_write = request.method != "GET";
  request.at_most_once = is_write;
  request.headers.insert(request.headers.end(), manners.headers.begin(), manners.headers.end());
  if (!is_write && !manners.token_parameter.empty()) {
    request.url += fmt::format("{}{}={}", contains(request.url, "?") ? '&' : '?',
                               manners.token_parameter, http::escape(options_.token));
  }
  for (int waits = 0;; ++waits) {
    if (is_write) std::this_thread::sleep_until(next_write_);
    http::Response response = send_once(request);
    if (is_write) next_write_ = std::chrono::steady_clock::now() + manners.between_writes;
    // Some Bugzillas report an error under the status 200.
    if (response.ok() &&
        !(contains(response.body, "\"error\"") && body_of(response)["error"].flag()))
      return response;
    const auto delay = delay_of(response, waits);
    if (delay) {
      wait_out(*delay);
      continue;
    }
    if (response.status == 503 && response.retry_after > 0s) wait_out(response.retry_after);
    reject(request, response);
  }
}

http::Response Session::send_once(const http::Request& request) {
  try {
    return client_.send(request);
  } catch (const http::Failure& failure) {
    if (failure.cause != http::Failure::Cause::lasting) throw Unsettled(failure.what());
    const bool needs_trust = options_.ca_file.empty() && contains(failure.what(), "certificate");
    throw Unusable(fmt::format("{}{}", failure.what(),
                               needs_trust ? "\n  Name a private CA with --tracker-ca-file" : ""));
  }
}

void Session::wait_out(std::chrono::seconds delay) {
  const std::string origin = http::origin(options_.api);
  if (delay > options_.patience - waited_) {
    throw Unusable(
        fmt::format("{} limits requests for another {} s. Publish again then, or raise "
                    "--tracker-wait",
                    origin, delay.count()));
  }
  options_.warn(fmt::format("{} limits requests: waiting {} s", origin, delay.count()));
  waited_ += delay;
  std::this_thread::sleep_for(delay);
}

void Session::reject(const http::Request& request, const http::Response& response) const {
  const Document body = body_of(response);
  std::string said = body["message"].text();
  for (const Document& error : body["errors"].items()) {
    for (const Document& part : {error, error["field"], error["code"], error["message"]}) {
      if (!part.text().empty()) said += ", " + part.text();
    }
  }
  // Jira's, and GitLab's for each field.
  for (const Document& error : body["errorMessages"].items()) said += ' ' + error.text();
  for (const Document& fields : {body["errors"], body["message"]}) {
    for (const std::string& name : fields.keys())
      said += fmt::format(" {}: {}", name, fields[name].json());
  }
  said = std::string(trim(said));
  for (size_t at = 0; (at = said.find(options_.token)) != std::string::npos;) {
    said.replace(at, options_.token.size(), "…");
  }
  const std::string code = body["code"].text();
  // Bugzilla's own errors, which have codes, say what to do.
  const std::string_view advice = code.empty() ? advice_for(response.status) : "";
  const std::string text = fmt::format(
      "{} {}: HTTP {}{}{}{}{}", request.method, without_query(request.url), response.status,
      said.empty() ? "" : ": ", said.substr(0, kMaxMessage), advice.empty() ? "" : "\n  ", advice);
  if (response.status >= 500 || response.status == 408) throw Unsettled(text);
  if ((response.status == 401 && code.empty()) || response.status == 407) throw Unusable(text);
  throw Refused(text, response.status, code);
}

Document Session::read(const http::Response& response) const {
  if (response.status == 204) return {};
  if (auto document = Document::parse(response.body)) return *document;
  throw Unusable(fmt::format(
      "{} doesn't answer in JSON. Check the tracker's kind and URL, and for a login page before it",
      options_.api));
}

}  // namespace crashfold::trackers
