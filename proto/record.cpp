#include "proto/record.h"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "proto/error.h"
#include "proto/message.h"
#include "proto/script_frames.h"
#include "proto/text.h"
#include "proto/wire.h"

namespace crashfold {
namespace {

constexpr std::string_view kMagic = CRASHFOLD_WIRE_MAGIC;
constexpr std::string_view kTypeNamePrefix = "_ZTS";
constexpr std::uint64_t kLastSecond = 253'402'300'799;  // Of the year 9999.

static_assert(Pc{kWireReturned} == Pc::returned && Pc{kWireInterrupted} == Pc::interrupted &&
              Pc{kWireAdjusted} == Pc::adjusted);

[[noreturn]] void fail_as_cut() { fail("a damaged crash record: a field is cut short"); }

inline std::string_view take(std::string_view& bytes, size_t size) {
  if (bytes.size() < size) fail_as_cut();
  const std::string_view taken(bytes.data(), size);
  bytes.remove_prefix(size);
  return taken;
}

inline std::uint64_t take_number(std::string_view& bytes, size_t size = 8) {
  std::uint64_t number = 0;
  std::memcpy(&number, take(bytes, size).data(), size);
  return le64toh(number);
}

void write_hex(std::string_view bytes, std::string& hex) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  hex.resize(bytes.size() * 2);
  for (char* digit = hex.data(); const char byte : bytes) {
    *digit++ = kDigits[static_cast<std::uint8_t>(byte) >> 4];
    *digit++ = kDigits[byte & 0xf];
  }
}

/// A record part way through decoding. Past these counts, its lists still hold the one before.
struct Decoding {
  Record& record;
  size_t modules = 0;
  size_t frames = 0;
  std::optional<std::int64_t> signal_code;
  std::vector<PlacedFrame> script;
};

/// Calls `visit` with the tag and the place of each field that is plain text.
void for_each_text(auto& crash, const auto& visit) {
  visit(kWireHost, crash.event.host);
  visit(kWireProgram, crash.program);
  visit(kWireThread, crash.thread);
  visit(kWireFault, crash.fault);
  visit(kWireMessage, crash.message);
  visit(kWireJob, crash.event.job);
  visit(kWireStep, crash.event.step);
  visit(kWireUser, crash.event.user);
  visit(kWireTest, crash.event.test);
  visit(kWireCommand, crash.command);
  visit(kWireSystem, crash.os);
  visit(kWireProject, crash.event.project);
  visit(kWireRelease, crash.event.release);
}

void read_module(std::string_view value, Decoding& decoding) {
  if (decoding.modules == kWireMaxModules) fail("a damaged crash record: too many modules");
  std::vector<RecordModule>& modules = decoding.record.modules;
  if (decoding.modules == modules.size()) modules.emplace_back();
  RecordModule& module = modules[decoding.modules++];
  module.bias = take_number(value);
  const size_t position = take_number(value, 1);
  module.descriptor = position == kWireNone ? std::nullopt : std::optional(position);
  const size_t id_size = take_number(value, 1);
  write_hex(take(value, id_size), module.build_id);
  module.path = value;
}

void read_frames(std::string_view value, Decoding& decoding) {
  static const RecordModule no_module;
  decoding.frames = value.size() / kWireFrameSize;
  if (decoding.frames > kWireMaxFrames) fail("a damaged crash record: too many frames");
  if (value.size() % kWireFrameSize != 0) fail_as_cut();
  decoding.record.crash.frames.resize(decoding.frames);
  for (Frame& frame : decoding.record.crash.frames) {
    frame.address = take_number(value);
    const size_t position = take_number(value, 1);
    const auto pc = static_cast<Pc>(take_number(value, 1));
    frame.pc = pc <= Pc::trampoline ? pc : Pc::returned;
    const bool has_module = position != kWireNone;
    if (has_module && position >= decoding.modules) {
      fail("a damaged crash record: a module is missing");
    }
    const RecordModule& module = has_module ? decoding.record.modules[position] : no_module;
    frame.module = module.path;
    frame.build_id = module.build_id;
    frame.offset = has_module ? std::optional(*frame.address - module.bias) : std::nullopt;
  }
}

void read_script_frame(std::string_view value, Decoding& decoding) {
  if (decoding.script.size() == kWireMaxFrames) fail("a damaged crash record: too many frames");
  const size_t before = take_number(value, 2);
  const auto line = static_cast<std::uint32_t>(take_number(value, 4));
  std::vector<std::string_view> texts = split(value, '\0');
  texts.resize(3);
  decoding.script.emplace_back(python_frame(before, texts[0], texts[1], line)).frame.statement =
      texts[2];
}

/// What the kernel's `si_code` says, for a crash with no message of its own.
std::string_view meaning_of(std::string_view signal, std::int64_t code) {
  struct Meaning {
    std::string_view signal;
    int code;
    std::string_view text;
  };
  static constexpr std::array<Meaning, 12> kMeanings{{
      {"SIGSEGV", SEGV_MAPERR, "address not mapped"},
      {"SIGSEGV", SEGV_ACCERR, "no permission for the mapped address"},
      {"SIGSEGV", SI_KERNEL, "invalid address or protection fault"},
      {"SIGBUS", BUS_ADRALN, "misaligned address"},
      {"SIGBUS", BUS_ADRERR, "no storage behind the mapped address"},
      {"SIGBUS", BUS_MCEERR_AR, "hardware memory error"},
      {"SIGFPE", FPE_INTDIV, "integer division by zero or overflow"},
      {"SIGFPE", FPE_FLTDIV, "floating-point division by zero"},
      {"SIGFPE", FPE_FLTOVF, "floating-point overflow"},
      {"SIGFPE", FPE_FLTUND, "floating-point underflow"},
      {"SIGFPE", FPE_FLTINV, "invalid floating-point operation"},
      {"SIGILL", ILL_PRVOPC, "privileged instruction"},
  }};
  for (const Meaning& meaning : kMeanings) {
    if (meaning.code == code && meaning.signal == signal) return meaning.text;
  }
  return code == SI_USER ? "sent by kill" : "";
}

void read_field(std::uint64_t tag, std::string_view value, Decoding& decoding) {
  Crash& crash = decoding.record.crash;
  Event& event = crash.event;
  switch (tag) {
    case kWireKey:
      std::ranges::copy(take(value, event.key.bytes.size()), event.key.bytes.begin());
      break;
    case kWireTime:
      event.time = Time(std::chrono::seconds(std::min(take_number(value), kLastSecond)));
      break;
    case kWirePid:
      event.pid = take_number(value);
      break;
    case kWireSignal:
      crash.signal = signal_name(static_cast<std::int64_t>(take_number(value)));
      break;
    case kWireSignalCode:
      decoding.signal_code = take_number(value);
      break;
    case kWireFaultAddress:
      crash.fault_address = take_number(value);
      break;
    case kWireException:
      consume(value, "*");  // Marks a type that is local to its file.
      crash.exception.assign(kTypeNamePrefix).append(value);
      break;
    case kWireRank:
      event.rank = parse_number(value);
      break;
    case kWireLabel:
    case kWireVariable:
      if (const size_t equals = value.find('='); equals > 0 && equals < value.size()) {
        (tag == kWireLabel ? event.tags : crash.environment)[std::string(value.substr(0, equals))] =
            value.substr(equals + 1);
      }
      break;
    case kWireModule:
      read_module(value, decoding);
      break;
    case kWireFrames:
      read_frames(value, decoding);
      break;
    case kWireScriptFrame:
      read_script_frame(value, decoding);
      break;
    case kWireScriptProblem:
      crash.warnings = {warning_of_python(value)};
      break;
    case kWireScriptException:
      crash.exception = value;
      break;
    case kWireTailMissing:
      crash.tail_missing = true;
      break;
    default:
      for_each_text(crash, [&](WireTag own, std::string& text) {
        if (own == tag) text = value;
      });
  }
}

/// Leaves a message as the parser would find it in text.
void tidy(std::string& message) {
  message.erase(message.find_last_not_of(" \n") + 1);
  if (message.starts_with("*** ") && message.ends_with(" ***: terminated")) {
    message = message.substr(4, message.rfind(" ***") - 4);
  }
}

std::string little_endian(std::uint64_t number, size_t size = 8) {
  std::string bytes;
  for (size_t i = 0; i < size; ++i, number >>= 8) bytes += static_cast<char>(number);
  return bytes;
}

std::string module_value(const RecordModule& module) {
  std::string id;
  for (size_t i = 0; i + 1 < module.build_id.size(); i += 2) {
    id += static_cast<char>(parse_hex(module.build_id.substr(i, 2)).value_or(0));
  }
  return little_endian(module.bias) + little_endian(module.descriptor.value_or(kWireNone), 1) +
         little_endian(id.size(), 1) + id + module.path;
}

std::string frames_value(const Record& record) {
  std::string value;
  for (const Frame& frame : record.crash.frames) {
    const auto module = std::ranges::find(record.modules, frame.module, &RecordModule::path);
    const size_t position = module - record.modules.begin();
    value += little_endian(frame.address.value_or(0));
    value += little_endian(module == record.modules.end() ? size_t{kWireNone} : position, 1);
    value += static_cast<char>(frame.pc);
  }
  return value;
}

}  // namespace

bool begins_record(std::string_view bytes) {
  return !bytes.empty() && kMagic.starts_with(bytes.substr(0, kMagic.size()));
}

std::optional<size_t> record_size(std::string_view bytes) {
  if (!bytes.empty() && !begins_record(bytes)) fail("not a crash record");
  if (bytes.size() < kWireHeaderSize) return std::nullopt;
  bytes.remove_prefix(kMagic.size());
  if (const auto version = take_number(bytes, 4); version != kWireVersion) {
    throw FromNewerRelease(
        fmt::format("a crash record of version {}, which needs a newer crashfold", version));
  }
  const size_t size = take_number(bytes, 4);
  if (size < kWireHeaderSize || size > kWireMaxRecordSize) {
    fail("a damaged crash record: it claims {} bytes, and the limit is {}", size,
         size_t{kWireMaxRecordSize});
  }
  return size;
}

Record decode_record(std::string_view bytes) {
  Record record;
  decode_record(bytes, record);
  return record;
}

void decode_record(std::string_view bytes, Record& record) {
  if (const auto size = record_size(bytes); size != bytes.size()) {
    fail("a damaged crash record: {}",
         size && *size < bytes.size() ? "bytes follow it" : "it is cut short");
  }
  Crash& crash = record.crash;
  std::erase_if(crash.frames,
                [](const Frame& frame) { return frame.language != Language::native; });
  crash = {.format = "crashfold",
           .frames = std::move(crash.frames),
           .unwinder = Unwinder::runtime,
           .modules = std::move(crash.modules)};
  Decoding decoding{record};
  for (bytes.remove_prefix(kWireHeaderSize); !bytes.empty();) {
    const std::uint64_t tag = take_number(bytes, 2);
    const size_t length = take_number(bytes, 2);
    read_field(tag, take(bytes, length), decoding);
  }
  record.modules.resize(decoding.modules);
  crash.modules.resize(decoding.modules);
  for (size_t i = 0; i < decoding.modules; ++i) {
    crash.modules[i].path = record.modules[i].path;
    crash.modules[i].build_id = record.modules[i].build_id;
  }
  crash.frames.resize(decoding.frames);
  interleave(crash.frames, std::move(decoding.script));
  if (crash.event.key.empty()) fail("a damaged crash record: it has no key");
  if (crash.signal == "SIGTERM") {
    // It shows where a rank stood, most likely waiting, when its job was ended.
    crash.unwinder = Unwinder::snapshot;
    crash.aftermath = Aftermath::clean_up;
    crash.secondary = true;
  }
  if (crash.language() == Language::native) explain_death(crash, decoding.signal_code);
}

void explain_death(Crash& crash, std::optional<std::int64_t> signal_code) {
  tidy(crash.message);
  read_message(crash);
  if (crash.message.empty() && signal_code) crash.message = meaning_of(crash.signal, *signal_code);
}

void RecordStream::feed(std::string_view bytes, const std::function<void(Crash&&)>& visit) {
  std::string_view rest = unfinished_.append(bytes);
  Record record;
  for (std::optional<size_t> size; (size = record_size(rest)) && *size <= rest.size();
       rest.remove_prefix(*size)) {
    decode_record(rest.substr(0, *size), record);
    visit(std::move(record.crash));
  }
  unfinished_.erase(0, unfinished_.size() - rest.size());
}

std::string encode_record(const Record& record) {
  const Crash& crash = record.crash;
  const Event& event = crash.event;
  std::string body;
  const auto add = [&](WireTag tag, std::string_view value) {
    if (value.empty() && tag != kWireTailMissing) return;
    body.append(little_endian(tag, 2)).append(little_endian(value.size(), 2)).append(value);
  };
  add(kWireKey, std::string(event.key.bytes.begin(), event.key.bytes.end()));
  if (event.time) add(kWireTime, little_endian(event.time->time_since_epoch().count()));
  if (event.pid) add(kWirePid, little_endian(*event.pid));
  if (event.rank) add(kWireRank, std::to_string(*event.rank));
  for (int signal = 1; signal < NSIG && !crash.signal.empty(); ++signal) {
    if (signal_name(signal) == crash.signal) add(kWireSignal, little_endian(signal));
  }
  if (crash.fault_address) add(kWireFaultAddress, little_endian(*crash.fault_address));
  std::string_view type = crash.exception;
  consume(type, kTypeNamePrefix);
  add(kWireException, type);
  for_each_text(crash, add);
  for (const auto& [name, value] : event.tags) add(kWireLabel, fmt::format("{}={}", name, value));
  for (const auto& [name, value] : crash.environment)
    add(kWireVariable, fmt::format("{}={}", name, value));
  for (const RecordModule& module : record.modules) add(kWireModule, module_value(module));
  add(kWireFrames, frames_value(record));
  if (crash.tail_missing) add(kWireTailMissing, "");

  const size_t size = kWireHeaderSize + body.size();
  if (size > kWireMaxRecordSize) fail("a crash record of {} bytes is too large", size);
  return std::string(kMagic) + little_endian(kWireVersion, 4) + little_endian(size, 4) + body;
}

}  // namespace crashfold
