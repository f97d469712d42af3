#include <fcntl.h>
#include <sys/stat.h>

#include "proto/json.h"
#include "symbolizer/adding.h"
#include "symbolizer/stored.h"
#include "tests/symbolizer/victim.h"

namespace crashfold::test {
namespace {

constexpr std::string_view kSplit = R"sh(
  id=$(readelf -n victim | awk '/Build ID/ { print $3 }')
  mkdir -p debug/.build-id/${id:0:2}
  objcopy --only-keep-debug victim debug/.build-id/${id:0:2}/${id:2}.debug
  strip victim
)sh";

SymbolPaths stored(const Sandbox& box) {
  return {.store = box.path(".local/share/crashfold/symbols")};
}

/// The line that faulted, or 0.
std::uint32_t fault_line(const Crash& crash) {
  const Frame& frame = crash.frames.at(2);
  return frame.inlined.empty() ? 0 : frame.inlined.front().line;
}

std::string warnings_of(const Crash& crash) {
  return crash.warnings.empty() ? "" : crash.warnings.front();
}

TEST_CASE("a stored build serves a trace after its binary is rebuilt, and after it is deleted") {
  const Victim victim;
  const Crash crash = victim.crash();
  const std::string expected = to_json(symbolized(crash));
  CHECK_CONTAINS(victim.output("crashfold symbols add victim"), "Added 1 build");
  CHECK(to_json(symbolized(crash, stored(victim))) == expected);
  victim.build("g++ -g -DEDITED");
  CHECK(fault_line(symbolized(crash)) == 0);
  CHECK(to_json(symbolized(crash, stored(victim))) == expected);
  victim.output("crashfold symbols add victim; rm victim");
  CHECK(to_json(symbolized(crash, stored(victim))) == expected);
}

TEST_CASE("a stored build that doesn't fit adds nothing") {
  const Victim victim;
  victim.output("crashfold symbols add victim");
  victim.build("g++ -g -DEDITED");
  const Crash crash = victim.crash();
  victim.output("rm victim");
  const Crash result = symbolized(crash, stored(victim));
  CHECK(fault_line(result) == 0);
  CHECK_CONTAINS(warnings_of(result), "not the build that crashed");
}

TEST_CASE("of two stored builds that fit, only a build id picks one") {
  const Victim victim("g++ -g -Wl,--build-id=0x11111111");
  Crash crash = victim.crash();
  victim.output("crashfold symbols add victim");
  victim.build("g++ -g -Wl,--build-id=0x22222222");
  victim.output("crashfold symbols add victim; rm victim");
  const Crash result = symbolized(crash, stored(victim));
  CHECK(fault_line(result) == 0);
  CHECK_CONTAINS(warnings_of(result), "2 stored builds fit");

  Crash with_id = crash;
  with_id.frames.at(2).build_id = "22222222";
  CHECK(fault_line(symbolized(with_id, stored(victim))) == Victim::line_of("@fault"));
  CHECK(victim.output("crashfold symbols remove 1111") == "Removed 1111: 1 build\n");
  CHECK(fault_line(symbolized(crash, stored(victim))) == Victim::line_of("@fault"));
}

TEST_CASE("a debug file and a stripped binary make one whole entry, in either order") {
  for (const std::string order : {"debug victim", "victim debug"}) {
    const Victim victim;
    victim.output(kSplit);
    const Crash crash = victim.crash();
    CHECK(victim.output(fmt::format("for file in {0} {0}; do crashfold symbols add --json $file; "
                                    "done | jq -r .change | xargs; rm -r debug victim",
                                    order)) == "added upgraded unchanged unchanged\n");
    CHECK(fault_line(symbolized(crash, stored(victim))) == Victim::line_of("@fault"));
  }
}

TEST_CASE("a running symbolizer gets a stripped binary's lines once its debug file is added") {
  const Victim victim;
  victim.output(kSplit);
  Crash crash = victim.crash();
  Symbolizer symbolizer(stored(victim));
  const std::uint64_t before = symbolizer.fingerprint(crash);
  victim.output("crashfold symbols add debug; rm -r debug");
  CHECK(symbolizer.fingerprint(crash) != before);
  symbolizer.symbolize({&crash, 1});
  CHECK(fault_line(crash) == Victim::line_of("@fault"));
}

TEST_CASE("a binary with no build id is stored by its contents") {
  const Victim victim("g++ -g -Wl,--build-id=none");
  const Crash crash = victim.crash();
  victim.output("objcopy --only-keep-debug victim apart; crashfold symbols add victim; rm victim");
  CHECK(fault_line(symbolized(crash, stored(victim))) == Victim::line_of("@fault"));
  CHECK_CONTAINS(victim.run("crashfold symbols add apart").err, "no build id");
}

TEST_CASE("a damaged index gives a warning and the binary's own lines, until it is added again") {
  // The C++ library makes it an index of many chunks, so that damage can lie past the header's.
  const Victim victim("g++ -g -static-libstdc++ -Wl,-u,_ZNSt8ios_base4InitC1Ev");
  const Crash crash = victim.crash();
  victim.output("crashfold symbols add victim");
  for (const std::string damage : {"truncate -s 100 $index",
                                   "dd if=/dev/zero of=$index bs=4096 seek=1 conv=notrunc "
                                   "count=$(($(stat -c %s $index) / 4096 - 1))"}) {
    victim.output("index=$(crashfold symbols list --json | jq -r .path); " + damage);
    const Crash result = symbolized(crash, stored(victim));
    CHECK(fault_line(result) == Victim::line_of("@fault"));
    CHECK_CONTAINS(warnings_of(result), "a damaged index");
    CHECK_CONTAINS(victim.output("crashfold symbols list --verify; mv victim away"), "damaged");
    const Crash alone = symbolized(crash, stored(victim));
    CHECK(fault_line(alone) == 0);
    CHECK_CONTAINS(warnings_of(alone), "a damaged index");
    victim.output("mv away victim; crashfold symbols add victim");
    CHECK(symbolized(crash, stored(victim)).warnings.empty());
  }
}

TEST_CASE("a folder's other files are skipped quietly, and one bad input doesn't stop the rest") {
  const Victim victim;
  const Outcome outcome = victim.run(R"(
    mkdir -p tree/deep empty; cp victim tree/deep; ln -s deep/victim tree/alias; ln -s . tree/loop
    echo text > tree/notes; : > tree/nothing; mkfifo tree/pipe; gcc -c -xc /dev/null -o tree/a.o
    crashfold symbols add tree/notes absent empty tree)");
  CHECK(outcome.status == 2);
  CHECK(outcome.err ==
        "crashfold: tree/notes: not an ELF file\n"
        "crashfold: absent: No such file or directory\n"
        "crashfold: empty: no binaries or debug files in it\n");
  CHECK_CONTAINS(outcome.out, "alias victim");
}

TEST_CASE("processes that add one build at once leave one sound entry") {
  const Victim victim;
  victim.output(kSplit);
  CHECK(victim.output(R"(
    for file in victim debug victim debug victim debug; do crashfold symbols add $file & done >/dev/null
    wait; crashfold symbols list --verify --json | jq -c '[.detail, .has_checks, .damage]')") ==
        "[\"lines\",true,null]\n");
}

TEST_CASE("what is added with --system is readable by all, and serves without the flag") {
  const Victim victim;
  CHECK(victim.output(R"(
    export CRASHFOLD_SYSTEM_SYMBOL_DIR=shared; umask 077
    crashfold symbols add --system victim > /dev/null
    find shared ! -perm -o=r ! -name .lock
    address=$(nm victim | awk '$3 == "main" { print $1 }'); strip victim
    crashfold addr2line -se victim $address | cut -d: -f1)") == "victim.cpp\n");
}

TEST_CASE("the cache evicts from the user who has most, least recently used first") {
  const Victim victim;
  SymbolPaths paths{.cache = victim.path("cache")};
  const auto image = open_image({}, victim.path("victim")).image;
  const auto put = [&](const char* user, const char* id, time_t used) {
    const SymbolStore store(Path(paths.cache) / user);
    store.put(id, dynamic_cast<const SurveyedImage&>(*image), nullptr);
    const timespec times[2]{{.tv_sec = used}, {.tv_sec = used}};
    utimensat(AT_FDCWD, store.path_of(id).c_str(), times, 0);
    return store.describe(id).bytes;
  };
  paths.cache_bytes = put("1", "aa", 100) + put("2", "bb", 400) + put("2", "cc", 200);
  put("2", "dd", 300);
  trim_cache(paths);
  CHECK(victim.output("cd cache; echo */*.index") == "1/aa.index 2/bb.index 2/dd.index\n");
}

}  // namespace
}  // namespace crashfold::test
