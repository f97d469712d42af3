#include "symbolizer/disassembly.h"

#include <capstone/capstone.h>

#include <boost/config/helper_macros.hpp>

#include "os/library.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

struct Capstone {
  Library library{"libcapstone.so." BOOST_STRINGIZE(CS_API_MAJOR),
                  "check a trace against its code"};
  CRASHFOLD_IMPORT(cs_open);
  CRASHFOLD_IMPORT(cs_close);
  CRASHFOLD_IMPORT(cs_malloc);
  CRASHFOLD_IMPORT(cs_free);
  CRASHFOLD_IMPORT(cs_disasm_iter);
};

/// A crash must be symbolized without it too.
const Capstone* capstone() {
  static const std::optional<Capstone> loaded = []() -> std::optional<Capstone> {
    try {
      return Capstone();
    } catch (const Error&) {
      return std::nullopt;
    }
  }();
  return loaded ? &*loaded : nullptr;
}

Instruction::Flow flow_of(std::string_view name) {
  using enum Instruction::Flow;
  if (name == "call") return call;
  if (name == "jmp") return jump;
  if (name.starts_with('j') || name.starts_with("loop")) return branch;
  if (name.starts_with("ret")) return leaves;
  return name == "ud2" || name == "hlt" || name == "int3" ? stops : onward;
}

Instruction summary_of(const cs_insn& decoded) {
  static const Pattern plain(
      R"(^(?:mov(?:abs|zx|sx|sxd)?|lea|nop|endbr64|add|adc|sub|sbb|and|or|xor|not|neg|inc|dec|imul|cmp|test|s[ah][lr]|ro[lr]|set\w+|cmov\w+|c[dq]\w+|xchg)$)");
  std::string_view name = static_cast<const char*>(decoded.mnemonic);
  name.remove_prefix(name.rfind(' ') + 1);  // A prefix, such as "notrack".
  const std::string_view operands = static_cast<const char*>(decoded.op_str);
  Instruction instruction{decoded.address, decoded.address + decoded.size, flow_of(name)};
  if (instruction.flow != Instruction::Flow::onward && operands.starts_with("0x"))
    instruction.target = parse_hex(operands);
  const bool is_direct_jump = instruction.target && instruction.flow != Instruction::Flow::call;
  instruction.is_plain = is_direct_jump || plain.occurs_in(name);
  instruction.uses_memory = contains(operands, "[") && name != "lea" && name != "nop";
  return instruction;
}

}  // namespace

std::vector<Instruction> disassemble(const Routine& routine) {
  const Capstone* api = capstone();
  csh handle = 0;
  if (api == nullptr || api->cs_open(CS_ARCH_X86, CS_MODE_64, &handle) != CS_ERR_OK) return {};
  cs_insn* decoded = api->cs_malloc(handle);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(routine.bytes.data());
  size_t left = routine.bytes.size();
  std::vector<Instruction> instructions;
  for (Address at = routine.begin; api->cs_disasm_iter(handle, &bytes, &left, &at, decoded);) {
    instructions.push_back(summary_of(*decoded));
  }
  api->cs_free(decoded, 1);
  api->cs_close(&handle);
  if (left > 0) instructions.clear();
  return instructions;
}

}  // namespace crashfold
