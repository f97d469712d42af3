#pragma once

// What /proc tells about a process. One that is gone or unreadable gives empty answers.

#include <sys/types.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proto/crash.h"

namespace crashfold::capture {

using Environment = std::map<std::string, std::string>;

/// The contents of /proc/PID/NAME.
std::string proc_file(pid_t pid, std::string_view name);
/// One line's value in /proc/PID/status, such as "State" or "TracerPid".
std::string status_field(pid_t pid, std::string_view name);

std::vector<pid_t> threads_of(pid_t pid);
/// `root` and its living descendants, parents first.
std::vector<pid_t> family_of(pid_t root);
/// Whether its main thread is in `wait`, as a shell's is while its command runs.
bool waits_for_child(pid_t pid);

/// The processes whose stacks can explain a hang: a parallel job's ranks, and in any case not the
/// shells that wait for them.
std::vector<pid_t> suspects_under(pid_t root);

/// How many processes the kernel has killed for want of memory in our control group.
std::int64_t oom_kills();

std::string command_of(pid_t pid);
/// "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 x86_64"
std::string system_name();

/// From "NAME=VALUE" entries that each end in a zero byte.
Environment parse_environment(std::string_view block);
/// Sets the rank, job, step and user that a launcher has put in the environment.
void identify(const Environment& environment, Event& event);
/// As it was when the program started.
Environment environment_of(pid_t pid);

/// An event of `pid`, now: its host, and the rank and job that a launcher gave it.
Event event_of(pid_t pid);

/// Yama's `ptrace_scope`: 0 allows tracing one's own processes, and higher values allow less.
int ptrace_scope();
/// Why ptrace failed on `pid` with `error`, and the way out.
std::string ptrace_refusal(pid_t pid, int error);

}  // namespace crashfold::capture
