#include <random>

#include "tests/symbolizer/kinds.h"

namespace crashfold::test {
namespace {

struct Crashed : Programs {
  Crashed() { output("gcc -g -O2 -w -ffile-prefix-map=$PWD=/src m.c trap.c -o m; ./m >log"); }
};

std::string without_additions(std::string_view text) {
  std::string rest;
  for (size_t mark = 0; (mark = text.find("  ⇒ ")) != std::string_view::npos;) {
    std::string_view before = text.substr(0, mark);
    if (before.ends_with("\n      ")) before.remove_suffix(before.ends_with("\r\n      ") ? 8 : 7);
    rest += before;
    text.remove_prefix(std::min(text.find_first_of("\r\n", mark), text.size()));
  }
  return rest.append(text);
}

TEST_CASE("annotating adds lines behind any prefix, and changes no byte of the log") {
  const Crashed program;
  const std::string trace = program.read("log");
  std::seed_seq seed{4};
  std::mt19937 random(seed);
  for (const auto& [prefix, newline] :
       {std::pair("", "\n"), {"12: ", "\r\n"}, {"[1,0]<stderr>:", "\n"}}) {
    std::string log;
    for (int copy = 0; copy < 20; ++copy) {
      for (size_t left = random() % 30000; left > 0; --left) log += static_cast<char>(random());
      for (const std::string_view line : split(trace, '\n')) {
        if (!line.empty()) log.append(newline).append(prefix).append(line);
      }
      if (copy < 19) log += newline;
    }
    program.write("noisy", log);
    const std::string out = program.output("crashfold symbolize --annotate noisy | tee out");
    CHECK((without_additions(out) == log));
    CHECK(program.output("grep -ac ']  ⇒ split at /src/m.c:3' out") == "20\n");
    CHECK(program.output("grep -ac '^ *⇒ inlined into refine at /src/m.c:5' out") == "20\n");
  }
}

TEST_CASE("an annotated log still reads as the same crash") {
  const Crashed program;
  const std::string frames = "crashfold symbolize --json | jq -c .frames";
  CHECK(program.output("crashfold symbolize --annotate log | " + frames) ==
        program.output("cat log | " + frames));
}

TEST_CASE("annotating leaves a refuted binary's frames alone, and adds no escapes") {
  const Crashed program;
  program.output("gcc -g -O0 -w m.c trap.c -o m");
  const Outcome refuted = program.run("crashfold symbolize --annotate <log");
  CHECK(!contains(refuted.out, "m.c"));
  CHECK_CONTAINS(refuted.err, "not the build that crashed");
  CHECK_CONTAINS(program.output(R"(
    gcc -g -O2 -w -ffile-prefix-map=$PWD=$'/a\e[2J\nb' m.c trap.c -o m
    ./m | crashfold symbolize --annotate)"),
                 "⇒ sweep at /a b/m.c:7\n");
}

TEST_CASE("text, half a line and a trace all come out while the job still runs and talks") {
  CHECK(Crashed().output(R"sh(
    coproc crashfold symbolize --annotate
    exec 3<&${COPROC[0]} 4>&${COPROC[1]}
    echo starting >&4; read -t 20 -u 3 line; echo $line
    printf '50%%' >&4; read -t 20 -u 3 -N 3 line; echo $line
    echo >&4; cat log >&4
    while echo still here; do sleep 0.05; done >&4 &
    timeout 8 grep -m 1 -o 'main at .*' <&3; kill $!)sh") == "starting\n50%\nmain at /src/m.c:9\n");
}

TEST_CASE("annotating a long stream takes no more memory than a short one") {
  const Crashed program;
  const auto peak = [&](int megabytes) {
    return *parse_number(program.output(fmt::format(R"sh(
      (yes "$(cat log; seq 9000)" || true) | head -c {}M |
        python3 -c 'import os, resource; os.system("crashfold symbolize --annotate >/dev/null")
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, end="")')sh",
                                                    megabytes)));
  };
  CHECK(peak(64) < peak(2) + 16'000);
}

}  // namespace
}  // namespace crashfold::test
