#include "service/stack_key.h"

#include <algorithm>
#include <bit>

#include "proto/text.h"

namespace crashfold {
namespace {

constexpr Address kPageMask = 0xfff;
constexpr Address kNone = ~Address{0};
/// Below this lie programs that aren't position-independent, whose addresses are their own.
constexpr Address kFixedAddressLimit = Address{1} << 32;

/// Leaves out each word that starts with a digit: values, addresses, pids and times.
void add_without_numbers(KeyBuilder& key, std::string_view text) {
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at]) || (at > 0 && is_word(text[at - 1]))) continue;
    key.add(text.substr(start, at - start));
    while (at < text.size() && is_word(text[at])) ++at;
    start = at;
  }
  key.add(text.substr(start));
}

/// Its leading hex digit, in place. That tells null from the heap from a stack, as a signature may.
Address region_of(Address address) {
  constexpr Address kNearNull = 1 << 16;
  if (address < kNearNull) return 0;
  const auto shift = (std::bit_width(address) - 1) / 4 * 4;
  return address >> shift << shift;
}

void add_cause(KeyBuilder& key, const Crash& crash) {
  key.add(crash.format).add(crash.program).add(crash.signal).add(crash.fault);
  key.add(crash.exception).add(crash.assertion).add(crash.message_file).add(crash.message_line);
  key.add(crash.head_missing).add(crash.tail_missing);
  key.add(crash.fault_address ? region_of(*crash.fault_address) : kNone);
  add_without_numbers(key, crash.message);
  // What release 0.1 didn't know is added only where it is set, so that its stacks keep their keys.
  if (!crash.event.project.empty()) key.add(crash.event.project);
  if (!crash.message_function.empty()) key.add(crash.message_function);
  if (crash.dumped) key.add("dumped");
  if (!crash.event.user.empty()) key.add(crash.event.user);
  if (crash.frames.empty() || !crash.code.empty()) key.add(crash.code);
  if (crash.frames.empty()) key.add(crash.event.test);
  if (crash.secondary || crash.handled || crash.guessed || crash.aftermath != Aftermath::none)
    key.add(crash.secondary)
        .add(crash.handled)
        .add(crash.guessed)
        .add(static_cast<unsigned>(crash.aftermath));
}

void add_place(KeyBuilder& key, const Place& place) {
  key.add(place.function).add(place.name).add(place.file).add(place.line).add(place.noreturn);
  if (!place.variables.empty()) key.add("values");
}

/// What stays the same when a module is loaded elsewhere: an address's offset in its page, and its
/// distance from the module's first frame. These are also what can refute a binary.
void add_address(KeyBuilder& key, const Frame& frame, const Frame& first_of_module) {
  const Address address = frame.address.value_or(kNone);
  key.add(address < kFixedAddressLimit || !frame.address ? address : address & kPageMask);
  key.add(frame.module.empty() || !frame.address ? 0 : address - *first_of_module.address);
}

void add_frames(KeyBuilder& key, const std::vector<Frame>& frames) {
  std::vector<const Frame*> firsts;
  key.add(frames.size());
  for (const Frame& frame : frames) {
    auto first = std::ranges::find(firsts, frame.module, &Frame::module);
    if (first == firsts.end() && frame.address) first = firsts.insert(first, &frame);
    add_address(key, frame, first == firsts.end() ? frame : **first);
    key.add(frame.module).add(frame.offset.value_or(kNone)).add(frame.build_id);
    key.add(frame.symbol).add(frame.symbol_offset.value_or(kNone));
    key.add(static_cast<unsigned>(frame.pc) << 16 | static_cast<unsigned>(frame.binary) << 8 |
            static_cast<unsigned>(frame.uncertain));
    if (frame.language != Language::native) key.add(static_cast<unsigned>(frame.language));
    if (!frame.statement.empty()) key.add(frame.statement);
    add_place(key, frame);
    key.add(frame.inlined.size());
    for (const Place& place : frame.inlined) add_place(key, place);
  }
}

}  // namespace

Key raw_key(const Crash& received, KeyBuilder& scratch) {
  add_cause(scratch, received);
  add_frames(scratch, received.frames);
  for (const Stack& stack : received.other_stacks)
    add_frames(scratch.add(stack.label).add(static_cast<unsigned>(stack.role)), stack.frames);
  for (const Frame& frame : received.frames) {
    for (const Variable& variable : frame.variables) scratch.add(variable.value);
    for (const Place& call : frame.inlined) {
      for (const Variable& variable : call.variables) scratch.add(variable.value);
    }
  }
  return scratch.add(received.event.release).take();
}

Key stack_key(const Crash& symbolized) {
  KeyBuilder key;
  add_cause(key, symbolized);
  add_frames(key, symbolized.frames);
  for (const Stack& stack : symbolized.other_stacks) {
    if (stack.is_call_path()) add_frames(key, stack.frames);
  }
  // Where a module's build is unknown, the release is all that tells one build from the next.
  const bool builds_known =
      std::ranges::none_of(symbolized.frames, [](const Frame& f) { return f.build_id.empty(); });
  return key.add(builds_known ? "" : symbolized.event.release).take();
}

}  // namespace crashfold
