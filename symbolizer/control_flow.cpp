#include "symbolizer/control_flow.h"

#include <algorithm>
#include <set>

#include "proto/text.h"
#include "symbolizer/disassembly.h"
#include "symbolizer/dwarf/cursor.h"

namespace crashfold {
namespace {

using Flow = Instruction::Flow;

constexpr size_t kMostTailCalls = 32;
constexpr size_t kLongestHelper = 2048;  // Bytes.
constexpr size_t kCallSize = 5;

bool covers(const Routine& routine, Address address) {
  return address - routine.begin < routine.bytes.size();
}

/// Where the bytes before `returned` would go, were they a direct call. It spares most disassembly.
std::optional<Address> apparent_target(const Routine& caller, Address returned) {
  if (returned - caller.begin < kCallSize) return std::nullopt;
  const size_t at = returned - caller.begin - kCallSize;
  if (caller.bytes[at] != '\xe8') return std::nullopt;
  return returned + static_cast<std::int32_t>(dwarf::Cursor(caller.bytes, at + 1).fixed(4));
}

/// Follows jumps out of functions. An indirect one may go anywhere.
bool may_jump_to(const Image& image, Address from, Address callee) {
  std::vector<Address> waiting{from};
  std::set<Address> seen;
  while (!waiting.empty()) {
    const std::optional<Routine> routine = image.routine_at(waiting.back());
    waiting.pop_back();
    if (!routine || covers(*routine, callee) || seen.size() == kMostTailCalls) return true;
    if (!seen.insert(routine->begin).second) continue;
    const std::vector<Instruction> instructions = disassemble(*routine);
    if (instructions.empty()) return true;
    for (const Instruction& instruction : instructions) {
      if (instruction.flow != Flow::jump && instruction.flow != Flow::branch) continue;
      if (!instruction.target) return true;
      if (!covers(*routine, *instruction.target)) waiting.push_back(*instruction.target);
    }
  }
  return false;
}

/// A search in depth for a path that leaves the function, or comes back to where it has been.
class Paths {
 public:
  Paths(std::span<const Instruction> instructions, Address dead_end)
      : instructions_(instructions), dead_end_(dead_end), states_(instructions.size()) {}

  bool all_end(Address address) {
    const auto found = std::ranges::lower_bound(instructions_, address, {}, &Instruction::address);
    if (found == instructions_.end()) return address == instructions_.back().end;
    if (found->address != address) return false;
    State& state = states_[found - instructions_.begin()];
    if (state != State::unseen) return state == State::ends;
    state = State::open;
    const bool goes_aside = found->flow == Flow::jump || found->flow == Flow::branch;
    const bool goes_on =
        found->flow != Flow::jump && found->flow != Flow::stops && found->end != dead_end_;
    if (found->flow == Flow::leaves ||
        (goes_aside && (!found->target || *found->target >= instructions_.back().end ||
                        !all_end(*found->target))) ||
        (goes_on && !all_end(found->end))) {
      return false;
    }
    state = State::ends;
    return true;
  }

 private:
  enum class State : std::uint8_t { unseen, open, ends };

  std::span<const Instruction> instructions_;
  Address dead_end_;
  std::vector<State> states_;
};

}  // namespace

bool may_lead_to(const Image& image, Address returned, Address callee) {
  const std::optional<Routine> caller = image.routine_at(returned - 1);
  const std::optional<Address> target = caller ? apparent_target(*caller, returned) : std::nullopt;
  if (!target || may_jump_to(image, *target, callee)) return true;
  const std::vector<Instruction> instructions = disassemble(*caller);
  const auto call = std::ranges::find(instructions, returned, &Instruction::end);
  return instructions.empty() ||
         (call != instructions.end() && call->flow == Flow::call && call->target != target);
}

bool may_be_interrupted(const Image& image, Address address, std::string_view signal) {
  const std::optional<Routine> routine = image.routine_at(address);
  const std::vector<Instruction> instructions =
      routine ? disassemble(*routine) : std::vector<Instruction>();
  if (instructions.empty()) return true;
  const auto found = std::ranges::find(instructions, address, &Instruction::address);
  if (found == instructions.end()) return false;
  if (!found->is_plain) return true;
  return signal == "SIGSEGV" || signal == "SIGBUS" ? found->uses_memory : signal != "SIGFPE";
}

bool never_returns(const Image& image, Address returned, std::optional<Address> called_from) {
  const std::optional<Routine> routine = image.routine_at(returned - 1);
  if (!routine || routine->bytes.size() > kLongestHelper) return false;
  // The part of a function that GCC splits off may end like this.
  const std::string_view symbol = image.symbol_at(routine->begin);
  if (contains(symbol, ".part")) return false;
  const std::optional<Routine> caller =
      called_from ? image.routine_at(*called_from - 1) : std::nullopt;
  const std::optional<Address> target =
      caller ? apparent_target(*caller, *called_from) : std::nullopt;
  const bool is_exported =
      std::ranges::binary_search(image.exports(), routine->begin, {}, &Symbol::address);
  const bool is_called_through_table =
      is_exported && (!called_from || (target && !image.routine_at(*target)));
  const std::vector<Instruction> instructions = disassemble(*routine);
  const auto is_exit = [](const Instruction& instruction) {
    return instruction.flow == Flow::leaves;
  };
  return !instructions.empty() && std::ranges::none_of(instructions, is_exit) &&
         Paths(instructions, returned).all_end(routine->begin) &&
         (is_called_through_table || image.has_several_callers(routine->begin));
}

}  // namespace crashfold
