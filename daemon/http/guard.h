#pragma once

#include "daemon/http/message.h"
#include "settings/settings.h"

namespace crashfold::daemon::http {

/// What a route needs of its caller. Each includes those before it.
enum class Right : std::uint8_t {
  link,    ///< Nothing: the page's own files, which any site may link to.
  submit,  ///< To add crashes, without learning what became of them.
  all,     ///< To read and change the store.
};

/// Decides who is let in. The token travels in a header and never in a cookie, so a browser adds it
/// to no other site's request.
class Guard {
 public:
  /// Throws `Error` unless the settings give a token or turn it off. It takes the token out of the
  /// environment, so that no child has it: construct it before any thread starts.
  explicit Guard(const HttpSettings& settings);

  /// The caller's right, as far as it was looked at. Throws `Refused` if it is less than `needed`.
  [[nodiscard]] Right check(const Request& request, Right needed) const;

  /// Where to listen.
  [[nodiscard]] const Authority& address() const { return address_; }
  [[nodiscard]] bool needs_token() const { return !tokens_.empty(); }

 private:
  [[nodiscard]] Authority checked_host(const Request& request) const;
  void check_origin(const Request& request, const Authority& host) const;
  [[nodiscard]] Right right_of_token(const Request& request) const;

  Authority address_;
  std::vector<Authority> names_;  ///< From `--http-host`.
  std::map<std::string, Right> tokens_;
};

}  // namespace crashfold::daemon::http
