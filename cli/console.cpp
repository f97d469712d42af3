#include "cli/console.h"

#include <unistd.h>

#include <cstdio>

#include "proto/error.h"

namespace crashfold::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) throw OutputClosed{};
  fail_errno("standard output");
}

void warn(std::string_view message) {
  std::fputs(fmt::format("crashfold: {}\n", message).c_str(), stderr);
}

}  // namespace crashfold::cli
