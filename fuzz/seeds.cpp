// Writes the seeds that aren't text, and the parser's dictionary, into the current folder.

#include <fmt/format.h>
#include <zstd.h>

#include <fstream>

#include "parser/catalog.h"
#include "proto/record.h"
#include "symbolizer/index/reader.h"

namespace crashfold {
namespace {

std::string record_seed() {
  Record record{.modules = {{"/opt/app", "00ff12", 0x5000, 0}}};
  Crash& crash = record.crash;
  crash.event.key = Key::of("seed");
  crash.event.tags = {{"queue", "gpu"}};
  crash.event.host = "node1";
  crash.event.pid = 7;
  crash.signal = "SIGABRT";
  crash.message = "app: grid.c:12: refine: Assertion `n > 0' failed.\n";
  crash.frames = {{.module = "/opt/app", .address = 0x5041}, {.address = 7}};
  return encode_record(record);
}

template <typename... Items>
std::string bytes_of(const Items&... items) {
  return (std::string(reinterpret_cast<const char*>(&items), sizeof items) + ...);
}

/// One function, with another inlined into it.
std::string index_seed() {
  using namespace index;
  using namespace std::string_literals;
  constexpr Address kBase = 0x1000;
  Draft draft{{.address_size = 8, .has_instructions = 1, .detail = Detail::lines, .base = kBase}};
  auto& parts = draft.parts;
  parts[kBuildId] = "00ff12";
  parts[kCode] = bytes_of(Code{{kBase, kBase + 64}});
  parts[kCallEnds] = parts[kRuleStarts] = std::string(8, '\x81');
  parts[kTrampolines] = bytes_of(Range{kBase + 32, kBase + 40});
  parts[kExports] = bytes_of(Export{kBase, 64, {0, 4}});
  parts[kExportNames] = "main";
  parts[kRows] = "\0\1\1\12\10\1\0\2"s;
  parts[kRowBlocks] = bytes_of(RowBlock{kBase, 0}, RowBlock{~Address{0}, parts[kRows].size()});
  parts[kScopes] = bytes_of(Scope{}, Scope{0, 0, 0, 0}, Scope{2, 1, 1, 11});
  parts[kFiles] = bytes_of(Extent{}, Extent{0, 3});
  parts[kFileNames] = "a.c";
  const std::string names = "\4main\0\5_Z1fv\3f()"s;
  std::string& frame = parts[kNames];
  frame.resize(ZSTD_compressBound(names.size()));
  frame.resize(ZSTD_compress(frame.data(), frame.size(), names.data(), names.size(), 1));
  parts[kNameBlocks] = bytes_of(Extent{0, frame.size()});
  const std::string file = seal(draft);
  if (Reader(file).lookup(kBase + 8).size() != 2)
    fail("the index's layout has left its seed behind");
  return file;
}

/// Every format's markers, and what wraps or damages a trace.
std::string dictionary() {
  std::vector<std::string_view> words{"\r\n",
                                      "\\n",
                                      "#012",
                                      "\x1b[31m",
                                      "&lt;",
                                      "&#10;",
                                      "> ",
                                      "```",
                                      "[rank3]:",
                                      "time,message\n",
                                      "__CURSOR=s\nMESSAGE=",
                                      "<testsuite><testcase name=\"a\">",
                                      "[[\"1772366407000\",\"",
                                      "Backtrace:\n",
                                      "{\"log\":\"",
                                      "\\u001b",
                                      "+0x1f",
                                      " [0x7f]",
                                      "[1,0]<stderr>:",
                                      " 12: ",
                                      "2026-03-01T12:00:00.1Z ",
                                      "99999999999999999999",
                                      "2147483647",
                                      "ffffffffffffffff"};
  for (const Format* format : catalog().formats()) {
    words.insert(words.end(), format->markers.begin(), format->markers.end());
  }
  for (const Death& death : catalog().deaths())
    words.insert(words.end(), death.markers.begin(), death.markers.end());
  std::string text;
  for (const std::string_view word : words) {
    text += '"';
    for (const unsigned char c : word) text += fmt::format("\\x{:02x}", c == '%' ? '1' : c);
    text += "\"\n";
  }
  return text;
}

}  // namespace
}  // namespace crashfold

int main() {
  std::ofstream("corpus/record/seed") << crashfold::record_seed();
  std::ofstream("corpus/index/seed") << crashfold::index_seed();
  std::ofstream("parser.dict") << crashfold::dictionary();
}
