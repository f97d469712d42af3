#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "symbolizer/symbolizer.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {

/// A sandbox in which victim.cpp is built as `victim`.
struct Victim : Sandbox {
  explicit Victim(std::string_view compiler = "g++ -g") { build(compiler); }

  void build(std::string_view compiler) const {
    output(fmt::format("{} -O2 -rdynamic -o victim $SOURCE/tests/symbolizer/victim.cpp", compiler));
  }

  /// Runs it. No frame is marked as the trampoline or the interrupted one.
  [[nodiscard]] Crash crash(std::string_view arguments = "") const {
    Crash crash{.format = "glibc"};
    crash.signal = "SIGSEGV";
    const std::string text = output(fmt::format("$PWD/victim {}", arguments));
    for (const std::string_view line : split(text, '\n')) {
      if (!line.empty()) crash.frames.push_back(read_frame(line));
    }
    return crash;
  }

  static std::uint32_t line_of(std::string_view mark) {
    const std::string source = read_file(source_dir() / "tests/symbolizer/victim.cpp", 1 << 20);
    const std::string before = source.substr(0, source.find(mark));
    return static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1);
  }

 private:
  /// `module(symbol+0x1)[0x2]`, `module(+0x1)[0x2]` or `module[0x2]`.
  static Frame read_frame(std::string_view line) {
    const auto between = [&](char open, char close) {
      const size_t begin = line.rfind(open) + 1;
      return line.substr(begin, line.find(close, begin) - begin);
    };
    Frame frame{.module = std::string(line.substr(0, line.find_first_of("(["))),
                .address = parse_hex(between('[', ']'))};
    if (!contains(line, "+0x")) {
      frame.offset = frame.address;
      return frame;
    }
    frame.symbol = between('(', '+');
    (frame.symbol.empty() ? frame.offset : frame.symbol_offset) = parse_hex(between('+', ')'));
    return frame;
  }
};

inline Crash symbolized(Crash crash, SymbolPaths paths = {}) {
  Symbolizer(std::move(paths)).symbolize({&crash, 1});
  return crash;
}

}  // namespace crashfold::test
