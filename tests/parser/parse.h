#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "parser/parser.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {

struct Parsed {
  std::vector<Crash> crashes;
  ParseSummary summary;
};

inline Parsed parse(std::string_view text, size_t block = 1 << 20) {
  Parsed parsed;
  Parser parser([&](Crash&& crash) { parsed.crashes.push_back(std::move(crash)); });
  for (size_t at = 0; at < text.size(); at += block) parser.feed(text.substr(at, block));
  parsed.summary = parser.finish();
  return parsed;
}

inline Crash parse_one(std::string_view text) {
  Parsed parsed = parse(text);
  REQUIRE_MESSAGE(parsed.crashes.size() == 1, std::string(text));
  return std::move(parsed.crashes[0]);
}

/// The stack on one line: "refine grid.cpp:88 < libmesh.so+0x12f3 < ?".
inline std::string outline(const std::vector<Frame>& frames) {
  std::vector<std::string> parts;
  for (const Frame& frame : frames) {
    std::string part = frame.symbol.empty() ? frame.name : frame.symbol;
    if (part.empty() && frame.offset)
      part = fmt::format("{}+{:#x}", file_name(frame.module), *frame.offset);
    if (part.empty()) part = "?";
    if (!frame.file.empty()) part += fmt::format(" {}:{}", file_name(frame.file), frame.line);
    parts.push_back(part);
  }
  return fmt::format("{}", fmt::join(parts, " < "));
}

inline std::string outline(const Crash& crash) { return outline(crash.frames); }

}  // namespace crashfold::test
