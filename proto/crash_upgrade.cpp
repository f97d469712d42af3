// Release 0.1 left a crash's languages and roles for each stage to guess from its format's name.
// Its samples, bundles and baselines still exist, and its nodes still send them.

#include <algorithm>
#include <array>

#include "proto/crash.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using enum Language;
using enum StackRole;
using enum Unwinder;

struct ReleasedFormat {
  std::string_view name;
  Unwinder unwinder = runtime;
  StackRole others = thread;
  Language language = native;
  bool dynamic_symbols = false;
  std::string_view thrown;
};

/// What each name implied in that release, so this table never changes.
constexpr auto kFormats = std::to_array<ReleasedFormat>({
    {"c10", backtrace, cause, native, true, "c10::Error"},
    {"capture", snapshot},
    {"coredump", backtrace},
    {"dmlc", backtrace, cause, native, true, "dmlc::Error"},
    {"gdb", debugger},
    {"glibc", backtrace, thread, native, true},
    {"glog", backtrace, reprint},
    {"go", runtime, thread, go},
    {"java", runtime, cause, java},
    {"llvm", backtrace},
    {"openmpi", backtrace, thread, native, true},
    {"python", runtime, cause, python},
    {"rust", runtime, thread, rust},
    {"sanitizer", runtime, allocation},
    {"spidermonkey", runtime, cause, javascript},
    {"stackwalk", debugger},
    {"ucx", backtrace, thread, native, true},
    {"v8", runtime, cause, javascript},
});

const ReleasedFormat* find_format(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &ReleasedFormat::name);
  return found == kFormats.end() ? nullptr : found;
}

void set_language(std::vector<Frame>& frames, Language language) {
  for (Frame& frame : frames) {
    if (language == rust || (frame.symbol.empty() && !frame.offset)) frame.language = language;
  }
}

}  // namespace

void Crash::upgrade() {
  static constexpr ReleasedFormat kOther;
  if (unwinder != unknown || format.empty()) return;
  const ReleasedFormat* known = find_format(format);
  const ReleasedFormat& own = known == nullptr ? kOther : *known;
  unwinder = own.unwinder;
  thrown = own.thrown;
  dynamic_symbols = own.dynamic_symbols;
  set_language(frames, own.language);
  for (Stack& stack : other_stacks) {
    // A stack that another printer added was labelled with that printer's name.
    if (const ReleasedFormat* printer = find_format(stack.label)) {
      set_language(stack.frames, printer->language);
      stack.role = printer->language == own.language ? reprint : caller;
      continue;
    }
    set_language(stack.frames, own.language);
    stack.role = contains(lower_case(stack.label.substr(0, 14)), "thread") ? StackRole::thread
                 : stack.label.starts_with("Suppressed")                   ? other
                                                                           : own.others;
  }
}

}  // namespace crashfold
