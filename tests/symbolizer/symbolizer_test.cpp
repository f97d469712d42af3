#include <random>

#include "symbolizer/demangle.h"
#include "tests/symbolizer/victim.h"

namespace crashfold::test {
namespace {

// The victim's frames, after its handler's.
constexpr size_t kTrampoline = 1;
constexpr size_t kFault = 2;

void check_resolved(const Crash& crash) {
  CHECK(crash.warnings.empty());
  const Frame& fault = crash.frames.at(kFault);
  CHECK(fault.name == "mesh::refine");
  CHECK(fault.line == Victim::line_of("@split"));
  REQUIRE(fault.inlined.size() == 1);
  CHECK(fault.inlined[0].name == "mesh::split");
  CHECK(fault.inlined[0].line == Victim::line_of("@fault"));
  CHECK(file_name(fault.inlined[0].file) == "victim.cpp");
}

TEST_CASE("every kind of build gives the same names and lines") {
  for (const std::string compiler :
       {"g++ -g", "g++ -gdwarf-2 -no-pie -fno-pie", "g++ -gdwarf-4 -flto", "g++ -g -gdwarf64 -gz",
        "g++ -g -gz=zlib-gnu", "g++ -g -Wl,--compress-debug-sections=zstd", "clang++ -g",
        "clang++ -gdwarf-4 -ffunction-sections -Wl,--gc-sections"}) {
    CAPTURE(compiler);
    const Crash crash = symbolized(Victim(compiler).crash());
    check_resolved(crash);
    CHECK(crash.frames[kTrampoline].pc == Pc::trampoline);
    CHECK(crash.frames[kFault].pc == Pc::interrupted);
    CHECK(crash.frames[kFault].binary == Binary::consistent);
    const Frame& caller = crash.frames.at(kFault + 1);
    CHECK(caller.name == "mesh::(anonymous namespace)::sweep::{lambda}::operator()");
    CHECK(caller.line == Victim::line_of("@refine"));
    CHECK(crash.frames.at(kFault + 3).noreturn);
    CHECK(crash.frames.at(kFault + 4).name == "main");  // Its call is its last instruction.
  }
}

TEST_CASE("a right binary is trusted however the trace reads") {
  const Victim victim;
  Crash crash = victim.crash();
  const Crash plain = symbolized(crash);

  Crash demangled = crash;
  demangled.frames[kFault].symbol = demangle(crash.frames[kFault].symbol).value();
  CHECK(symbolized(demangled).frames == plain.frames);

  check_resolved(symbolized(victim.crash("on-a-coroutine")));

  // With the trampoline hidden, a parser takes the interrupted frame for it.
  crash.frames.erase(crash.frames.begin() + kTrampoline);
  crash.frames[kTrampoline].pc = Pc::trampoline;
  crash.frames[kFault].pc = Pc::interrupted;
  const Crash hidden = symbolized(crash);
  CHECK(hidden.frames[kTrampoline] == plain.frames[kFault]);
  CHECK(hidden.frames[kFault] == plain.frames[kFault + 1]);
}

TEST_CASE("a rebuilt binary is noticed, refuted, and adds nothing") {
  const Victim victim;
  const Crash printed = victim.crash();
  Symbolizer symbolizer({});
  std::vector crashes{printed, printed};
  symbolizer.symbolize({&crashes[0], 1});
  const std::uint64_t before = symbolizer.fingerprint(printed);
  CHECK(symbolizer.fingerprint(printed) == before);

  victim.build("g++ -g -DEDITED");
  CHECK(symbolizer.fingerprint(printed) != before);
  symbolizer.symbolize({&crashes[1], 1});
  const Frame& fault = crashes[1].frames[kFault];
  CHECK(fault.unresolved == Unresolved::binary_mismatch);
  CHECK(fault.function == "mesh::refine(int*)");
  CHECK(fault.inlined.empty());
  CHECK(crashes[1].frames[kFault + 1].name.starts_with("victim+0x"));
  REQUIRE(crashes[1].warnings.size() == 1);
  CHECK_CONTAINS(crashes[1].warnings[0], "victim: not the build that crashed (frame ");

  CHECK(symbolized({.frames = {crashes[0].frames[kFault]}}).frames[0].binary == Binary::mismatch);
}

TEST_CASE("a moved binary is found by --map, --sysroot or --exe") {
  const Victim victim;
  const Crash crash = victim.crash();
  victim.output("mkdir -p root$PWD && mv victim root$PWD && ln root$PWD/victim renamed");
  CHECK(symbolized(crash).frames[kFault].unresolved == Unresolved::binary_missing);
  check_resolved(symbolized(crash, {.sysroot = victim.path("root")}));
  check_resolved(symbolized(crash, {.maps = {{"/", victim.path("root")}}}));
  check_resolved(symbolized(crash, {.exe = victim.path("renamed")}));
}

TEST_CASE("a program found on PATH is believed only if a frame speaks for it") {
  const Victim victim;
  Crash crash = victim.crash();
  for (Frame& frame : crash.frames) {
    if (frame.module == victim.path("victim")) frame.module = "victim";
  }
  const std::string search = std::getenv("PATH");
  setenv("PATH", victim.path().c_str(), 1);
  const Crash whole = symbolized(crash);
  crash.frames = {crash.frames[kTrampoline], crash.frames[kFault]};
  const Crash exact_only = symbolized(crash);
  setenv("PATH", search.c_str(), 1);
  check_resolved(whole);
  CHECK(exact_only.frames[1].unresolved == Unresolved::binary_missing);
}

TEST_CASE("a separate debug file is found by build id, and then serves without the binary") {
  const Victim victim("g++ -g -Wl,--build-id=0xabcdef01");
  victim.output(R"(mkdir -p debug/.build-id/ab
    objcopy --only-keep-debug victim debug/.build-id/ab/cdef01.debug && strip victim)");
  const Crash crash = victim.crash();
  const SymbolPaths paths{.debug_dirs = {victim.path("debug")}};
  check_resolved(symbolized(crash, paths));

  const Crash bare = symbolized(crash);
  CHECK(bare.frames[kFault].unresolved == Unresolved::no_debug_info);
  CHECK(bare.frames[kFault + 1].name.starts_with("victim+0x"));

  victim.output("rm victim");
  const Crash verified = symbolized(bare, paths);
  check_resolved(verified);
  CHECK(verified.frames[kFault].binary == Binary::verified);
}

TEST_CASE("a debug link is followed only to the file that it was made from") {
  const Victim victim("g++ -g -Wl,--build-id=none");
  victim.output(R"(objcopy --only-keep-debug victim victim.debug
    objcopy --strip-debug --add-gnu-debuglink=victim.debug victim)");
  const Crash crash = victim.crash();
  check_resolved(symbolized(crash));
  victim.output("echo >> victim.debug");
  const Crash stale = symbolized(crash);
  CHECK(stale.frames[kFault].line == 0);
  CHECK_CONTAINS(stale.frames[kFault + 1].name, "{lambda}");  // From the symbol table.
  CHECK_CONTAINS(stale.warnings.at(0), "victim.debug: from another build");
}

TEST_CASE("a module that can't be read says why") {
  const Sandbox box;
  box.output("mkfifo fifo && echo text > text && touch empty && head -c 999 /bin/sh > cut");
  for (const auto& [name, reason] : {std::pair{"fifo", "not a regular file"},
                                     {"text", "not an ELF file"},
                                     {"empty", "not an ELF file"},
                                     {"cut", "damaged or truncated"}}) {
    const Crash crash = symbolized({.frames = {{.module = box.path(name), .offset = 0x10}}});
    CHECK(crash.frames[0].name == fmt::format("{}+0x10", name));
    CHECK(crash.frames[0].unresolved == Unresolved::binary_unreadable);
    CHECK_CONTAINS(crash.warnings.at(0), reason);
  }
}

TEST_CASE("whatever is damaged in a binary, each frame has a line or a reason") {
  std::mt19937 random(1);
  for (const char* compiler : {"g++ -g", "clang++ -g -gz"}) {
    const Victim victim(compiler);
    const Crash printed = victim.crash();
    const std::string intact = victim.read("victim");
    for (int round = 0; round < 500; ++round) {
      std::string bytes = intact;
      for (auto count = 1 + random() % 20; count > 0; --count) {
        bytes[random() % bytes.size()] = static_cast<char>(random());
      }
      victim.write("victim", bytes);
      Crash crash = printed;
      crash.frames = {printed.frames[0], printed.frames[kFault + 1]};
      for (const Frame& frame : symbolized(crash).frames) {
        REQUIRE((frame.line != 0) == (frame.unresolved == Unresolved::none));
      }
    }
  }
}

}  // namespace
}  // namespace crashfold::test
