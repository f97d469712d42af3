#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "input/encoding.h"
#include "proto/error.h"
#include "proto/text.h"
#include "unwind/bytes.h"
#include "unwind/dump.h"

namespace crashfold::unwind {
namespace {

enum Stream : std::uint32_t {
  kThreads = 3,
  kModules = 4,
  kMemory = 5,
  kException = 6,
  kSystem = 7,
  kMiscellany = 15,
  kLinuxCommand = 0x47670006,
  kLinuxEnvironment = 0x47670007,
};
enum Processor : std::uint16_t { kX86 = 0, kAmd64 = 9, kArm64 = 12, kBreakpadArm64 = 0x8003 };

constexpr std::uint32_t kLinux = 0x8201;
constexpr size_t kMostEntries = 8192;
constexpr size_t kLongestPath = 4096;

class MinidumpReader {
 public:
  explicit MinidumpReader(std::string_view file) : file_(file) {
    constexpr size_t kEntry = 12;
    const std::string_view folder =
        slice(file, number(file, 12), kEntry * std::min<size_t>(number(file, 8), kMostEntries));
    for (size_t at = 0; at < folder.size(); at += kEntry)
      streams_.emplace(number(folder, at), located(folder, at + 4));
    processor_ = value_at<std::uint16_t>(streams_[kSystem], 0);
    is_linux_ = number(streams_[kSystem], 20) == kLinux;
  }

  Dump read() {
    dump_.can_unwind = is_linux_ && processor_ == kAmd64 && Registers::kCount == 17;
    for_each_entry(kThreads, 48, [&](std::string_view entry) {
      dump_.threads.push_back({number(entry, 0), "", registers_in(located(entry, 40))});
      add_memory(entry.substr(24));
    });
    for_each_entry(kMemory, 16, [&](std::string_view entry) { add_memory(entry); });
    for_each_entry(kModules, 108, [&](std::string_view entry) { add_module(entry); });
    read_exception(streams_[kException]);
    if (dump_.threads.empty()) fail("a minidump that is damaged, or cut short before its threads");
    if ((number(streams_[kMiscellany], 4) & 1) != 0) dump_.pid = number(streams_[kMiscellany], 8);
    dump_.environment = streams_[kLinuxEnvironment];
    dump_.command = streams_[kLinuxCommand].substr(0, kLongestPath);
    std::ranges::replace(dump_.command, '\0', ' ');
    if (!dump_.regions.empty()) dump_.entry = dump_.regions.front().begin;
    if (!dump_.can_unwind)
      dump_.warnings.emplace_back(
          "a minidump of another system or processor, so each thread has only its innermost frame");
    std::ranges::sort(dump_.memory, {}, &Extent::address);
    std::ranges::sort(dump_.regions, {}, &Region::begin);
    return std::move(dump_);
  }

 private:
  static std::uint32_t number(std::string_view bytes, size_t at) {
    return value_at<std::uint32_t>(bytes, at);
  }

  /// What a size and an offset in the file stand for.
  [[nodiscard]] std::string_view located(std::string_view bytes, size_t at) const {
    return slice(file_, number(bytes, at + 4), number(bytes, at));
  }

  void for_each_entry(Stream stream, size_t size, const auto& visit) {
    const std::string_view list = streams_[stream];
    const size_t count = std::min({size_t{number(list, 0)}, list.size() / size, kMostEntries});
    const size_t start = list.size() == 8 + count * size ? 8 : 4;  // Some writers pad the count.
    for (size_t i = 0; i < count && start + (i + 1) * size <= list.size(); ++i)
      visit(list.substr(start + i * size, size));
  }

  [[nodiscard]] Registers registers_in(std::string_view context) const {
    constexpr size_t kRax = 120;
    constexpr std::array<size_t, 17> kPlaces{0, 2,  1,  3,  6,  7,  5,  4, 8,
                                             9, 10, 11, 12, 13, 14, 15, 16};
    Registers registers;
    if (dump_.can_unwind) {
      for (size_t i = 0; i < kPlaces.size(); ++i)
        registers.general.at(i) = value_at<Address>(context, kRax + 8 * kPlaces[i]);
      registers.vectors = slice(context, 416, 256);
    }
    auto& pc = registers.general[Registers::kPc];
    if (processor_ == kAmd64) pc = value_at<Address>(context, 248);
    if (processor_ == kX86) pc = number(context, 184);
    if (processor_ == kArm64 || processor_ == kBreakpadArm64) pc = value_at<Address>(context, 264);
    return registers;
  }

  void add_memory(std::string_view entry) {
    if (const std::string_view bytes = located(entry, 8); !bytes.empty())
      dump_.memory.push_back({value_at<Address>(entry, 0), bytes});
  }

  void add_module(std::string_view entry) {
    const auto base = value_at<Address>(entry, 0);
    const std::string_view name = slice(file_, number(entry, 20), kLongestPath);
    const std::string wide = "\xff\xfe" + std::string(slice(name, 4, number(name, 0)));
    Region& region = dump_.regions.emplace_back(Region{base, base + number(entry, 8), base});
    region.path = c_text(Transcoder(wide).convert(wide));
    if (std::string_view id = located(entry, 76); consume(id, "LEpB")) {
      for (const char byte : id.substr(0, 64))
        region.build_id += fmt::format("{:02x}", byte & 0xff);
    }
  }

  void read_exception(std::string_view exception) {
    const auto thread = std::ranges::find(dump_.threads, number(exception, 0), &Thread::id);
    if (exception.empty() || thread == dump_.threads.end()) return;
    // The thread's own context is that of its handler.
    if (const std::string_view context = located(exception, 160); !context.empty())
      thread->registers = registers_in(context);
    std::rotate(dump_.threads.begin(), thread, thread + 1);
    constexpr std::uint32_t kRequested = 0xffffffff;
    const std::uint32_t code = number(exception, 8);
    if (code == kRequested) return;
    if (!is_linux_) {
      dump_.fault = code == 0xc0000005 ? "access violation" : fmt::format("exception {:#x}", code);
      return;
    }
    dump_.signal = static_cast<int>(code & 0xff);
    dump_.signal_code = value_at<int>(exception, 12);
    if (dump_.signal_code > 0) dump_.fault_address = value_at<Address>(exception, 24);
  }

  std::string_view file_;
  std::map<std::uint32_t, std::string_view> streams_;
  std::uint16_t processor_ = 0;
  bool is_linux_ = false;
  Dump dump_{.format = "minidump", .identity = Key::of(file_)};
};

}  // namespace

bool begins_minidump(std::string_view head) { return head.starts_with("MDMP\x93\xa7"); }

Dump read_minidump(std::string_view file) { return MinidumpReader(file).read(); }

}  // namespace crashfold::unwind
