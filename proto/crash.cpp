#include "proto/crash.h"

#include <csignal>
#include <cstring>

#include "proto/signature.h"

namespace crashfold {

void Cause::complete_from(const Cause& other) {
  for (const auto text :
       {&Cause::signal, &Cause::fault, &Cause::exception, &Cause::assertion, &Cause::message}) {
    if ((this->*text).empty()) this->*text = other.*text;
  }
  if (!fault_address) fault_address = other.fault_address;
  if (message_file.empty()) {
    message_file = other.message_file;
    message_line = other.message_line;
  }
}

std::string signal_name(std::int64_t number) {
  const char* name = number > 0 && number < NSIG ? sigabbrev_np(static_cast<int>(number)) : nullptr;
  return name == nullptr ? "" : std::string("SIG") + name;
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

}  // namespace crashfold
