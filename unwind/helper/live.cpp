#include "unwind/helper/live.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <unordered_map>

#include "capture/process.h"
#include "capture/unwind.h"
#include "proto/error.h"
#include "proto/text.h"
#include "unwind/bytes.h"
#include "unwind/helper/seizure.h"
#include "unwind/helper/stacks.h"
#include "unwind/helper/values.h"

namespace crashfold::unwind {
namespace {

using capture::proc_file;
using capture::status_field;

constexpr Address kPage = 4096;

std::vector<Region> regions_of(pid_t thread) {
  std::vector<Region> regions;
  const std::string maps = proc_file(thread, "maps");
  for (const std::string_view line : split(maps, '\n')) {
    // start-end permissions offset device inode path
    const size_t path = line.find_first_of("/[");
    if (path == std::string_view::npos) continue;
    const std::vector<std::string_view> words = split(line, ' ');
    const std::vector<std::string_view> bounds = split(words.at(0), '-');
    add_region(regions, parse_hex(bounds.at(0)).value_or(0), parse_hex(bounds.at(1)).value_or(0),
               parse_hex(words.at(2)).value_or(0), line.substr(path));
  }
  return regions;
}

/// Reads a page at a time, since nothing changes while the process is held.
class Pages {
 public:
  explicit Pages(pid_t thread)
      : file_(open(fmt::format("/proc/{}/mem", thread).c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_) fail_errno("its memory can't be read");
  }

  size_t operator()(Address address, std::span<char> target) {
    const auto [page, unseen] = pages_.try_emplace(address / kPage, kPage, '\0');
    if (unseen && pread(file_.get(), page->second.data(), kPage,
                        static_cast<off_t>(address / kPage * kPage)) != kPage)
      page->second.clear();
    const std::string_view bytes = slice(page->second, address % kPage, target.size());
    std::ranges::copy(bytes, target.begin());
    return bytes.size();
  }

 private:
  Descriptor file_;
  std::unordered_map<Address, std::string> pages_;
};

std::string register_set(pid_t thread, int type) {
  std::string bytes(512, '\0');
  iovec room{bytes.data(), bytes.size()};
  bytes.resize(ptrace(PTRACE_GETREGSET, thread, type, &room) == 0 ? room.iov_len : 0);
  return bytes;
}

/// ptrace gives no registers of a thread that hasn't stopped, but /proc gives the two that matter.
Registers registers_of(const Seizure::Thread& thread) {
  Registers registers;
  if (thread.stopped) {
    registers = Registers::of_thread(register_set(thread.id, NT_PRSTATUS));
    registers.vectors = slice(register_set(thread.id, NT_FPREGSET), 160, 256);
    return registers;
  }
  const std::string call = proc_file(thread.id, "syscall");
  const std::vector<std::string_view> words = split(split(call, '\n').front(), ' ');
  if (words.size() < 3) return registers;
  registers.general[Registers::kPc] = parse_hex(words.back());
  registers.general[Registers::kSp] = parse_hex(words[words.size() - 2]);
  return registers;
}

std::vector<Crash> walk_threads(pid_t pid, const capture::Unwinding& question,
                                std::vector<std::string>& warnings) {
  const Seizure seizure(pid);
  const pid_t first = seizure.threads().front().id;
  Pages pages(first);
  Process process(regions_of(first), std::ref(pages), question.symbols,
                  fmt::format("/proc/{}/root", first));
  Walker walker(process);
  std::vector<Crash> threads;
  for (const Seizure::Thread& thread : seizure.threads()) {
    const Registers registers = registers_of(thread);
    Walk walk = walker.walk(registers, Pc::adjusted);
    Crash& crash = threads.emplace_back();
    size_t interrupted = 0;
    for (size_t at = 0; at < walk.steps.size(); ++at) {
      const Interruption& fault = walk.steps[at].interruption;
      if (!fault.code) continue;
      crash.signal = signal_name(fault.signal);
      crash.fault_address = fault.address;
      interrupted = at + 1;
    }
    if (question.values && (interrupted > 0 || threads.size() == 1))
      add_values(process, std::span(walk.steps).subspan(interrupted));
    crash.frames = frames_of(process, walk, registers.thread_pointer, warnings);
    crash.tail_missing = walk.is_cut;
    crash.thread = label_of({thread.id, status_field(thread.id, "Name")});
    if (!thread.stopped) crash.message = "in uninterruptible sleep";
  }
  return threads;
}

std::string program_of(pid_t pid) {
  std::error_code unreadable;
  const std::string path =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", pid), unreadable);
  return unreadable ? status_field(pid, "Name") : path.substr(0, path.rfind(" (deleted)"));
}

}  // namespace

Crash unwind_live(const capture::Unwinding& question) {
  const auto id = static_cast<pid_t>(question.pid);
  const pid_t pid = parse_number<pid_t>(status_field(id, "Tgid")).value_or(id);
  const bool is_stopped = status_field(pid, "State").starts_with('T');
  std::vector<std::string> warnings;
  std::vector<Crash> threads = walk_threads(pid, question, warnings);
  const auto faulted =
      std::ranges::find_if(threads, [](const Crash& thread) { return !thread.signal.empty(); });
  if (faulted != threads.end()) std::rotate(threads.begin(), faulted, faulted + 1);

  Crash crash = std::move(threads.front());
  for (size_t i = 1; i < threads.size(); ++i)
    crash.other_stacks.push_back(capture::first_stack(threads[i]));
  if (crash.signal.empty()) {
    crash.format = "capture";
    crash.unwinder = Unwinder::snapshot;
    crash.fault = "hang";
    if (is_stopped) crash.message = "stopped, as by SIGSTOP or Ctrl-Z";
  } else {
    // It is the crash that our handler would have reported, and belongs in that group.
    crash.format = "crashfold";
    crash.unwinder = Unwinder::runtime;
    crash.message = "the process is frozen in the handler of this signal";
  }
  crash.program = program_of(pid);
  crash.event = capture::event_of(pid);
  crash.command = capture::command_of(pid);
  crash.os = capture::system_name();
  crash.warnings = std::move(warnings);
  return crash;
}

}  // namespace crashfold::unwind
