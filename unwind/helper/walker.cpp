#include "unwind/helper/walker.h"

#include <libunwind.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "proto/error.h"
#include "unwind/bytes.h"

// Exported for unwinders that find the tables themselves, but left out of the headers.
extern "C" int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*,
                                                  unw_proc_info_t*, int, void*);

namespace crashfold::unwind {
namespace {

constexpr size_t kMaxFrames = 256;
/// Where libunwind is told that a table of our own making lies.
constexpr Address kMadeTable = 0xffff'0000'0000'0000;

// The code that calls `rt_sigreturn`, where the signal's details are from its stack pointer, and
// the registers that a callee keeps for its caller.
#ifdef __x86_64__
constexpr std::uint64_t kTrampolineCode = 0x0f0000000fc0c748;
constexpr Address kSiginfoOffset = 304;
constexpr std::uint64_t kKeptRegisters = 0x1f0c8;
#else
constexpr std::uint64_t kTrampolineCode = 0xd4000001d2801168;
constexpr Address kSiginfoOffset = 0;
constexpr std::uint64_t kKeptRegisters = 0x1bff80000;
#endif

// In x86-64's `ucontext_t`.
constexpr Address kTrapNumber = 200;
constexpr Address kFaultAddress = 216;
constexpr Address kVectorState = 224;

/// A static program has no index of its unwind rules. This is one: pairs of where a function starts
/// and where its rules are, both counted from the module's bias.
std::vector<std::int32_t> make_table(std::string_view file) {
  const auto header = value_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](size_t i) {
    return value_at<Elf64_Shdr>(file, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  std::vector<std::pair<std::int32_t, std::int32_t>> entries;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr own = section(i);
    if (c_text(slice(file, section(header.e_shstrndx).sh_offset + own.sh_name,
                     sizeof ".eh_frame")) != ".eh_frame")
      continue;
    const std::string_view rules = slice(file, own.sh_offset, own.sh_size);
    for (std::uint64_t at = 0; value_at<std::uint32_t>(rules, at) != 0;
         at += 4 + std::uint64_t{value_at<std::uint32_t>(rules, at)}) {
      if (value_at<std::uint32_t>(rules, at + 4) == 0) continue;
      entries.emplace_back(own.sh_addr + at + 8 + value_at<std::int32_t>(rules, at + 8),
                           own.sh_addr + at);
    }
  }
  std::ranges::sort(entries);
  std::vector<std::int32_t> table;
  for (const auto& [start, rule] : entries) table.insert(table.end(), {start, rule});
  return table;
}

}  // namespace

struct Walker::Callbacks {
  static int read_word(unw_addr_space_t /*space*/, unw_word_t address, unw_word_t* value, int write,
                       void* own) {
    Walker& walker = *static_cast<Walker*>(own);
    if (address >= kMadeTable && walker.made_table_ != nullptr) {
      const auto table = std::as_bytes(std::span(*walker.made_table_));
      *value = value_at<unw_word_t>({reinterpret_cast<const char*>(table.data()), table.size()},
                                    address - kMadeTable);
      return 0;
    }
    return write == 0 && walker.process_.copy(address, value, sizeof *value) ? 0 : -UNW_EINVAL;
  }

  static int read_register(unw_addr_space_t /*space*/, unw_regnum_t number, unw_word_t* value,
                           int write, void* own) {
    const auto& general = static_cast<Walker*>(own)->start_->general;
    const size_t place = number == UNW_REG_IP ? Registers::kPc : number;
    if (write != 0 || place >= general.size() || !general[place]) return -UNW_EBADREG;
    *value = *general[place];
    return 0;
  }

  static int find_rules(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* info,
                        int need_rules, void* own) {
    constexpr std::uint32_t kAsLinkersWriteIt = 0x3b031b01;
    Walker& walker = *static_cast<Walker*>(own);
    Process& process = walker.process_;
    const Module* module = process.module_at(pc);
    if (module == nullptr) return -UNW_ENOINFO;
    unw_dyn_info_t table{};
    table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
    table.end_ip = ~unw_word_t{0};
    unw_word_t& base = table.u.rti.segbase;
    unw_word_t& data = table.u.rti.table_data;
    unw_word_t& entries = table.u.rti.table_len;  // In words, and an entry is one word.
    const auto index =
        std::ranges::find(module->segments, Elf64_Word{PT_GNU_EH_FRAME}, &Elf64_Phdr::p_type);
    if (index == module->segments.end()) {
      const auto [made, unseen] = walker.made_tables_.try_emplace(module);
      if (unseen) made->second = make_table(process.file_of(*module));
      walker.made_table_ = &made->second;
      base = module->bias;
      data = kMadeTable;
      entries = made->second.size() / 2;
    } else if (base = module->bias + index->p_vaddr;
               process.read<std::uint32_t>(base) == kAsLinkersWriteIt) {
      data = base + 12;
      entries = process.read<std::uint32_t>(base + 8).value_or(0);
    }
    // With no rules, libunwind would guess by the frame pointer, and leave frames out in silence.
    if (entries == 0)
      return module->segments.empty() || process.file_of(*module).empty() ? -UNW_ESTOPUNWIND
                                                                          : -UNW_ENOINFO;
    return UNW_OBJ(dwarf_search_unwind_table)(space, pc, &table, info, need_rules, own);
  }
};

Interruption interruption_at(Process& process, Address context) {
  constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
  constexpr int kHighestCode = 128;
  const auto info = process.read<siginfo_t>(context + kSiginfoOffset);
  if (info && info->si_errno == 0 && info->si_code >= -kHighestCode &&
      info->si_code <= kHighestCode && std::ranges::count(kFaults, info->si_signo) > 0) {
    return {
        info->si_signo, info->si_code,
        info->si_code > 0 ? std::optional(reinterpret_cast<Address>(info->si_addr)) : std::nullopt};
  }
  // The kernel fills those in only for a handler that asks. The processor's own word is always
  // there.
  constexpr Address kPageFault = 14;
  if (kSiginfoOffset == 0 || process.word(context + kTrapNumber) != kPageFault) return {};
  return {SIGSEGV, std::nullopt, process.word(context + kFaultAddress)};
}

Walker::Walker(Process& process) : process_(process) {
  unw_accessors_t accessors{};
  accessors.access_mem = Callbacks::read_word;
  accessors.access_reg = Callbacks::read_register;
  accessors.find_proc_info = Callbacks::find_rules;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) -> int {
    return -UNW_ENOINFO;
  };
  space_ = unw_create_addr_space(&accessors, 0);
  if (space_ == nullptr) fail("libunwind is out of memory");
  unw_set_caching_policy(space_, UNW_CACHE_GLOBAL);
}

Walker::~Walker() { unw_destroy_addr_space(space_); }

Frame Walker::frame_at(Address address, Pc pc) {
  Frame frame;
  frame.address = address;
  frame.pc = process_.read<std::uint64_t>(address) == kTrampolineCode ? Pc::trampoline : pc;
  if (const Module* module = process_.module_at(address)) {
    frame.module = module->path;
    frame.offset = address - module->bias;
    frame.build_id = module->build_id;
  }
  return frame;
}

Walk Walker::walk(const Registers& registers, Pc first) {
  Walk walk;
  walk.is_cut = !add_steps(registers, first, walk);
  return walk;
}

/// Returns whether it came to the stack's end.
bool Walker::add_steps(const Registers& registers, Pc first, Walk& walk) {
  start_ = &registers;
  unw_cursor_t cursor;
  if (unw_init_remote(&cursor, space_, this) != 0) return false;
  std::string vectors = registers.vectors;
  for (Pc pc = first; walk.steps.size() < kMaxFrames;) {
    Step& step = walk.steps.emplace_back();
    for (size_t i = 0; i < Registers::kCount; ++i) {
      unw_word_t value = 0;
      const bool holds = pc != Pc::returned || (kKeptRegisters >> i & 1) != 0;
      if (holds &&
          unw_get_reg(&cursor, i == Registers::kPc ? UNW_REG_IP : static_cast<int>(i), &value) == 0)
        step.registers.general[i] = value;
    }
    step.registers.vectors = std::exchange(vectors, {});
    step.frame = frame_at(step.registers.general[Registers::kPc].value_or(0), pc);
    pc = step.frame.pc == Pc::trampoline ? Pc::interrupted : Pc::returned;
    if (pc == Pc::interrupted) {
      const Address context = step.registers.general[Registers::kSp].value_or(0);
      step.interruption = interruption_at(process_, context);
      if (kSiginfoOffset != 0)
        vectors = process_.bytes_at(process_.word(context + kVectorState) + 160, 256);
    }
    const Module* module = process_.module_at(*step.frame.address);
    if (const int more = unw_step(&cursor); more <= 0)
      return more == 0 && module != nullptr &&
             (!process_.file_of(*module).empty() || process_.read<char>(*step.frame.address));
  }
  return false;
}

}  // namespace crashfold::unwind
