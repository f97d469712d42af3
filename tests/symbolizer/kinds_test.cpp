#include "tests/symbolizer/kinds.h"

#include "symbolizer/locate.h"
#include "symbolizer/parallel.h"

namespace crashfold::test {
namespace {

/// Shell functions. `c` and `cxx` take a compiler with its flags, and build `m` from two units.
constexpr std::string_view kTools = R"sh(
  build() { "${@:2}" -O2 -w -c $1 -o m.o; "${@:2}" -O2 -w -xc -c trap.c; "${@:2}" -O2 -w trap.o m.o -o m; }
  c() { build m.c "$@"; }
  cxx() { build m.cpp "$@"; }
  has() { readelf -SW "$1" 2>/dev/null | grep -E "$2" >/dev/null; }
  share() { cp m twin; dwz -m common.debug "$@" m twin; has common.debug debug_info; }
  export RUSTUP_HOME=$(getent passwd $UID | cut -d: -f6)/.rustup  # Where rustup provides rustc.
  pack() { $1 -e m -o m.dwp; rm *.dwo; }
)sh";

std::string script(std::string_view steps) { return fmt::format("{}\n{}", kTools, steps); }

struct Kind {
  std::string_view build;
  std::string_view places;
  std::string_view runner = "";
};

constexpr Kind kKinds[] = {
    {"c gcc -gdwarf-4", kPlacesInC},
    {"c clang -gdwarf-5", kPlacesInC},
    {"cxx g++ -gdwarf-4", kPlacesInCpp},
    {"cxx g++ -gdwarf-5", kPlacesInCpp},
    {"cxx clang++ -gdwarf-4", kPlacesInCpp},
    {"cxx clang++ -gdwarf-5", kPlacesInCpp},
    {"cxx g++ -g -gdwarf64", kPlacesInCpp},
    {"cxx g++ -g -flto", kPlacesInCpp},
    {"cxx clang++ -g -flto=thin -fuse-ld=lld", kPlacesInCpp},
    {"cxx g++ -g -gz=zlib; has m 'debug_info.* C '", kPlacesInCpp},
    {"cxx g++ -g; objcopy --compress-debug-sections=zstd m; has m 'debug_info.* C '", kPlacesInCpp},
    {"cxx g++ -g; objcopy --compress-debug-sections=zlib-gnu m; has m zdebug_info", kPlacesInCpp},
    {"cxx g++ -gdwarf-4; share; has m gnu_debugaltlink", kPlacesInCpp},
    {"cxx g++ -gdwarf-5; share --dwarf-5; has m debug_sup", kPlacesInCpp},
    {"c gcc -g; share", kPlacesInC},
    {"cxx g++ -gdwarf-4 -gsplit-dwarf", kPlacesInCpp},
    {"cxx g++ -gdwarf-5 -gsplit-dwarf", kPlacesInCpp},
    {"cxx g++ -gdwarf-5 -gsplit-dwarf -gz -fdebug-types-section", kPlacesInCpp},
    {"cxx clang++ -gdwarf-4 -gsplit-dwarf", kPlacesInCpp},
    {"cxx clang++ -gdwarf-5 -gsplit-dwarf -ffunction-sections", kPlacesInCpp},
    {"cxx g++ -gdwarf-4 -gsplit-dwarf; pack dwp", kPlacesInCpp},
    {"cxx clang++ -gdwarf-4 -gsplit-dwarf; pack llvm-dwp", kPlacesInCpp},
    {"cxx clang++ -gdwarf-5 -gsplit-dwarf; pack llvm-dwp", kPlacesInCpp},
    {"gcc -w -c trap.c; rustc -g -O -C link-arg=trap.o m.rs",
     "m::mesh::split:2 < m::mesh::refine:4\nm::main:6\n"},
    {"gcc -w -c trap.c; gfortran -g -O2 -fPIC -fno-backtrace -fno-inline m.f90 trap.o -o m",
     "__mesh_MOD_split:5\n__mesh_MOD_refine:8\nsolver:14\nmain:12\n"},
    {"cxx aarch64-linux-gnu-g++ -g", kPlacesInCpp, "qemu-aarch64 -L /usr/aarch64-linux-gnu"},
    {"c powerpc64le-linux-gnu-gcc -g -rdynamic", kPlacesInC,
     "qemu-ppc64le -L /usr/powerpc64le-linux-gnu"},
};

TEST_CASE("every kind of debug info gives the known names, lines and inlined calls, stored too") {
  in_parallel(std::size(kKinds), [](size_t at) {
    const Kind& kind = kKinds[at];
    INFO(std::string(kind.build));
    const Programs programs;
    programs.output(script(fmt::format("{}\n{} ./m >log", kind.build, kind.runner)));
    const std::string_view root = kind.runner.substr(kind.runner.rfind(' ') + 1);
    const std::string options = root.empty() ? "" : fmt::format("--sysroot {}", root);
    CHECK(programs.places(options) == std::string(kind.places));
    programs.output("crashfold symbols add m; rm -f m *.dwo *.dwp *.debug");
    CHECK(programs.places(options) == std::string(kind.places));
  });
}

TEST_CASE("MiniDebugInfo names the functions that a stripped program doesn't export") {
  const Programs programs;
  CHECK_CONTAINS(programs.output(script(R"(
    c gcc -rdynamic; ./m >log
    objcopy --only-keep-debug m mini; objcopy -S -K sweep mini; xz mini
    strip m; objcopy --add-section .gnu_debugdata=mini.xz m
    crashfold symbolize --json log | jq -r '[.frames[].name] | join(" ")')")),
                 " refine sweep main ");
}

TEST_CASE("split units are found where they have moved, and never taken from another build") {
  const Programs programs;
  programs.output(script(R"(
    mkdir -p old elsewhere; cp m.c trap.c old; cd old; c gcc -g -gsplit-dwarf; mv m ..; cd ..
    ./m >log; mv old/*.dwo elsewhere)"));
  const std::string without = programs.places();
  CHECK_CONTAINS(without, "refine:3\nsweep:7\n");
  CHECK_CONTAINS(without, ".dwo is missing");
  CHECK(programs.places("--debug-dir elsewhere") == kPlacesInC);
  CHECK(programs.places("--map $PWD/old=elsewhere") == kPlacesInC);
  programs.output("mkdir -p root/$PWD; cp -r elsewhere root/$PWD/old");
  CHECK(programs.places("--sysroot root") == kPlacesInC);
  programs.output("cp elsewhere/* .");
  CHECK(programs.places() == kPlacesInC);
  programs.output("sed s/split/other/ m.c >n.c; gcc -g -gsplit-dwarf -O2 -c n.c; mv n.dwo m.dwo");
  CHECK_CONTAINS(programs.places(), "m.dwo: from another build");
}

TEST_CASE("the file that dwz made is found by its build id, and is missed aloud") {
  const Programs programs;
  programs.output(script("cxx g++ -g; share; ./m >log; mv common.debug away"));
  CHECK_CONTAINS(programs.places(), "common.debug, made by dwz, is missing");
  programs.output(R"(
    id=$(readelf -n away | awk '/Build ID/ { print $3 }'); mkdir -p ids/.build-id/${id:0:2}
    mv away ids/.build-id/${id:0:2}/${id:2}.debug; cp twin common.debug)");
  CHECK_CONTAINS(programs.places(), "common.debug: from another build");
  CHECK(programs.places("--debug-dir ids") == kPlacesInCpp);
}

TEST_CASE("a split unit is a source of its module, and stays closed to a user who can't read it") {
  const Programs programs;
  programs.output(script("c gcc -g -gsplit-dwarf; chmod 755 . m; chmod 600 m.dwo"));
  const Address refine = *parse_hex(programs.output("nm m | awk '/ refine/ { printf $1 }'"));
  const OpenedImage own = open_image({}, programs.path("m"));
  CHECK(own.image->lookup(refine).size() == 2);
  CHECK(std::ranges::any_of(own.sources, [](auto& at) { return at.first.filename() == "m.dwo"; }));
  const OpenedImage other = open_image({.reader = User{.uid = 54321}}, programs.path("m"));
  REQUIRE(other.image);
  CHECK(other.image->lookup(refine).size() == 1);
}

TEST_CASE("another build is refuted on aarch64 and ppc64le") {
  for (const std::string_view machine : {"aarch64 aarch64", "powerpc64le ppc64le"}) {
    const Programs programs;
    programs.output(script(fmt::format(R"(
      set -- {}; c $1-linux-gnu-gcc -g; qemu-$2 -L /usr/$1-linux-gnu ./m >log
      sed -i 's/^  sink = refine/  sink = 1; sink = refine/' m.c; c $1-linux-gnu-gcc -g)",
                                       machine)));
    CHECK(programs.places().starts_with("crashfold: m: not the build that crashed"));
  }
}

TEST_CASE("--exe gives lines to bare addresses, if it isn't PIE and they fit it") {
  const Programs programs;
  programs.output(script("c gcc -g -no-pie"));
  Crash printed{.format = "glog"};
  const std::string text =
      programs.output(R"(./m | sed -n 's/^\.\/m.*\[\(.*\)\]/\1/p' | tail -n+3)");
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) printed.frames.push_back({.address = parse_hex(line)});
  }
  const auto first_frame = [&] {
    Crash crash = printed;
    Symbolizer({.exe = programs.path("m")}).symbolize({&crash, 1});
    return crash.frames.at(0);
  };
  CHECK(first_frame().name == "sweep");
  CHECK(first_frame().line == 7);
  for (const std::string_view other :
       {"c gcc -g -pie", "c gcc -g -no-pie -fno-omit-frame-pointer"}) {
    programs.output(script(other));
    CHECK(first_frame().line == 0);
    CHECK(first_frame().module.empty());
  }
}

}  // namespace
}  // namespace crashfold::test
