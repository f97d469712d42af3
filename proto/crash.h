#pragma once

// A crash, from the parser's first reading to the store. Empty and zero fields are unknown.
// Each type lists its JSON fields once, in `fields`; see proto/json.h.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/evidence.h"
#include "proto/key.h"
#include "proto/time.h"

namespace crashfold {

using Address = std::uint64_t;

/// An argument or a local of a function that was running.
struct Variable {
  std::string name;
  std::string value;   ///< As gdb would spell it.
  std::string reason;  ///< Why there is no value, such as "optimized out".
  bool argument = false;

  bool operator==(const Variable&) const = default;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("value", self.value);
    field("reason", self.reason);
    field("argument", self.argument);
  }
};

/// A function, and a line in it.
struct Place {
  std::string function;  ///< Demangled, in full.
  std::string name;      ///< Qualified, without types, template arguments, tags or clone suffixes.
  std::string file;
  std::uint32_t line = 0;
  bool noreturn = false;            ///< Debug info says that the function never returns.
  std::vector<Variable> variables;  ///< Only on request, since they are the program's data.

  bool operator==(const Place&) const = default;

  static void fields(auto& self, auto& field) {
    field("function", self.function);
    field("name", self.name);
    field("file", self.file);
    field("line", self.line);
    field("noreturn", self.noreturn);
    field("variables", self.variables);
  }
};

/// How the file that we found for a module relates to the one that crashed. Only `verified` (by
/// build id) and `consistent` (nothing refutes it) may add names and lines.
enum class Binary : std::uint8_t { unchecked, verified, consistent, mismatch, missing };

/// Why a frame has no source line. Users see it, with what to do about it.
enum class Unresolved : std::uint8_t {
  none,
  no_module,
  binary_missing,
  binary_unreadable,
  binary_mismatch,
  no_debug_info,
  outside_code,
};

/// What a frame's address points at, which decides where to look it up.
enum class Pc : std::uint8_t {
  returned,     ///< A return address: just past a call.
  interrupted,  ///< The instruction that a signal stopped. The frames above it are the handler's.
  adjusted,     ///< Inside the right instruction, as the printer has already seen to.
  trampoline,   ///< Where a signal handler returns to.
};

enum class Language : std::uint8_t { native, python, javascript, java, go, rust };

/// How a stack that isn't the crashing one belongs to the crash.
enum class StackRole : std::uint8_t {
  other,
  thread,      ///< Another thread of the process.
  caller,      ///< The code in another language that called into the crashing stack.
  cause,       ///< Another link in an exception's chain of causes. The root cause is the crash.
  allocation,  ///< Where the memory at fault was allocated or freed.
  reprint,     ///< The same failure, as another handler saw it.
};

/// What walked the stack, which says what may stand at its top.
enum class Unwinder : std::uint8_t {
  unknown,
  backtrace,  ///< The process itself. A handler's frames come first, and may not be marked as such.
  runtime,    ///< A runtime, a sanitizer or our handler. Each starts at the failure, or marks it.
  debugger,   ///< Another process, which names every frame that it can, and marks signals.
  snapshot,   ///< The same, of a process that hadn't failed and was probably waiting.
};

/// What kind of failure usually follows from another process's.
enum class Aftermath : std::uint8_t {
  none,
  lost_peer,  ///< Its connection to another rank broke.
  waited,     ///< It timed out waiting for another rank. With no other failure, the job hung.
  clean_up,   ///< The launcher ended it.
  launcher,   ///< It is the launcher, which says that its child failed.
};

/// A count of bytes into the parser's input. It says where something was read and not what it is,
/// so no comparison, key or JSON includes it.
struct StreamOffset {
  std::uint64_t bytes = 0;

  bool operator==(const StreamOffset& /*other*/) const { return true; }
};

/// One printed frame. Its `Place` is the outermost function at that address.
struct Frame : Place {
  std::string module;             ///< The path as printed.
  std::optional<Address> offset;  ///< The ELF virtual address in the module.
  std::optional<Address> address;
  std::string symbol;  ///< A native function's name as printed, mangled or not.
  std::optional<Address> symbol_offset;
  std::string build_id;   ///< In hex: as reported, or that of the `consistent` binary.
  std::string statement;  ///< The source line that a traceback shows.
  Language language = Language::native;
  Pc pc = Pc::returned;
  Binary binary = Binary::unchecked;
  Unresolved unresolved = Unresolved::none;
  bool uncertain = false;      ///< Traces were interleaved, and this may be another's frame.
  std::vector<Place> inlined;  ///< What debug info adds at this address, innermost first.
  StreamOffset line_end;       ///< Of the newline after its text.

  bool operator==(const Frame&) const = default;

  static void fields(auto& self, auto& field) {
    field("module", self.module);
    field("offset", self.offset);
    field("address", self.address);
    field("binary", self.binary);
    field("build_id", self.build_id);
    field("symbol", self.symbol);
    field("symbol_offset", self.symbol_offset);
    Place::fields(self, field);
    field("statement", self.statement);
    field("inlined", self.inlined);
    field("language", self.language);
    field("pc", self.pc);
    field("unresolved", self.unresolved);
    field("uncertain", self.uncertain);
  }
};

/// A stack beside the crashing one: another thread's, a rethrow's, an allocation's.
struct Stack {
  std::string label;
  std::vector<Frame> frames;  ///< Innermost first.
  StackRole role = StackRole::other;

  /// Whether it shows how the program came to the crashing stack, so that it may hold the culprit.
  [[nodiscard]] bool is_call_path() const {
    return role == StackRole::caller || role == StackRole::cause;
  }

  static void fields(auto& self, auto& field) {
    field("label", self.label);
    field("role", self.role);
    field.always("frames", self.frames);
  }
};

/// A program or library that the process had loaded.
struct LoadedModule {
  std::string path;
  std::string build_id;
  std::string package;  ///< Its package's name and version.

  static void fields(auto& self, auto& field) {
    field("path", self.path);
    field("build_id", self.build_id);
    field("package", self.package);
  }
};

/// What the program said about its failure.
struct Cause {
  std::string signal;  ///< "SIGSEGV"
  std::optional<Address> fault_address;
  std::string fault;      ///< A class of fault that the printer names, such as "stack-overflow".
  std::string exception;  ///< The type of an uncaught exception.
  std::string assertion;  ///< The expression of a failed assertion or check.
  std::string message;
  std::string message_file;  ///< Where the message says it was raised.
  std::uint32_t message_line = 0;
  std::string message_function;  ///< A bare name, or a module and an offset.
  std::string code;  ///< The fault's number, with its kind: "errno 28", "Xid 79", "exit status 3".

  /// Whether its fault is a reason for which a scheduler or the kernel ends a job, such as "time
  /// limit".
  [[nodiscard]] bool ended_from_outside() const;
  /// Takes from `other` what is unknown here.
  void complete_from(const Cause& other);

  static void fields(auto& self, auto& field) {
    field("signal", self.signal);
    field("fault_address", self.fault_address);
    field("fault", self.fault);
    field("exception", self.exception);
    field("assertion", self.assertion);
    field("message", self.message);
    field("message_file", self.message_file);
    field("message_line", self.message_line);
    field("message_function", self.message_function);
    field("code", self.code);
  }
};

/// What a sender says about the program that crashed.
struct Labels {
  std::string project;
  std::string release;
  std::map<std::string, std::string> tags;

  bool operator==(const Labels&) const = default;

  static void fields(auto& self, auto& field) {
    field("project", self.project);
    field("release", self.release);
    field("tags", self.tags);
  }
};

/// One occurrence: what tells a crash from others with the same stack.
struct Event : Labels {
  Key key;             ///< Set at first receipt and never changed. One key counts once.
  std::string source;  ///< The input's path as given.
  std::string host;
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> rank;
  std::string job;
  std::string step;  ///< Of the job.
  std::string user;
  std::string test;  ///< The test that was running.
  std::optional<Time> time;
  Evidence evidence;  ///< It travels with an `Occurrence`, and is no part of a crash's JSON.

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("host", self.host);
    field("pid", self.pid);
    field("rank", self.rank);
    field("job", self.job);
    field("step", self.step);
    field("user", self.user);
    field("test", self.test);
    field("time", self.time);
    Labels::fields(self, field);
    field("key", self.key);
  }
};

/// A line of a log that tells of a death.
struct Quote {
  std::uint64_t line = 0;  ///< Counted from 1. Lines are counted only on request.
  std::string text;
};

struct Crash : Cause {
  Event event;
  std::string format;  ///< Who printed it: "ucx", "dmlc"… It is for people and their rules.
  std::string program;
  std::string thread;
  std::vector<Frame> frames;  ///< The crashing stack, innermost first, with the handler's frames.
  std::vector<Stack> other_stacks;
  bool head_missing = false;
  bool tail_missing = false;
  std::vector<std::string> warnings;  ///< What keeps this reading from being complete or certain.
  std::string text;                   ///< The lines that it was read from.
  Unwinder unwinder = Unwinder::unknown;
  /// The C++ type of the exception that carried this stack in its text, such as "dmlc::Error". Each
  /// language that it passes through gives it another type, which is in `exception`.
  std::string thrown;
  bool dynamic_symbols = false;       ///< Each frame's symbol is just the nearest exported one.
  std::vector<LoadedModule> modules;  ///< As far as the report lists them.
  bool guessed = false;    ///< Its printer is unknown, so frames were read by their looks.
  bool dumped = false;     ///< It was read from a core or a minidump.
  bool secondary = false;  ///< It followed from another process's death, or from the clean-up.
  Aftermath aftermath = Aftermath::none;
  bool handled = false;  ///< The program evidently went on.
  std::string command;   ///< The process's command line.
  std::string os;
  std::map<std::string, std::string> environment;  ///< Only the variables that the site lists.
  std::vector<Quote> quotes;  ///< Its own telling line and its witnesses'. No part of its JSON.

  /// Of the crashing stack's innermost frame.
  [[nodiscard]] Language language() const {
    return frames.empty() ? Language::native : frames.front().language;
  }
  /// Fills in the fields that release 0.1 didn't have. Reading JSON calls it.
  void upgrade();

  static void fields(auto& self, auto& field) {
    Event::fields(self.event, field);
    field("format", self.format);
    Cause::fields(self, field);
    field("program", self.program);
    field("thread", self.thread);
    field.always("frames", self.frames);
    field("other_stacks", self.other_stacks);
    field("unwinder", self.unwinder);
    field("thrown", self.thrown);
    field("dynamic_symbols", self.dynamic_symbols);
    field("modules", self.modules);
    field("guessed", self.guessed);
    field("dumped", self.dumped);
    field("secondary", self.secondary);
    field("aftermath", self.aftermath);
    field("handled", self.handled);
    field("command", self.command);
    field("os", self.os);
    field("environment", self.environment);
    field("head_missing", self.head_missing);
    field("tail_missing", self.tail_missing);
    field("warnings", self.warnings);
    field("text", self.text);
  }
};

/// Visits the frames of every stack, the crashing one first.
void for_each_frame(auto& crash, const auto& visit) {
  for (auto& frame : crash.frames) visit(frame);
  for (auto& stack : crash.other_stacks) {
    for (auto& frame : stack.frames) visit(frame);
  }
}

/// Takes the values of its variables out of a crash.
void drop_values(Crash& crash);

/// "SIGSEGV" for 11, by Linux's numbering. Empty for a number that is no signal.
std::string signal_name(std::int64_t number);

/// The JSON spelling of each value, in the enum's order.
const std::vector<std::string_view>& names_of(Binary);
const std::vector<std::string_view>& names_of(Unresolved);
const std::vector<std::string_view>& names_of(Pc);
const std::vector<std::string_view>& names_of(Language);
const std::vector<std::string_view>& names_of(StackRole);
const std::vector<std::string_view>& names_of(Unwinder);
const std::vector<std::string_view>& names_of(Aftermath);

template <typename Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

}  // namespace crashfold
