#include "service/statements.h"

#include <map>

#include "parser/parser.h"

namespace crashfold {

bool restore_statements(Sample& sample) {
  bool has_python = false;
  for_each_frame(sample.symbolized,
                 [&](const Frame& frame) { has_python |= frame.language == Language::python; });
  if (!has_python) return false;
  std::map<std::pair<std::string, std::uint32_t>, std::string> statements;
  const auto place_of = [](const Frame& frame) { return std::pair(frame.file, frame.line); };
  Parser parser([&](Crash&& crash) {
    for_each_frame(crash, [&](const Frame& frame) {
      if (!frame.statement.empty()) statements[place_of(frame)] = frame.statement;
    });
  });
  parser.feed(sample.received.text);
  parser.finish();
  bool has_found = false;
  const auto restore = [&](Frame& frame) {
    const auto found = statements.find(place_of(frame));
    if (found == statements.end() || !frame.statement.empty()) return;
    frame.statement = found->second;
    has_found = true;
  };
  for_each_frame(sample.received, restore);
  for_each_frame(sample.symbolized, restore);
  return has_found;
}

}  // namespace crashfold
