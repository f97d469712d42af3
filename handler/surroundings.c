#include "handler/surroundings.h"

#include <sys/utsname.h>

#include "handler/guard.h"

static bool is_forked;

/// Leaves a text in `buffer`, and returns its size.
static size_t read_start(const char* path, char* buffer, size_t size) {
  const int file = open_file(path, O_RDONLY);
  const long count = file < 0 ? 0 : syscall(SYS_read, file, buffer, size - 1);
  close_file(file);
  buffer[count > 0 ? count : 0] = '\0';
  return count > 0 ? count : 0;
}

static void read_command(void* argument) {
  Surroundings* own = argument;
  const size_t size = read_start("/proc/self/cmdline", own->command, sizeof own->command);
  for (size_t i = 0; i + 1 < size; ++i) {
    if (own->command[i] == '\0') own->command[i] = ' ';
  }
  char error[256] = {0};
  syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/fd/2", error, sizeof error - 1);
  own->is_death_test =
      strstr(error, "captured_stream.") != NULL &&
      (is_forked || strstr(own->command, "--gtest_internal_run_death_test") != NULL);
}

static void read_system(void* argument) {
  static const char kKey[] = "PRETTY_NAME=\"";
  Surroundings* own = argument;
  char release[1024];
  read_start("/etc/os-release", release, sizeof release);
  char* name = strstr(release, kKey);
  if (name != NULL) {
    name += sizeof kKey - 1;
    name[strcspn(name, "\"\n")] = '\0';
  }
  struct utsname system = {0};
  syscall(SYS_uname, &system);
  const char* parts[] = {name != NULL ? name : "", name != NULL ? ", Linux " : "Linux ",
                         system.release, " ", system.machine};
  for (size_t i = 0; i < COUNT_OF(parts); ++i)
    append_text(own->system, sizeof own->system, parts[i]);
}

/// pytest changes this variable as it goes: "tests/test_grid.py::test_refine (call)".
static void read_test(void* argument) {
  static const char kName[] = "PYTEST_CURRENT_TEST=";
  Surroundings* own = argument;
  for (char** entry = environ; entry != NULL && *entry != NULL; ++entry) {
    if (starts_with(*entry, kName))
      copy_text(own->test, sizeof own->test, *entry + sizeof kName - 1);
  }
  char* phase = strrchr(own->test, ' ');
  if (phase != NULL && phase[1] == '(') *phase = '\0';
}

void read_surroundings(Surroundings* surroundings) {
  surroundings->command[0] = surroundings->system[0] = surroundings->test[0] = '\0';
  surroundings->is_death_test = false;
  attempt(read_command, surroundings);
  attempt(read_system, surroundings);
  attempt(read_test, surroundings);
}

void note_fork(void) { is_forked = true; }
