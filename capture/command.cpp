#include "capture/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "os/descriptor.h"
#include "proto/error.h"

namespace crashfold::capture {

std::vector<char*> argv_of(std::vector<std::string>& command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  return words;
}

Output output_of(std::vector<std::string> command, int input) {
  const std::string& program = command.front();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("{}", program);
  const Descriptor answer(ends[0]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, program.c_str(), &actions, nullptr, argv_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) fail("{}: {}", program, std::generic_category().message(error));

  Output output;
  std::array<char, 1 << 16> buffer;
  while (const size_t size = read_some(answer.get(), buffer, program)) {
    output.text.append(buffer.data(), size);
  }
  TEMP_FAILURE_RETRY(waitpid(pid, &output.status, 0));
  return output;
}

}  // namespace crashfold::capture
