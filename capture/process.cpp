#include "capture/process.h"

#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "os/file.h"
#include "os/folder.h"
#include "proto/error.h"
#include "proto/launchers.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::capture {
namespace {

constexpr size_t kLongestCommand = 1023;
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

const char* value_in(const void* environment, const char* name) {
  const auto& variables = *static_cast<const Environment*>(environment);
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second.c_str();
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

Environment parse_environment(std::string_view block) {
  Environment environment;
  for (const std::string_view entry : split(block, '\0')) {
    if (const size_t equals = entry.find('='); equals != std::string_view::npos) {
      environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return environment;
}

Environment environment_of(pid_t pid) { return parse_environment(proc_file(pid, "environ")); }

void identify(const Environment& environment, Event& event) {
  Identification who{};
  identify_process(value_in, &environment, &who);
  event.rank = parse_number(std::data(who.rank));
  event.job = std::data(who.job);
  event.step = std::data(who.step);
  event.user = std::data(who.user);
}

Event event_of(pid_t pid) {
  utsname system{};
  uname(&system);
  Event event;
  event.key = Key::unique();
  event.host = system.nodename;
  event.pid = pid;
  event.time = now();
  identify(environment_of(pid), event);
  return event;
}

std::string command_of(pid_t pid) {
  std::string command = proc_file(pid, "cmdline").substr(0, kLongestCommand);
  std::ranges::replace(command, '\0', ' ');
  return std::string(trim(command));
}

std::string system_name() {
  static const Pattern pretty(R"re((?m)^PRETTY_NAME="?([^"\n]*))re");
  utsname system{};
  uname(&system);
  const std::string release = contents_if_any("/etc/os-release");
  const std::string_view name = pretty.search(release)[1];
  return fmt::format("{}{}Linux {} {}", name, name.empty() ? "" : ", ", std::data(system.release),
                     std::data(system.machine));
}

std::vector<pid_t> suspects_under(pid_t root) {
  const std::vector<pid_t> family = family_of(root);
  std::vector<pid_t> suspects = family;
  std::erase_if(suspects, waits_for_child);
  const auto is_rank = [](pid_t pid) { return event_of(pid).rank.has_value(); };
  if (std::ranges::any_of(suspects, is_rank)) std::erase_if(suspects, std::not_fn(is_rank));
  return suspects.empty() ? family : suspects;
}

std::int64_t oom_kills() {
  static const Pattern group(R"((?m)^\d+:(|[\w,]*memory[\w,]*):(.*))");
  static const Pattern kills(R"((?m)^oom_kill (\d+))");
  const std::string groups = proc_file(getpid(), "cgroup");
  std::int64_t most = 0;
  for (Match found; (found = group.search(groups, found.end));) {
    const bool is_unified = found[1].empty();
    // A container sees its own group at the root.
    for (const std::string_view path : {found[2], std::string_view()}) {
      const std::string events =
          contents_if_any(fmt::format("/sys/fs/cgroup{}{}/{}", is_unified ? "" : "/memory", path,
                                      is_unified ? "memory.events" : "memory.oom_control"));
      if (events.empty()) continue;
      most = std::max(most, parse_number(kills.search(events)[1]).value_or(0));
      break;
    }
  }
  return most;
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
