#include "capture/process.h"

#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "os/file.h"
#include "os/folder.h"
#include "proto/error.h"
#include "proto/text.h"

namespace crashfold::capture {
namespace {

constexpr size_t kMaxProcFile = 64 << 20;

std::string contents_if_any(const Path& path) {
  try {
    return read_file(path, kMaxProcFile);
  } catch (const Error&) {
    return {};
  }
}

std::vector<pid_t> numbered_entries(const Path& folder) {
  std::vector<pid_t> numbers;
  for (const std::string& name : names_in(folder)) {
    if (const auto number = parse_number<pid_t>(name)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string first_set(const Environment& environment, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto found = environment.find(name); found != environment.end()) return found->second;
  }
  return {};
}

}  // namespace

std::string proc_file(pid_t pid, std::string_view name) {
  return contents_if_any(fmt::format("/proc/{}/{}", pid, name));
}

std::string status_field(pid_t pid, std::string_view name) {
  const std::string status = proc_file(pid, "status");
  for (std::string_view line : split(status, '\n')) {
    if (consume(line, name) && consume(line, ":")) return std::string(trim(line));
  }
  return {};
}

std::vector<pid_t> threads_of(pid_t pid) {
  return numbered_entries(fmt::format("/proc/{}/task", pid));
}

std::vector<pid_t> family_of(pid_t root) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t pid : numbered_entries("/proc")) {
    if (const auto parent = parse_number<pid_t>(status_field(pid, "PPid"))) {
      children.emplace(*parent, pid);
    }
  }
  std::vector<pid_t> family{root};
  for (size_t i = 0; i < family.size(); ++i) {
    while (const auto child = children.extract(family[i])) family.push_back(child.mapped());
  }
  std::erase_if(family, [](pid_t pid) {
    return status_field(pid, "State").starts_with('Z') && threads_of(pid).size() <= 1;
  });
  return family;
}

bool waits_for_child(pid_t pid) {
  const std::string call = proc_file(pid, "syscall");
  const auto number = parse_number(split(call, ' ').front());
  return number == SYS_wait4 || number == SYS_waitid;
}

Environment environment_of(pid_t pid) {
  Environment environment;
  const std::string block = proc_file(pid, "environ");
  for (const std::string_view entry : split(block, '\0')) {
    if (const size_t equals = entry.find('='); equals != std::string_view::npos) {
      environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return environment;
}

Event event_of(pid_t pid) {
  const Environment environment = environment_of(pid);
  utsname system{};
  uname(&system);
  Event event;
  event.key = Key::unique();
  event.host = system.nodename;
  event.pid = pid;
  event.time = now();
  event.rank =
      parse_number(first_set(environment, {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                           "MV2_COMM_WORLD_RANK", "PALS_RANKID", "SLURM_PROCID"}));
  event.job = first_set(environment, {"SLURM_JOB_ID", "SLURM_JOBID"});
  return event;
}

int ptrace_scope() {
  const std::string scope = contents_if_any("/proc/sys/kernel/yama/ptrace_scope");
  return parse_number<int>(split(scope, '\n').front()).value_or(0);
}

std::string ptrace_refusal(pid_t pid, int error) {
  const std::string state = status_field(pid, "State");
  if (state.empty()) return "there is no such process";
  if (state.starts_with('Z')) return "it has ended, and its parent has yet to collect it";
  if (const pid_t tracer = parse_number<pid_t>(status_field(pid, "TracerPid")).value_or(0)) {
    return fmt::format("{} (pid {}) is tracing it already. Detach that first.",
                       status_field(tracer, "Name"), tracer);
  }
  const std::string users = status_field(pid, "Uid");
  const std::string_view owner = split(users, '\t').front();
  if (geteuid() != 0 && parse_number<uid_t>(owner) != geteuid()) {
    return fmt::format("it belongs to another user (uid {}). Capture it as that user, or as root.",
                       owner);
  }
  const int scope = ptrace_scope();
  if (scope >= 3) return "kernel.yama.ptrace_scope is 3, which forbids ptrace until the next boot.";
  if (scope > 0 && geteuid() != 0) {
    return fmt::format(
        "kernel.yama.ptrace_scope is {}, which forbids tracing it. Capture it as root{}.", scope,
        scope == 1 ? ", or start it with crashfold run --timeout" : "");
  }
  return fmt::format(
      "ptrace is refused ({}). A setuid or undumpable process needs root, and a container needs "
      "CAP_SYS_PTRACE.",
      std::generic_category().message(error));
}

}  // namespace crashfold::capture
