#include "ingest/dumps.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>

#include "capture/unwind.h"
#include "proto/text.h"
#include "unwind/sieve.h"

namespace crashfold {
namespace {

/// systemd-coredump keeps what it knew with the file.
std::string attribute_of(const std::string& path, const char* name) {
  std::array<char, 256> value{};
  const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
  return {value.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

/// Root may be reading anyone's core, which must not get it to read what they couldn't.
std::optional<User> owner_of(const std::string& path) {
  struct stat status{};
  if (geteuid() != 0 || stat(path.c_str(), &status) != 0) return std::nullopt;
  const uid_t uid = status.st_uid != 0
                        ? status.st_uid
                        : parse_number<uid_t>(attribute_of(path, "user.coredump.uid")).value_or(0);
  return uid == 0 ? std::nullopt : std::optional(User::with_id(uid));
}

}  // namespace

Crash read_dump(Log& log, const SymbolPaths& symbols, bool values,
                const std::function<void()>& progress) {
  capture::Unwinding question{.values = values, .symbols = symbols};
  if (const std::optional<User> owner = owner_of(log.source)) question.symbols.reader = owner;
  Crash crash;
  if (const int file = log.seekable_file(); file >= 0) {
    crash = capture::unwind_dump(file, question);
  } else {
    unwind::Sieve sieve;
    for (std::string_view block; !(block = log.read()).empty(); progress()) sieve.feed(block);
    const Descriptor& kept = sieve.finish();
    question.gaps = sieve.gaps();
    crash = capture::unwind_dump(kept.get(), question);
  }
  if (const std::string host = attribute_of(log.source, "user.coredump.hostname"); !host.empty())
    crash.event.host = host;
  if (question.symbols.reader) crash.event.user = user_name(question.symbols.reader->uid);
  return crash;
}

}  // namespace crashfold
