#include "daemon/http/body.h"

#include <utility>

#include "daemon/http/limits.h"
#include "input/gzip.h"
#include "input/unpack.h"

namespace crashfold::daemon::http {
namespace {

constexpr const char* kHowToSend = "as in: curl --data-binary @job.log";

std::string gunzipped(std::string_view packed) {
  if (auto plain = gunzip(packed, limits::kUploadBytes)) return std::move(*plain);
  throw Refused(413, fmt::format("the body unpacks to more than {} MB, so none of it counts. "
                                 "Send it in parts",
                                 limits::kUploadBytes >> 20));
}

}  // namespace

std::string plain_body(Request& request) {
  if (request.header("content-type").starts_with("multipart/")) {
    throw Refused(415, fmt::format("send the log itself and not a form, {}", kHowToSend));
  }
  std::string body = std::exchange(request.body, {});
  if (body.empty()) fail("the body is empty. Send a log, {}", kHowToSend);
  if (body.starts_with("\x1f\x8b")) body = gunzipped(body);
  const std::string_view coding = request.header("content-encoding");
  if (is_packed(body) || !(coding.empty() || coding == "gzip" || coding == "identity")) {
    throw Refused(415, "only gzip is unpacked here. Unpack the rest, or use: crashfold ingest");
  }
  if (body.starts_with("\xef\xbb\xbf")) body.erase(0, 3);
  return body;
}

}  // namespace crashfold::daemon::http
