#include "unwind/helper/last_words.h"

#include <algorithm>

#include "proto/text.h"
#include "unwind/bytes.h"

namespace crashfold::unwind {
namespace {

constexpr size_t kLongestMessage = 4095;
constexpr size_t kLongestType = 1023;
constexpr size_t kFramesInAbort = 5;

// What the Itanium C++ ABI lays down. The marker is "GNUCC++", then 1 if `exception_ptr` rethrew
// it.
constexpr Address kGnuException = 0x474e5543432b2b00;
constexpr Address kMarkerOffset = 80;
constexpr Address kObjectOffset = 112;

/// The module that a static program's libraries are part of, too.
Export find_in(Process& process, const Walk& walk, std::string_view library,
               std::string_view name) {
  const Module* module = process.module_named(library);
  if (module == nullptr) module = process.module_at(*walk.steps.back().frame.address);
  return module == nullptr ? Export() : process.find(*module, name);
}

bool is_within(const Export& function, std::span<const Step> steps) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return *step.frame.address - 1 - function.address < function.size;
  });
}

std::string failed_check(Process& process) {
  constexpr size_t kMostVariables = 1 << 20;
  const Module* glog = process.module_named("libglog.so");
  for (const Elf64_Phdr& segment : glog == nullptr ? std::vector<Elf64_Phdr>() : glog->segments) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const std::string variables =
        process.bytes_at(glog->bias + segment.p_vaddr, std::min(segment.p_memsz, kMostVariables));
    size_t start = variables.find("] Check failed: ");
    if (start == std::string::npos) continue;
    while (start > 0 && variables[start - 1] > ' ') --start;  // Back over "file:line".
    return std::string(c_text(slice(variables, start, kLongestMessage)));
  }
  return "";
}

/// The thread's own storage points at its exception, unless the runtime came by `dlopen`. Then the
/// frames that threw it do.
Address find_exception(Process& process, const Walk& walk, Address thread_pointer) {
  constexpr Address kReach = 8192;
  const auto is_marker = [&](Address at) { return process.word(at) - kGnuException <= 1; };
  for (Address at = thread_pointer - 8; thread_pointer != 0 && at > thread_pointer - kReach;
       at -= 8) {
    if (const Address header = process.word(at); is_marker(header + kMarkerOffset)) return header;
  }
  const Address top = walk.steps.front().registers.general[Registers::kSp].value_or(0);
  for (Address at = top; at < top + kReach; at += 8) {
    if (const Address marker = process.word(at); is_marker(marker)) return marker - kMarkerOffset;
  }
  return 0;
}

void read_exception(Process& process, Address header, Crash& crash) {
  constexpr int kDeepestBase = 16;
  if (process.word(header + kMarkerOffset) != kGnuException)
    header = process.word(header) - kObjectOffset;
  const auto name_of = [&](Address type) {
    return process.text(process.word(type + 8), kLongestType).value_or("");
  };
  Address type = process.word(header);
  const std::string name = name_of(type);
  if (name.empty()) return;
  crash.exception = "_ZTS" + name.substr(name.starts_with('*') ? 1 : 0);
  for (int depth = 0; depth < kDeepestBase; ++depth, type = process.word(type + 16)) {
    if (name_of(type) == "St13runtime_error" || name_of(type) == "St11logic_error") {
      crash.message =
          process.text(process.word(header + kObjectOffset + 8), kLongestMessage).value_or("");
    }
    if (name_of(process.word(process.word(type) - 8)) != "N10__cxxabiv120__si_class_type_infoE")
      return;
  }
}

}  // namespace

void read_last_words(Process& process, const Walk& walk, Address thread_pointer, Crash& crash) {
  if (walk.steps.empty()) return;
  const auto top = std::span(walk.steps).first(std::min(walk.steps.size(), kFramesInAbort));
  if (is_within(find_in(process, walk, "libc.so", "abort"), top) ||
      is_within(find_in(process, walk, "libc-", "abort"), top)) {
    const Module* libc = process.module_at(*top.front().frame.address);
    const Address message =
        libc == nullptr ? 0 : process.word(process.find(*libc, "__abort_msg").address);
    crash.message = message == 0 ? failed_check(process)
                                 : process.text(message + 4, kLongestMessage).value_or("");
  }
  // An exception is also current in a catch block, and isn't why a program aborts there.
  const auto caller = std::ranges::find_if(
      walk.steps, [&](const Step& step) { return step.frame.module != top.front().frame.module; });
  const bool is_terminating =
      (caller != walk.steps.end() && contains(caller->frame.module, "libstdc++")) ||
      is_within(find_in(process, walk, "libstdc++", "_ZSt9terminatev"), walk.steps);
  if (!crash.message.empty() || !is_terminating) return;
  if (const Address header = find_exception(process, walk, thread_pointer))
    read_exception(process, header, crash);
}

}  // namespace crashfold::unwind
