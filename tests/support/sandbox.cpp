#include "tests/support/sandbox.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "proto/error.h"
#include "proto/key.h"

namespace crashfold::test {

Path source_dir() { return SOURCE_DIR; }
Path build_dir() { return BUILD_DIR; }

void note_skipped(std::string_view file, std::string_view needs) {
  const std::string line = fmt::format("SKIPPED in {}, for lack of {}: {}\n", file_name(file),
                                       needs, doctest::getContextOptions()->currentTest->m_name);
  std::fputs(line.c_str(), stdout);
  std::ofstream(build_dir() / "tests/skipped", std::ios::app) << line;
}

Sandbox::Sandbox() {
  std::string name = std::filesystem::temp_directory_path() / "crashfold-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_errno("{}", name);
  root_ = name;
  std::filesystem::create_directory(root_ / ".shell");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

Path Sandbox::write(std::string_view name, std::string_view contents) const {
  std::filesystem::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::string Sandbox::read(std::string_view name) const { return read_file(path(name), 1 << 30); }

Outcome Sandbox::run(std::string_view script) const {
  const std::string name = ".shell/" + Key::unique().hex();
  write(name, fmt::format("ulimit -S -c 0\n{}\n", script));
  const std::string command = fmt::format(
      "cd '{0}' && env -i HOME='{0}' XDG_RUNTIME_DIR='{0}' SOURCE='{1}' BUILD='{2}' LC_ALL=C.UTF-8 "
      "TZ=UTC PATH='{2}/bin':\"$PATH\" timeout -k 5 120 bash {3} </dev/null >{3}.out 2>{3}.err",
      root_.native(), SOURCE_DIR, BUILD_DIR, name);
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read(name + ".out"),
          .err = read(name + ".err")};
}

std::string Sandbox::output(std::string_view script) const {
  const Outcome outcome = run(fmt::format("set -e -o pipefail\n{}", script));
  REQUIRE_MESSAGE(outcome.status == 0, std::string(script), "\n", outcome.out, outcome.err);
  return outcome.out;
}

}  // namespace crashfold::test
