#include <elf.h>
#include <fmt/format.h>

#include <algorithm>

#include "proto/error.h"
#include "proto/text.h"
#include "unwind/bytes.h"
#include "unwind/dump.h"

namespace crashfold::unwind {
namespace {

#ifdef __x86_64__
constexpr int kOurMachine = EM_X86_64;
#else
constexpr int kOurMachine = EM_AARCH64;
#endif
constexpr size_t kMostThreads = 8192;
constexpr size_t kLongestPath = 4096;

// Offsets in the kernel's notes.
constexpr size_t kStatusSignal = 12;
constexpr size_t kStatusThread = 32;
constexpr size_t kStatusRegisters = 112;
constexpr size_t kInfoPid = 24;
constexpr size_t kInfoName = 40;
constexpr size_t kInfoCommand = 56;
constexpr size_t kVectors = 160;

void read_files(std::string_view note, Dump& dump) {
  constexpr size_t kEntry = 24;
  const size_t count = std::min<size_t>(value_at<Address>(note, 0), note.size() / kEntry);
  std::string_view names = slice(note, 16 + count * kEntry, note.size());
  for (size_t i = 0; i < count && !names.empty(); ++i) {
    const auto [begin, end, page] = value_at<std::array<Address, 3>>(note, 16 + i * kEntry);
    const std::string_view name = c_text(names);
    add_region(dump.regions, begin, end, page, name.substr(0, kLongestPath));
    names = slice(names, name.size() + 1, names.size());
  }
}

void read_auxiliary_vector(std::string_view note, Dump& dump) {
  constexpr Address kVdsoSize = 8192;
  for (size_t at = 0; at < note.size(); at += sizeof(Elf64_auxv_t)) {
    const auto [type, value] = value_at<std::array<Address, 2>>(note, at);
    if (type == AT_EXECFN) dump.program_name = value;
    if (type == AT_ENTRY) dump.entry = value;
    if (type == AT_SYSINFO_EHDR)
      dump.regions.push_back({value, value + kVdsoSize, value, "[vdso]"});
  }
}

void read_thread(std::string_view note, int machine, Dump& dump) {
  if (dump.threads.empty()) dump.signal = value_at<std::int16_t>(note, kStatusSignal);
  const std::string_view registers = slice(note, kStatusRegisters, note.size());
  Thread& thread = dump.threads.emplace_back(Thread{value_at<std::int32_t>(note, kStatusThread)});
  if (machine == kOurMachine) thread.registers = Registers::of_thread(registers);
  // aarch64 and POWER both keep theirs after 32 others.
  thread.registers.general[Registers::kPc] =
      value_at<Address>(registers, machine == EM_X86_64 ? 128 : 256);
}

void read_note(std::uint32_t type, std::string_view note, int machine, Dump& dump) {
  if (type == NT_PRSTATUS && dump.threads.size() < kMostThreads) read_thread(note, machine, dump);
  if (type == NT_FILE) read_files(note, dump);
  if (type == NT_AUXV) read_auxiliary_vector(note, dump);
  if (type == NT_FPREGSET && machine == EM_X86_64 && !dump.threads.empty())
    dump.threads.back().registers.vectors = slice(note, kVectors, 256);
  if (type == NT_PRPSINFO) {
    dump.pid = value_at<std::int32_t>(note, kInfoPid);
    dump.command = trim(c_text(slice(note, kInfoCommand, 80)));
    if (dump.command.empty()) dump.command = c_text(slice(note, kInfoName, 16));
  }
  if (type == NT_SIGINFO && dump.threads.size() <= 1 && value_at<int>(note, 0) == dump.signal) {
    dump.signal_code = value_at<int>(note, 8);
    if (dump.signal_code > 0) dump.fault_address = value_at<Address>(note, 16);
  }
}

void read_notes(std::string_view notes, int machine, Dump& dump) {
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (std::uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= notes.size();) {
    const auto header = value_at<Elf64_Nhdr>(notes, at);
    const std::uint64_t contents = at + sizeof header + padded(header.n_namesz);
    if (c_text(slice(notes, at + sizeof header, header.n_namesz)) == "CORE")
      read_note(header.n_type, slice(notes, contents, header.n_descsz), machine, dump);
    at = contents + padded(header.n_descsz);
  }
}

}  // namespace

bool begins_core(std::string_view head) {
  return head.starts_with(ELFMAG) &&
         value_at<std::uint8_t>(head, EI_NIDENT) + value_at<std::uint8_t>(head, EI_NIDENT + 1) ==
             ET_CORE;
}

Dump read_core(std::string_view file) {
  const auto header = value_at<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
    fail("a core of a 32-bit or big-endian program, which can't be read");
  const size_t stated = header.e_phnum == PN_XNUM
                            ? value_at<Elf64_Shdr>(file, header.e_shoff).sh_info
                            : header.e_phnum;
  const std::string_view table = slice(file, header.e_phoff, stated * sizeof(Elf64_Phdr));
  Dump dump{.format = "core", .can_unwind = header.e_machine == kOurMachine};
  std::uint64_t missing = 0;
  for (size_t at = 0; at + sizeof(Elf64_Phdr) <= table.size(); at += sizeof(Elf64_Phdr)) {
    const auto segment = value_at<Elf64_Phdr>(table, at);
    const std::string_view bytes = slice(file, segment.p_offset, segment.p_filesz);
    missing += segment.p_filesz - bytes.size();
    if (segment.p_type == PT_LOAD && !bytes.empty())
      dump.memory.push_back({segment.p_vaddr, bytes, (segment.p_flags & PF_W) != 0});
    if (segment.p_type != PT_NOTE || !dump.threads.empty()) continue;
    read_notes(bytes, header.e_machine, dump);
    dump.identity = Key::of(bytes);
  }
  if (dump.threads.empty()) fail("a core that is damaged, or cut short before its threads");
  if (missing > 0) {
    dump.warnings.push_back(
        fmt::format("the core is cut short by {} kB, so stacks, the rank and the job may be "
                    "missing. Raise `ulimit -c`, or the limits in coredump.conf",
                    (missing + 999) / 1000));
  }
  if (!dump.can_unwind)
    dump.warnings.emplace_back(
        "a core of another kind of processor, so each thread has only its innermost frame");
  std::ranges::sort(dump.memory, {}, &Extent::address);
  std::ranges::sort(dump.regions, {}, &Region::begin);
  return dump;
}

}  // namespace crashfold::unwind
