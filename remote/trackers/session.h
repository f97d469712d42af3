#pragma once

#include <functional>
#include <utility>

#include "remote/http.h"
#include "remote/trackers/document.h"

namespace crashfold::trackers {

/// The tracker said no to one request.
struct Refused : Error {
  Refused(const std::string& text, int http_status, std::string own_code)
      : Error(text), status(http_status), code(std::move(own_code)) {}
  int status;
  std::string code;  ///< Bugzilla's number for the error.
};

/// No other request would fare better: the token, the address or the rate limit is at fault.
struct Unusable : Error {
  using Error::Error;
};

/// There was no answer, or the server failed. A write may or may not have been carried out, so look
/// before sending it again.
struct Unsettled : Unusable {
  using Unusable::Unusable;
};

std::string base64(const std::string& data);

/// A write that a dry run held back. It has no token.
struct Withheld {
  std::string method;
  std::string url;
  Document body;
};

/// Calls one tracker's JSON API, and waits out its rate limits. Calls throw the errors above, from
/// whose texts the token is removed.
class Session {
 public:
  struct Options {
    std::string api;
    std::string token;  ///< With none, nothing is sent and every answer is empty.
    std::string ca_file;
    std::chrono::seconds patience{0};  ///< How long rate limits may delay all calls together.
    bool dry_run = false;              ///< Writes are withheld, and their answers are empty.
    std::function<void(const std::string&)> warn;
  };

  /// How a tracker wants to be called.
  struct Manners {
    std::vector<http::Header> headers;
    std::string token_parameter;  ///< If set: in the query of a read, and the body of a write.
    std::chrono::seconds between_writes{0};
  };

  explicit Session(Options options);

  /// `path` starts with a slash, and is under the API's root.
  Document get(const std::string& path);
  /// Passes each page to `wants_more`, following the Link header until that returns false.
  void get_pages(const std::string& path, const std::function<bool(const Document&)>& wants_more);
  Document write(const std::string& method, const std::string& path, const Document& body);
  void upload(const std::string& path, http::Part file);

  [[nodiscard]] const Options& options() const { return options_; }
  /// Those since the last call.
  std::vector<Withheld> take_withheld() { return std::exchange(withheld_, {}); }

  Manners manners;

 private:
  http::Response send(http::Request request);
  http::Response send_once(const http::Request& request);
  void wait_out(std::chrono::seconds delay);
  [[noreturn]] void reject(const http::Request& request, const http::Response& response) const;
  [[nodiscard]] Document read(const http::Response& response) const;

  Options options_;
  http::Client client_;
  std::chrono::seconds waited_{0};
  std::chrono::steady_clock::time_point next_write_;
  std::vector<Withheld> withheld_;
};

}  // namespace crashfold::trackers
