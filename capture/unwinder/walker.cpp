#include "capture/unwinder/walker.h"

#include <libunwind-ptrace.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>

#include "capture/process.h"
#include "proto/error.h"
#include "proto/text.h"

// Exported for unwinders that find the tables themselves, but left out of the headers.
extern "C" int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*,
                                                  unw_proc_info_t*, int, void*);

namespace crashfold::capture {
namespace {

constexpr size_t kMaxFrames = 256;

// The code that calls `rt_sigreturn`, and where the signal's details are from its stack pointer.
#ifdef __x86_64__
constexpr std::uint64_t kTrampolineCode = 0x0f0000000fc0c748;
constexpr Address kSiginfoOffset = 304;
#else
constexpr std::uint64_t kTrampolineCode = 0xd4000001d2801168;
constexpr Address kSiginfoOffset = 0;
#endif

// libunwind's one argument to its callbacks is taken by its own ptrace state.
Memory* target = nullptr;
const Seizure::Thread* walked = nullptr;

int read_word(unw_addr_space_t, unw_word_t address, unw_word_t* value, int write, void*) {
  const auto word = target->read<unw_word_t>(address);
  if (write != 0 || !word) return -UNW_EINVAL;
  *value = *word;
  return 0;
}

/// ptrace gives no registers of a thread that hasn't stopped, but /proc gives the two that matter.
int read_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t* value, int write,
                  void* state) {
  if (walked->stopped) return _UPT_access_reg(space, number, value, write, state);
  const std::string call = proc_file(walked->id, "syscall");
  const std::vector<std::string_view> words = split(split(call, '\n').front(), ' ');
  if (words.size() < 3 || (number != UNW_REG_IP && number != UNW_REG_SP)) return -UNW_EBADREG;
  *value = parse_hex(words[words.size() - (number == UNW_REG_IP ? 1 : 2)]).value_or(0);
  return 0;
}

/// libunwind's own look-up opens each module by path, which fails for the vDSO, for a container's
/// files and for a program that was rebuilt since it started.
int find_unwind_rules(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* info, int need_rules,
                      void* state) {
  struct IndexHeader {
    std::array<std::uint8_t, 4> encodings;
    std::int32_t frames;
    std::uint32_t entries;
  };
  constexpr std::array<std::uint8_t, 4> kAsLinkersWriteIt{1, 0x1b, 0x03, 0x3b};
  const LoadedModule* module = target->module_at(pc);
  if (module == nullptr) return -UNW_ENOINFO;
  const auto header = target->read<IndexHeader>(module->unwind_index);
  if (!header || header->encodings != kAsLinkersWriteIt) {
    return _UPT_find_proc_info(space, pc, info, need_rules, state);
  }
  unw_dyn_info_t table{};
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.end_ip = ~unw_word_t{0};
  table.u.rti.segbase = module->unwind_index;
  table.u.rti.table_data = module->unwind_index + sizeof *header;
  table.u.rti.table_len = header->entries;  // In words, and an entry is one word.
  return UNW_OBJ(dwarf_search_unwind_table)(space, pc, &table, info, need_rules, state);
}

Frame frame_at(Address address, Pc pc) {
  Frame frame;
  frame.address = address;
  frame.pc = target->read<std::uint64_t>(address) == kTrampolineCode ? Pc::trampoline : pc;
  if (const LoadedModule* module = target->module_at(address)) {
    frame.module = module->path;
    frame.offset = address - module->bias;
    frame.build_id = module->build_id;
  }
  return frame;
}

void read_fault(Address stack_pointer, Cause& cause) {
  constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
  const auto info = target->read<siginfo_t>(stack_pointer + kSiginfoOffset);
  if (!info || info->si_errno != 0 || std::ranges::count(kFaults, info->si_signo) == 0) return;
  cause = {.signal = signal_name(info->si_signo)};
  if (info->si_code > 0) cause.fault_address = reinterpret_cast<Address>(info->si_addr);
}

}  // namespace

Walker::Walker(Memory& memory) {
  target = &memory;
  unw_accessors_t accessors = _UPT_accessors;
  accessors.access_mem = read_word;
  accessors.access_reg = read_register;
  accessors.find_proc_info = find_unwind_rules;
  space_ = unw_create_addr_space(&accessors, 0);
  if (space_ == nullptr) fail("libunwind is out of memory");
  unw_set_caching_policy(space_, UNW_CACHE_GLOBAL);
}

Walker::~Walker() { unw_destroy_addr_space(space_); }

Crash Walker::walk(const Seizure::Thread& thread) {
  walked = &thread;
  Crash crash;
  const std::unique_ptr<void, void (*)(void*)> state(_UPT_create(thread.id), _UPT_destroy);
  unw_cursor_t cursor;
  int more = unw_init_remote(&cursor, space_, state.get()) == 0 ? 1 : -1;
  for (Pc pc = Pc::adjusted; more > 0 && crash.frames.size() < kMaxFrames;
       more = unw_step(&cursor)) {
    unw_word_t address = 0;
    unw_word_t stack_pointer = 0;
    unw_get_reg(&cursor, UNW_REG_IP, &address);
    unw_get_reg(&cursor, UNW_REG_SP, &stack_pointer);
    const bool is_trampoline =
        crash.frames.emplace_back(frame_at(address, pc)).pc == Pc::trampoline;
    if (is_trampoline) read_fault(stack_pointer, crash);
    pc = is_trampoline ? Pc::interrupted : Pc::returned;
  }
  crash.tail_missing = more != 0;
  return crash;
}

}  // namespace crashfold::capture
