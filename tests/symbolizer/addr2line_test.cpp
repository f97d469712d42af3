#include "tests/symbolizer/victim.h"

namespace crashfold::test {
namespace {

TEST_CASE("files and lines are llvm-symbolizer's at every address") {
  for (const std::string compiler : {"g++ -g", "g++ -gdwarf-4 -flto", "clang++ -g"}) {
    CAPTURE(compiler);
    const Victim victim(compiler);
    victim.output(R"(
      read -r size start < <(size -A victim | awk '$1 == ".text" { print $2, $3 }')
      printf '0x%x\n' $(seq $start $((start + size - 1))) > addresses
      places() { sed -E 's/^0x0*/0x/; s/ \(discriminator.*//; /:[0?]$/d'; }
      crashfold addr2line -ai -e victim < addresses | places > ours
      llvm-symbolizer --output-style=GNU -a -i --functions=none --obj=victim < addresses |
        places > theirs)");
    CHECK_CONTAINS(victim.read("ours"), fmt::format("victim.cpp:{}\n", Victim::line_of("@fault")));
    CHECK(victim.read("ours") == victim.read("theirs"));
  }
}

TEST_CASE("addr2line has GNU's layouts") {
  const Victim victim;
  for (const std::string flags : {"", "-f", "-afiC", "-afiCps", "-pi", "--functions --basenames"}) {
    const auto answer = [&](std::string_view program) {
      return victim.output(
          fmt::format("{} {} -e victim $(nm victim | awk '$3 == \"_ZN4mesh6refineEPi\" {{ print $1 "
                      "}}') 0xffffff",
                      program, flags));
    };
    CHECK(answer("crashfold addr2line") == answer("addr2line"));
  }
}

TEST_CASE("addr2line answers each line before its input ends") {
  CHECK(Victim().output(R"(
    coproc crashfold addr2line -f -e victim
    nm victim | awk '$3 == "main" { print $1 }' > address
    cat address >&"${COPROC[1]}"
    read -r -t 60 name <&"${COPROC[0]}"
    echo "$name")") == "main\n");
}

TEST_CASE("addr2line names what is wrong with its arguments") {
  const Sandbox box;
  CHECK_CONTAINS(box.run("crashfold addr2line -e absent 1").err, "absent: No such file");
  CHECK_CONTAINS(box.run("crashfold addr2line -e /bin/sh xyz").err, "\"xyz\" is not an address");
}

}  // namespace
}  // namespace crashfold::test
