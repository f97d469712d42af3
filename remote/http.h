#pragma once

// An HTTP client. libcurl is loaded by the first call, and takes its proxies from `https_proxy`,
// `http_proxy`, `all_proxy` and `no_proxy`. Of a request, an error shows only the URL's origin:
// headers, paths and queries hold secrets.

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "proto/error.h"

namespace crashfold::http {

struct Header {
  std::string name;
  std::string value;
};

/// One field of a multipart/form-data body. With a `file_name` it is an upload.
struct Part {
  std::string name;
  std::string data;
  std::string file_name;
  std::string type;
};

struct Request {
  std::string method = "GET";
  std::string url;
  std::vector<Header> headers;
  std::string body;
  std::vector<Part> form;  ///< In place of `body`.
  /// When a kept connection closes without an answer, a request is sent again on a new one. This
  /// rules that out, at the cost of connecting.
  bool at_most_once = false;
};

struct Response {
  int status = 0;
  std::vector<Header> headers;
  std::string body;
  std::chrono::seconds retry_after{0};  ///< That header, in either of its spellings.

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  /// The first value under `name`, in any case. Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;
};

/// A request that ended without a response.
struct Failure : Error {
  enum class Cause {
    unsent,      ///< No connection: the server has seen nothing, and a later try may work.
    unanswered,  ///< The server may have acted on the request.
    lasting,     ///< Trying again won't help: the URL, a certificate, a redirect, the size.
    cancelled,
  };

  Failure(Cause why, const std::string& text) : Error(text), cause(why) {}
  Cause cause;
};

struct Options {
  std::chrono::milliseconds connect_timeout{10'000};
  std::chrono::milliseconds timeout{60'000};  ///< For one exchange, connecting included.
  size_t max_response = size_t{16} << 20;     ///< Bytes of body, after decompression.
  std::string ca_file;                        ///< PEM certificates to trust for HTTPS.
};

/// Keeps its connections between calls. One thread uses it at a time.
class Client {
 public:
  explicit Client(Options options = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Returns the response, whatever its status, or throws `Failure`. A redirect is followed within
  /// the URL's origin and refused beyond it, so no other host sees the request. A stop, requested
  /// from any thread, ends the call at once.
  Response send(const Request& request, const std::stop_token& stop = {});

 private:
  struct Session;
  Options options_;
  std::unique_ptr<Session> session_;
};

struct Download {
  std::string url;  ///< http, https or file.
  std::vector<Header> headers;
  std::chrono::seconds silence{
      0};  ///< The longest wait for more of it. 0 is no limit, here and below.
  std::chrono::seconds timeout{0};
  size_t max_size = 0;
};

enum class Downloaded : std::uint8_t { whole, absent, too_large, too_slow };

/// Writes a public file to `file`, following redirects to anywhere. Throws `Failure`.
Downloaded download(const Download& wanted, int file);

/// `text` as one part of a path, or one value in a query.
std::string escape(std::string_view text);

/// The scheme, host and port, which are safe to show: "https://example.org:8443". Throws `Failure`
/// for what isn't an http or https URL.
std::string origin(const std::string& url);

/// Whether what is sent to `url` crosses a network in the clear.
bool is_exposed(const std::string& url);

}  // namespace crashfold::http
