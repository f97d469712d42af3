#include "proto/crash.h"

#include <csignal>
#include <cstring>

#include "proto/signature.h"
#include "proto/text.h"

namespace crashfold {

void Cause::complete_from(const Cause& other) {
  for (const auto text : {&Cause::signal, &Cause::fault, &Cause::exception, &Cause::assertion,
                          &Cause::message, &Cause::code, &Cause::message_function}) {
    if ((this->*text).empty()) this->*text = other.*text;
  }
  if (!fault_address) fault_address = other.fault_address;
  if (message_file.empty()) {
    message_file = other.message_file;
    message_line = other.message_line;
  }
}

bool Cause::ended_from_outside() const {
  return fault == "out of memory" || fault == "time limit" || fault == "cancelled" ||
         fault == "node failure";
}

std::string signal_name(std::int64_t number) {
  // Linux's numbers. glibc names them only from 2.32.
  static const std::vector<std::string_view> names = split(
      "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP "
      "TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS",
      ' ');
  return number > 0 && number <= std::ssize(names) ? fmt::format("SIG{}", names[number - 1]) : "";
}

const std::vector<std::string_view>& names_of(Binary) {
  static const std::vector<std::string_view> names{"unchecked", "verified", "consistent",
                                                   "mismatch", "missing"};
  return names;
}

const std::vector<std::string_view>& names_of(Unresolved) {
  static const std::vector<std::string_view> names{
      "none",          "no_module",   "binary_missing", "binary_unreadable", "binary_mismatch",
      "no_debug_info", "outside_code"};
  return names;
}

const std::vector<std::string_view>& names_of(Pc) {
  static const std::vector<std::string_view> names{"returned", "interrupted", "adjusted",
                                                   "trampoline"};
  return names;
}

const std::vector<std::string_view>& names_of(Role) {
  static const std::vector<std::string_view> names{"handler", "runtime", "helper",
                                                   "unknown", "culprit", "own"};
  return names;
}

const std::vector<std::string_view>& names_of(Language) {
  static const std::vector<std::string_view> names{"native", "python", "javascript",
                                                   "java",   "go",     "rust"};
  return names;
}

const std::vector<std::string_view>& names_of(StackRole) {
  static const std::vector<std::string_view> names{"other", "thread",     "caller",
                                                   "cause", "allocation", "reprint"};
  return names;
}

const std::vector<std::string_view>& names_of(Unwinder) {
  static const std::vector<std::string_view> names{"unknown", "backtrace", "runtime", "debugger",
                                                   "snapshot"};
  return names;
}

const std::vector<std::string_view>& names_of(Aftermath) {
  static const std::vector<std::string_view> names{"none", "lost_peer", "waited", "clean_up",
                                                   "launcher"};
  return names;
}

const std::vector<std::string_view>& names_of(Evidence::Basis) {
  static const std::vector<std::string_view> names{"unique", "process", "time", "content",
                                                   "position"};
  return names;
}

const std::vector<std::string_view>& names_of(Assumed) {
  static const std::vector<std::string_view> names{"nothing", "copy", "another_run"};
  return names;
}

void drop_values(Crash& crash) {
  for_each_frame(crash, [](Frame& frame) {
    frame.variables.clear();
    for (Place& place : frame.inlined) place.variables.clear();
  });
}

}  // namespace crashfold
