#include "unwind/helper/post_mortem.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <set>

#include "capture/process.h"
#include "proto/record.h"
#include "unwind/bytes.h"
#include "unwind/helper/last_words.h"
#include "unwind/helper/stacks.h"
#include "unwind/helper/values.h"

namespace crashfold::unwind {
namespace {

constexpr Address kFarthestProbe = 64 << 10;  // How far below its stack pointer a function reaches.
constexpr Address kLargestFrame = 64 << 20;
constexpr size_t kLongestEnvironment = 256 << 10;
constexpr size_t kMostSearched = 16 << 20;
constexpr size_t kMostFramesInAll = 1 << 16;
/// Where x86-64's `ucontext_t` has its stack pointer, which its instruction pointer follows.
constexpr Address kContextSp = 160;

/// Leaves out of a dump's memory what its file only has a hole for.
void cut_gaps(std::string_view file, std::span<const std::uint64_t> gaps, Dump& dump) {
  std::vector<Extent> kept;
  for (Extent extent : dump.memory) {
    const std::uint64_t offset = extent.bytes.data() - file.data();
    const size_t gap = std::ranges::upper_bound(gaps, offset) - gaps.begin();
    if (gap % 2 == 0 && gap + 1 < gaps.size() && gaps[gap] < offset + extent.bytes.size()) {
      kept.push_back({extent.address, extent.bytes.substr(0, gaps[gap] - offset)});
      extent = {extent.address + gaps[gap + 1] - offset,
                slice(extent.bytes, gaps[gap + 1] - offset, extent.bytes.size())};
    }
    kept.push_back(extent);
  }
  dump.memory = std::move(kept);
}

class Autopsy {
 public:
  Autopsy(const Dump& dump, const capture::Unwinding& question)
      : dump_(dump),
        values_(question.values),
        process_(dump.regions, std::bind_front(&Autopsy::read, this), question.symbols) {}

  Crash perform() {
    const Thread& dying = dying_thread();
    Interruption death{dump_.signal, dump_.signal_code, dump_.fault_address};
    Walk walk = walk_of(dying, dump_.signal == 0 ? Pc::adjusted : Pc::interrupted);
    if (dump_.signal != 0 && dump_.can_unwind) find_first_fault(walk, death);
    describe_death(walk, death);
    if (values_ && dump_.can_unwind) add_values(process_, walk.steps);
    crash_.frames = frames_of(process_, walk, dying.registers.thread_pointer, crash_.warnings);
    crash_.tail_missing = walk.is_cut;
    crash_.thread = label_of(dying);
    size_t frames = 0;
    for (const Thread& thread : dump_.threads) {
      if (frames > kMostFramesInAll) break;
      if (&thread == &dying) continue;
      crash_.other_stacks.push_back({"thread " + label_of(thread),
                                     frames_of(process_, walk_of(thread, Pc::adjusted),
                                               thread.registers.thread_pointer, crash_.warnings),
                                     StackRole::thread});
      frames += crash_.other_stacks.back().frames.size();
    }
    describe_process(walk);
    return std::move(crash_);
  }

 private:
  size_t read(Address address, std::span<char> target) const {
    const auto after = std::ranges::upper_bound(dump_.memory, address, {}, &Extent::address);
    // A minidump's extents may overlap.
    for (auto extent = after; extent != dump_.memory.begin() && after - extent < 4;) {
      --extent;
      const std::string_view bytes = slice(extent->bytes, address - extent->address, target.size());
      std::ranges::copy(bytes, target.begin());
      if (!bytes.empty()) return bytes.size();
    }
    return 0;
  }

  Walk walk_of(const Thread& thread, Pc first) {
    if (dump_.can_unwind) return walker_.walk(thread.registers, first);
    const auto& pc = thread.registers.general[Registers::kPc];
    return {{{walker_.frame_at(pc.value_or(0), first), thread.registers}}, true};
  }

  /// A handler that ends the process with `kill` may have any thread take the signal.
  const Thread& dying_thread() {
    if (!dump_.can_unwind || dump_.signal_code != SI_USER) return dump_.threads.front();
    const auto faulted = std::ranges::find_if(dump_.threads, [&](const Thread& thread) {
      return std::ranges::any_of(walk_of(thread, Pc::adjusted).steps, [](const Step& step) {
        return step.interruption.signal != 0 && step.interruption.code.value_or(1) > 0;
      });
    });
    return faulted != dump_.threads.end() ? *faulted : dump_.threads.front();
  }

  /// A handler that aborts leaves the fault's frame below its own. One that raises the signal again
  /// has returned, but the kernel's first account still lies where its frame was.
  void find_first_fault(Walk& walk, Interruption& death) {
    const auto handled = std::find_if(walk.steps.rbegin(), walk.steps.rend(), [](const Step& step) {
      return step.interruption.signal != 0;
    });
    if (handled != walk.steps.rend() && handled != walk.steps.rbegin()) {
      death = handled->interruption;
      walk.steps.erase(walk.steps.begin(), handled.base());
    } else if (death.code <= 0 && death.signal != SIGABRT && !walk.steps.empty()) {
      recall_fault(walk.steps.front().registers, death);
    }
    // A later trampoline is of a signal that the program was handling, and no part of the crash.
    for (Step& step : std::span(walk.steps).subspan(std::min<size_t>(walk.steps.size(), 1))) {
      if (step.frame.pc != Pc::returned) step.frame.pc = Pc::adjusted;
    }
    if (!walk.steps.empty() && death.address == walk.steps.front().frame.address)
      step_out_of_bad_jump(walk);
  }

  void recall_fault(const Registers& registers, Interruption& death) {
    const std::array<Address, 2> place{registers.general[Registers::kSp].value_or(0),
                                       registers.general[Registers::kPc].value_or(0)};
    const std::string_view wanted(reinterpret_cast<const char*>(place.data()), sizeof place);
    size_t searched = 0;
    // A stack's top has its live part, and a heap's start has the signal stacks that were made
    // early.
    for (auto extent = dump_.memory.rbegin();
         extent != dump_.memory.rend() && searched < 16 * kMostSearched; ++extent) {
      const std::string_view bytes =
          extent->is_writable ? extent->bytes.substr(0, kMostSearched) : "";
      searched += bytes.size();
      for (std::string_view rest = bytes;
           const void* found =
               rest.empty() ? nullptr
                            : memmem(rest.data(), rest.size(), wanted.data(), wanted.size());) {
        const size_t at = static_cast<const char*>(found) - bytes.data();
        const Interruption first = interruption_at(process_, extent->address + at - kContextSp);
        if (first.signal == death.signal && first.code.value_or(1) > 0) return void(death = first);
        rest = bytes.substr(at + 1);
      }
    }
  }

  /// After a call through a bad pointer there are no rules to go by, but the caller is on top.
  void step_out_of_bad_jump(Walk& walk) {
    Registers caller = walk.steps.front().registers;
    const Address top = caller.general[Registers::kSp].value_or(0);
    if (Registers::kCount != 17 || process_.module_at(process_.word(top)) == nullptr) return;
    caller.general[Registers::kPc] = process_.word(top) - 1;
    caller.general[Registers::kSp] = top + sizeof top;
    Walk rest = walker_.walk(caller, Pc::returned);
    if (rest.steps.empty()) return;
    rest.steps.front().frame = walker_.frame_at(process_.word(top), Pc::returned);
    rest.steps.insert(rest.steps.begin(), walk.steps.front());
    walk = std::move(rest);
  }

  bool is_overflow(const Walk& walk, Address address) {
    const Address top = walk.steps.front().registers.general[Registers::kSp].value_or(0);
    if (address == walk.steps.front().frame.address) return false;
    return address <= top ? top - address <= kFarthestProbe
                          : address - top <= kLargestFrame && !is_writable(top);
  }

  [[nodiscard]] bool is_writable(Address address) const {
    return std::ranges::any_of(dump_.memory,
                               [&](const Extent& extent) {
                                 return extent.is_writable &&
                                        address - extent.address < extent.bytes.size();
                               }) ||
           !dump_.warnings.empty();
  }

  void describe_death(const Walk& walk, const Interruption& death) {
    crash_.signal = signal_name(death.signal);
    crash_.fault = dump_.fault;
    const bool is_alive = (death.signal == 0 || death.signal == SIGSTOP) && dump_.fault.empty();
    crash_.unwinder = is_alive ? Unwinder::snapshot : Unwinder::runtime;
    if (is_alive) {
      crash_.signal.clear();
      crash_.fault = "hang";
    }
    if ((death.signal == SIGSEGV || death.signal == SIGBUS) && death.code != SI_KERNEL)
      crash_.fault_address = death.address;
    if (death.signal == SIGSEGV && crash_.fault_address && dump_.can_unwind &&
        !walk.steps.empty() && is_overflow(walk, *crash_.fault_address))
      crash_.fault = "stack-overflow";
    if (death.signal == SIGABRT && dump_.can_unwind)
      read_last_words(process_, walk, dump_.threads.front().registers.thread_pointer, crash_);
    explain_death(crash_, death.code);
  }

  std::string environment() {
    if (dump_.program_name == 0) return dump_.environment;
    const auto after =
        std::ranges::upper_bound(dump_.memory, dump_.program_name, {}, &Extent::address);
    if (after == dump_.memory.begin()) return "";
    std::string_view above = after[-1].bytes.substr(0, dump_.program_name - after[-1].address);
    above.remove_prefix(above.size() - std::min(above.size(), kLongestEnvironment));
    // Below the strings are pointers and padding, which have zeros side by side.
    const size_t padding = above.rfind(std::string_view("\0\0", 2));
    return std::string(above.substr(padding == std::string_view::npos ? 0 : padding));
  }

  void describe_process(const Walk& walk) {
    Event& event = crash_.event;
    capture::Environment variables = capture::parse_environment(environment());
    capture::identify(variables, event);
    event.host = variables.contains("SLURMD_NODENAME") ? variables["SLURMD_NODENAME"]
                                                       : variables["HOSTNAME"];
    event.pid = dump_.pid;
    event.key = dump_.identity;
    if (const Module* program = process_.module_at(dump_.entry)) crash_.program = program->path;
    crash_.command = dump_.command;
    std::set<const Module*> listed;
    for (const Step& step : walk.steps) {
      const Module* module = process_.module_at(*step.frame.address);
      if (module != nullptr && listed.insert(module).second)
        crash_.modules.push_back({module->path, module->build_id});
    }
    const Module* last =
        walk.steps.empty() ? nullptr : process_.module_at(*walk.steps.back().frame.address);
    if (walk.is_cut && dump_.can_unwind && last != nullptr && process_.file_of(*last).empty()) {
      crash_.warnings.push_back(
          fmt::format("the stack ends in {}, since that build isn't here. Add it with: crashfold "
                      "symbols add FILE",
                      last->name()));
    }
  }

  const Dump& dump_;
  bool values_;
  Process process_;
  Walker walker_{process_};
  Crash crash_{.format = dump_.format, .warnings = dump_.warnings, .dumped = true};
};

}  // namespace

Crash unwind_dump(const Descriptor& file, const capture::Unwinding& question) {
  const Mapping mapping(file);
  const std::string_view bytes = mapping.bytes();
  Dump dump = begins_core(bytes) ? read_core(bytes) : read_minidump(bytes);
  cut_gaps(bytes, question.gaps, dump);
  return Autopsy(dump, question).perform();
}

}  // namespace crashfold::unwind
