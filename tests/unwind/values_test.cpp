#include "tests/unwind/dumping.h"

namespace crashfold::test {
namespace {

constexpr std::string_view kProgram = R"src(#include <string>
struct Cell { int row; double mass; };
int* volatile nowhere;
__attribute__((noinline)) int refine(int level, const char* name, Cell cell, double ratio) {
  std::string label = "a label too long to be stored in place";
  long total = level * 1000L;
  *nowhere = 1;
  return total + label.size() + name[0] + cell.row + ratio;
}
int main(int count, char**) { return refine(count + 6, "coast", {3, 2.5}, count * 0.25); }
)src";

TEST_CASE("a core gives the planted values, and only when asked") {
  for (const std::string compiler : {"g++", "clang++ -fstandalone-debug"}) {
    INFO(compiler);
    DUMPING(scene);
    scene.write("a.cpp", kProgram);
    scene.output(compiler + " -g a.cpp -o a");
    scene.dump("../a");
    const std::string shown = scene.output("crashfold symbolize --values core | tr -s ' '");
    for (const std::string_view value :
         {"level = 7", "\"coast\"", "cell = {row = 3, mass = 2.5}", "ratio = 0.25", "total = 7000",
          "label = \"a label too long to be stored in place\""}) {
      CHECK_CONTAINS(shown, value);
    }
    CHECK_FALSE(contains(scene.output("crashfold symbolize --json core"), "7000\""));
    CHECK(scene.read_as("--values core", ".group") == scene.read_as("core", ".group"));
  }
}

TEST_CASE("an optimized program's values are right, or said to be gone") {
  for (const std::string compiler : {"g++", "clang++"}) {
    INFO(compiler);
    DUMPING(scene);
    scene.write("a.cpp", kProgram);
    scene.output(compiler + " -g -O2 a.cpp -o a");
    scene.dump("../a");
    const std::string shown = scene.output("crashfold symbolize --values core | tr -s ' '");
    CHECK_CONTAINS(shown, "ratio = 0.25");
    CHECK_MESSAGE((contains(shown, "total = 7000") || contains(shown, "total <optimized out>")),
                  shown);
  }
}

TEST_CASE("a Fortran program's scalars are shown") {
  DUMPING(scene);
  scene.write("a.f90", R"f(subroutine relax(steps, omega)
  integer :: steps
  real(8) :: omega
  integer, pointer :: nowhere => null()
  nowhere = steps
end
program main
  call relax(12, 1.5d0)
end
)f");
  scene.output("gfortran -g a.f90 -o a");
  scene.dump("../a");
  const std::string shown = scene.output("crashfold symbolize --values core | tr -s ' '");
  CHECK_CONTAINS(shown, "steps = 12");
  CHECK_CONTAINS(shown, "omega = 1.5");
}

TEST_CASE("values from run and from gdb's log leave in a report only on request") {
  const Scene scene;
  scene.write("a.cpp", kProgram);
  scene.output("g++ -g a.cpp -o a; gdb -batch -ex run -ex 'bt full' ./a >log 2>&1");
  for (const std::string source : {"ingest --values log", "run --values -- ./a"}) {
    INFO(source);
    scene.run("rm -f c.db*; crashfold " + source.substr(0, source.find(' ')) + " --db c.db" +
              source.substr(source.find(' ')));
    const std::string report =
        "crashfold export --db c.db $(crashfold list --db c.db --json | jq -r .group)";
    CHECK_FALSE(contains(scene.output(report), "7000"));
    CHECK_CONTAINS(scene.output(report + " --values | tr -s ' '"), "total = 7000");
  }
}

}  // namespace
}  // namespace crashfold::test
