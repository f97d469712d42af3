#pragma once

#include <functional>
#include <stop_token>

#include "proto/error.h"
#include "service/announcement.h"

namespace crashfold::daemon {

/// A webhook or a command.
struct Recipient {
  /// "webhook 1". The outbox goes by this, so that correcting a URL loses nothing that waits.
  std::string name;
  /// Throws `Error` unless the recipient took it. The error holds no secret of the settings.
  std::function<void(const Announcement&, const std::stop_token&)> deliver;
};

/// The recipient asks to be left alone for a while.
struct Overloaded : Error {
  Overloaded(const std::string& text, std::chrono::seconds wait) : Error(text), pause(wait) {}
  std::chrono::seconds pause;
};

/// The recipient will never take this notice, however often it is sent.
struct Rejected : Error {
  using Error::Error;
};

/// Throws `Error` for a setting that can't work.
std::vector<Recipient> recipients_of(const Settings& settings);

}  // namespace crashfold::daemon
