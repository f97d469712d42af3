#include "daemon/log.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "os/environment.h"
#include "proto/time.h"
#include "report/terminal.h"

namespace crashfold::daemon {
namespace {

constexpr int kLinesAMinute = 100;
constexpr size_t kMaxColumns = 1000;

bool writes_to_journal() {
  struct stat status{};
  return fstat(STDERR_FILENO, &status) == 0 &&
         variable("JOURNAL_STREAM") == fmt::format("{}:{}", status.st_dev, status.st_ino);
}

void write_line(Level level, std::string_view text) {
  static const bool journal = writes_to_journal();
  const std::string start = journal ? fmt::format("<{}>", static_cast<int>(level)) : "crashfold: ";
  std::fputs((start + report::clip(report::one_line(text), kMaxColumns) + '\n').c_str(), stderr);
}

}  // namespace

void log(Level level, std::string_view message) {
  struct Minute {
    Time start;
    int lines = 0;
  };
  static std::mutex mutex;
  static std::map<Level, Minute> minutes;
  const std::scoped_lock lock(mutex);
  Minute& minute = minutes[level];
  if (now() - minute.start >= std::chrono::minutes(1)) minute = {now()};
  if (++minute.lines <= kLinesAMinute) write_line(level, message);
  if (minute.lines == kLinesAMinute + 1)
    write_line(level, "more such lines are left out for a minute");
}

}  // namespace crashfold::daemon
