#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace crashfold {

/// A failure that users see. Its text names the thing, the cause and, if there is one, the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What was asked is itself at fault, so asking again won't help.
struct BadRequest : Error {
  using Error::Error;
};

/// Data that this release can't read, but that isn't damaged.
struct FromNewerRelease : Error {
  using Error::Error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
  throw Error(fmt::format(text, std::forward<Args>(args)...));
}

/// As `fail`, followed by ": " and the meaning of `errno`.
template <typename... Args>
[[noreturn]] void fail_errno(fmt::format_string<Args...> text, Args&&... args) {
  const std::string reason = std::generic_category().message(errno);
  fail("{}: {}", fmt::format(text, std::forward<Args>(args)...), reason);
}

}  // namespace crashfold
