#pragma once

#include <optional>
#include <vector>

#include "symbolizer/image.h"

namespace crashfold {

/// What matters of an x86-64 instruction to whether a trace can have come through it.
struct Instruction {
  enum class Flow : std::uint8_t { onward, call, branch, jump, leaves, stops };

  Address address = 0;
  Address end = 0;
  Flow flow = Flow::onward;
  std::optional<Address> target;  ///< Of a direct call, branch or jump.
  bool is_plain = false;          ///< Integer work or a direct jump, which raises no SIGFPE.
  bool uses_memory = false;
};

/// All of a routine's instructions, by address. Empty if some are unknown to the disassembler, or
/// if that isn't installed.
std::vector<Instruction> disassemble(const Routine& routine);

}  // namespace crashfold
