#include <map>

#include "parser/catalog.h"
#include "proto/error.h"
#include "proto/pattern.h"
#include "tests/parser/parse.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

std::map<std::string, std::string> examples_in_manual() {
  const Pattern example(R"((?s)\n## `([\w-]+)`\n.*?```text\n(.*?)```)");
  const std::string page = read_file(source_dir() / "docs/formats.md", 1 << 20);
  std::map<std::string, std::string> examples;
  for (Match found = example.search(page); found; found = example.search(page, found.end))
    examples.emplace(found[1], found[2]);
  return examples;
}

std::string essence(const Crash& crash) {
  return fmt::format("{}|{}|{}", crash.signal,
                     crash.assertion.empty() ? crash.message : crash.assertion, outline(crash));
}

TEST_CASE("each described printer's example gives its cause and its frames, also behind a prefix") {
  const std::map<std::string, std::string> expected{
      {"amrex", "||mesh::refine(int) grid.cpp:88 < main"},
      {"atp", "SIGSEGV||refine_ grid.f90:88 < main"},
      {"backward", "SIGSEGV|Address not mapped to object|refine grid.cpp:88 < main"},
      {"boost", "SIGSEGV||mesh::refine(int) grid.cpp:88 < ?"},
      {"chromium", "SIGSEGV|SEGV_MAPERR|mesh::Refine() < libc.so.6+0x2724a"},
      {"compute-sanitizer", "|Invalid __global__ write of size 4 bytes|refine(int *) grid.cu:88"},
      {"dealii", "|level < depth|mesh::refine(int) < main"},
      {"eu-stack", "||refine grid.c:88 < ?"},
      {"faulthandler", "||_ZN4mesh6refineEv < python3+0x1a4232"},
      {"hdf5", "|file signature not found|H5F_super_read H5Fsuper.c:277 < H5Fopen H5F.c:836"},
      {"julia", "SIGSEGV|Segmentation fault|split cell.jl:31 < refine! grid.jl:88"},
      {"kernel",
       "|kernel NULL pointer dereference, address: 0000000000000018|mesh_refine < mesh_ioctl"},
      {"kokkos", "||Kokkos::Impl::save_stacktrace() < mesh::refine(int)"},
      {"lldb", "SIGSEGV||mesh::refine grid.cpp:88 < main"},
      {"mpich", "|64 bytes received but buffer size is 32|MPIR_Wait < PMPI_Recv"},
      {"openfoam",
       "|no such cell|Foam::error::printStack(Foam::Ostream&) < Foam::grid::refine(int) grid.C:88 "
       "< ?"},
      {"petsc", "|Column too large: col 400 max 39|MatSetValues matrix.c:1478 < refine grid.c:88"},
      {"py-spy", "||refine grid.py:88 < <module> solve.py:12"},
      {"pystack", "SIGSEGV||mesh::refine(int) grid.cpp:88 < <module> solve.py:12"},
      {"trtllm", "|level < depth|libmesh.so+0x35e0b < mesh::refine(int)"},
      {"tsl", "|no such cell|tsl::CurrentStackTrace() < mesh::refine(int)"},
      {"tvm-ffi", "SIGSEGV||mesh::refine(int) < main main.cc:12"},
      {"valgrind", "|Invalid read of size 8|refine grid.c:88 < main"},
  };
  const auto examples = examples_in_manual();
  for (const auto& [name, reading] : expected) {
    const std::string& text = examples.at(name);
    CHECK(essence(parse_one(text)) == reading);
    CHECK(essence(parse_one("Hi,\n" +
                            Pattern("(?m)^(.)").replace(text, "2026-03-01T12:00:07.1Z \\1") +
                            "\nThanks\n")) == reading);
    CHECK(essence(parse_one(Pattern("\n").replace(text, "\r\n"))) == reading);
  }
}

TEST_CASE("the built-in descriptions are sound") {
  for (Descriptions all; const std::string_view text : built_in_descriptions())
    CHECK_NOTHROW(all.read(text, "built-in", true));
}

TEST_CASE(
    "a user's printer is read from beside the rules, and a bad one is refused with its line") {
  const Sandbox box;
  const std::string page = read_file(source_dir() / "docs/printers.md", 1 << 20);
  box.write("job.log", Pattern("(?s)```text\n(.*?)```").search(page)[1]);
  box.write("site/rules.toml", "");
  box.write("site/printers.toml", Pattern("(?s)```toml\n(.*?)```").search(page)[1]);
  CHECK(box.output("crashfold symbolize --rules site/rules.toml --json job.log | jq -c '[.format, "
                   ".rank, .message, .culprit.name, .culprit.line]'") ==
        "[\"ocean\",2,\"layer is empty\",\"melt_column\",15]\n");

  const std::string sound = "[[printer]]\nname = 'x'\nmarkers = ['OCEAN']\nhead = 'OCEAN'\n";
  for (const auto& [toml, problem] : std::map<std::string, std::string>{
           {sound + "frame = '(?P<funtion>.+)'", "bad.toml:5: a pattern has no group \"funtion\""},
           {sound + "frame = '(.+'", "bad.toml:5: bad pattern"},
           {sound + "frame = '.*'", "bad.toml:5: the pattern '.*' matches any line"},
           {sound + "frames = 'x'", "bad.toml:5: there is no \"frames\" here"},
           {sound, "bad.toml:1: this needs \"frame\""},
           {"[[death]]\nname = 'x'\nline = 'x'\nmarkers = ['x']",
            "bad.toml:4: a marker has 4 to 48 bytes"}}) {
    box.write("bad.toml", toml);
    const Outcome outcome = box.run("crashfold symbolize --printers bad.toml job.log");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, problem);
  }
}

TEST_CASE("Valgrind's bad access and the signal that follows are one crash") {
  const Sandbox box;
  box.write("a.c", "int peek(int* p) { return *p; }\nint main(void) { return peek(0); }\n");
  const Crash crash = parse_one(box.run("gcc -g a.c && valgrind -q ./a.out").err);
  CHECK(essence(crash) == "SIGSEGV|Invalid read of size 4|peek a.c:1 < main a.c:2");
}

TEST_CASE("the frames of an unknown printer are guessed, with a warning") {
  for (const auto& [text, frames] : std::map<std::string, std::string>{
           {"Fatal: no cell\nBacktrace:\n  [0:0] solve 0x4012c4 mesh::refine(int)\n  [0:1] solve "
            "0x401390 main\n",
            "mesh::refine(int) < main"},
           {"grid.rb:88:in `refine': no cell (KeyError)\n\tfrom main.rb:12:in `run'\n\tfrom "
            "main.rb:20:in `<main>'\n",
            "refine grid.rb:88 < run main.rb:12 < <main> main.rb:20"},
           {"Runtime Error: overflow\ngrid.f90, line 88: Error occurred in REFINE\nmain.f90, line "
            "12: Called by SOLVE\nmain.f90, line 3: Called by TOP\n",
            "REFINE grid.f90:88 < SOLVE main.f90:12 < TOP main.f90:3"},
           {"Traceback (most recent call last)\nsolve.nim(4) solve\ngrid.nim(88) refine\nSIGSEGV: "
            "Illegal storage access.\n",
            "refine grid.nim:88 < solve solve.nim:4"},
           {"Got signal 11\n[1] /lib/libc.so.6(+0x3d320) [0x7fd0dbded320]\n[2] mesh::refine(int) "
            "(/src/grid.cpp:88)\n",
            "libc.so.6+0x3d320 < mesh::refine(int) grid.cpp:88"}}) {
    const Crash crash = parse_one(text);
    CHECK(outline(crash) == frames);
    CHECK(crash.guessed);
    CHECK(crash.warnings.size() == 1);
  }
  const Sandbox box;
  box.write("a.pl", "use Carp;\nsub refine { confess 'no cell' }\nsub run { refine(1) }\nrun();\n");
  CHECK(outline(parse_one(box.run("perl a.pl").err)) == "main::refine a.pl:3 < main::run() a.pl:4");
}

}  // namespace

}  // namespace crashfold::test
