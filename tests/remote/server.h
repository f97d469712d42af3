#pragma once

#include <fmt/format.h>

#include <csignal>

#include "tests/support/sandbox.h"

namespace crashfold::test {

/// A server on loopback, run in the sandbox by a command that prints its URL once it listens.
class Server {
 public:
  Server(const Sandbox& box, std::string_view command) {
    const std::string said = box.output(fmt::format(
        "rm -f url; mkfifo url; {} >url 2>>server.log </dev/null & read url <url; echo -n $! $url",
        command));
    const auto words = split(said, ' ');
    pid_ = parse_number<int>(words.at(0)).value();
    url = words.at(1);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { kill(pid_, SIGKILL); }

  std::string url;

 private:
  int pid_ = 0;
};

}  // namespace crashfold::test
