#pragma once

#include <fmt/format.h>

#include <string>

namespace crashfold::test {

/// What UCX prints when process `pid` faults in `function`. Each pid has its own load addresses,
/// and none of the modules exists.
inline std::string ucx_trace(int pid, const std::string& function = "refine") {
  return fmt::format(
      "[node{3}:{0}:0:{0}] Caught signal 11 (Segmentation fault: address not mapped to object at "
      "address {0:#x})\n"
      "==== backtrace (tid:   {0}) ====\n"
      " 0  /nowhere/libucs.so.0(ucs_handle_error+0x2dc) [0x7f{0:05x}30c4c]\n"
      " 1  /nowhere/libc.so.6(+0x3c050) [0x7e{0:05x}3c050]\n"
      " 2  /nowhere/libmesh.so(_ZN4mesh{2}{1}Ev+0x21) [0x7d{0:05x}01c41]\n"
      " 3  /nowhere/app(main+0x30) [0x55{0:05x}011d0]\n"
      "=================================\n",
      pid, function, function.size(), pid % 2);
}

/// The traces of `count` processes.
inline std::string ucx_traces(int first_pid, int count, const std::string& function = "refine") {
  std::string text;
  for (int pid = first_pid; pid < first_pid + count; ++pid) text += ucx_trace(pid, function);
  return text;
}

}  // namespace crashfold::test
