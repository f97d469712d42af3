#include "parser/parser.h"

#include <algorithm>
#include <random>

#include "fuzz/target.h"
#include "signature/signature.h"

namespace crashfold::fuzz {
namespace {

struct Parsed {
  std::vector<Crash> crashes;
  ParseSummary summary;
};

Parsed parse(std::string_view text, auto next_size) {
  Parsed parsed;
  Parser parser([&](Crash&& crash) { parsed.crashes.push_back(std::move(crash)); });
  while (!text.empty()) {
    // A copy, so that reading past a block or keeping a view of it is caught.
    const std::string_view part = text.substr(0, next_size());
    const std::vector<char> block(part.begin(), part.end());
    parser.feed({block.data(), block.size()});
    text.remove_prefix(block.size());
  }
  parsed.summary = parser.finish();
  return parsed;
}

bool is_same(const Crash& a, const Crash& b) {
  const auto essence = [](const Crash& crash) {
    return std::tie(crash.event.key, crash.format, crash.signal, crash.message, crash.frames,
                    crash.text, crash.warnings);
  };
  return essence(a) == essence(b) && a.other_stacks.size() == b.other_stacks.size();
}

}  // namespace

void test(std::string_view input) {
  static const Rules rules = Rules::built_in();
  std::minstd_rand random(hash64(input));
  const size_t largest = size_t{2} << (random() % 12);
  const Parsed whole = parse(input, [&] { return input.size(); });
  const Parsed cut = parse(input, [&] { return 1 + random() % largest; });
  require(std::ranges::equal(whole.crashes, cut.crashes, is_same) &&
              whole.summary.warnings == cut.summary.warnings &&
              whole.summary.signals_without_trace == cut.summary.signals_without_trace,
          "cutting the text into blocks changes nothing");

  for (Crash crash : whole.crashes) {
    require(!crash.event.key.empty(), "a crash has a key");
    // The symbolizer would give these their names.
    for (Frame& frame : crash.frames) {
      if (frame.name.empty()) frame.name = frame.function.empty() ? frame.symbol : frame.function;
    }
    require(!sign(crash, rules).text.empty(), "every crash has a signature");
  }
}

}  // namespace crashfold::fuzz
