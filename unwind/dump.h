#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "proto/crash.h"

namespace crashfold::unwind {

/// The general registers by their DWARF numbers, which are libunwind's too.
struct Registers {
#ifdef __x86_64__
  static constexpr size_t kCount = 17;
  static constexpr size_t kSp = 7;
#else
  static constexpr size_t kCount = 33;
  static constexpr size_t kSp = 31;
#endif
  static constexpr size_t kPc = kCount - 1;

  std::array<std::optional<Address>, kCount> general;
  std::string vectors;         ///< xmm0 to xmm15, or empty.
  Address thread_pointer = 0;  ///< What `pthread_self` returns.

  /// From the kernel's `user_regs_struct`.
  static Registers of_thread(std::string_view bytes);
};

struct Thread {
  std::int64_t id = 0;
  std::string name;
  Registers registers;
};

/// Addresses at which a part of a file is mapped.
struct Region {
  Address begin = 0;
  Address end = 0;
  Address header = 0;  ///< Where the start of that file is.
  std::string path;
  std::string build_id;  ///< Only where the dump states it.
};

/// Adds a region to those with lower addresses. It maps its file from `offset` on.
void add_region(std::vector<Region>& regions, Address begin, Address end, Address offset,
                std::string_view path);

/// Memory that a dump holds.
struct Extent {
  Address address = 0;
  std::string_view bytes;
  bool is_writable = true;
};

/// What a core or a minidump says, before any unwinding. It points into the file's bytes.
struct Dump {
  std::string format;
  std::vector<Thread> threads;  ///< The one that died is first.
  std::vector<Region> regions;  ///< By address.
  std::vector<Extent> memory;   ///< By address.
  std::optional<std::int64_t> pid;
  int signal = 0;
  std::optional<int> signal_code;
  std::optional<Address> fault_address;
  std::string fault;  ///< Another system's name for it.
  std::string command;
  std::string environment;   ///< Its entries each end in a zero byte.
  Address program_name = 0;  ///< Where the kernel put it, just above the environment.
  Address entry = 0;         ///< The program's first instruction.
  bool can_unwind = true;    ///< It is of Linux, on this processor.
  Key identity;
  std::vector<std::string> warnings;
};

bool begins_core(std::string_view head);
bool begins_minidump(std::string_view head);
inline bool begins_dump(std::string_view head) {
  return begins_core(head) || begins_minidump(head);
}

/// Any bytes are safe to give to these. They throw `Error` if no thread can be read.
Dump read_core(std::string_view file);
Dump read_minidump(std::string_view file);

}  // namespace crashfold::unwind
