#pragma once

#include <map>

#include "unwind/helper/process.h"

struct unw_addr_space;

namespace crashfold::unwind {

/// A signal's details, as the kernel leaves them for its handler.
struct Interruption {
  int signal = 0;  ///< 0 if it wasn't a fault's, or can't be told.
  std::optional<int> code;
  std::optional<Address> address;
};

/// One frame, with the registers that are known to hold there.
struct Step {
  Frame frame;
  Registers registers;
  Interruption interruption;  ///< Of a trampoline.
};

struct Walk {
  std::vector<Step> steps;  ///< Innermost first.
  bool is_cut = false;
};

/// What the signal's frame at `context` says.
Interruption interruption_at(Process& process, Address context);

/// Unwinds the threads of one process.
class Walker {
 public:
  explicit Walker(Process& process);
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  ~Walker();

  /// `first` says what the thread's own address points at.
  Walk walk(const Registers& registers, Pc first);
  Frame frame_at(Address address, Pc pc);

 private:
  struct Callbacks;

  bool add_steps(const Registers& registers, Pc first, Walk& walk);

  Process& process_;
  unw_addr_space* space_;
  const Registers* start_ = nullptr;
  std::map<const Module*, std::vector<std::int32_t>> made_tables_;
  const std::vector<std::int32_t>* made_table_ = nullptr;  ///< The one being searched.
};

}  // namespace crashfold::unwind
