#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// Runs `script` with the traces t1 to t9 at hand, and ways to start, await and stop an ingest.
std::string follow(const std::string& script) {
  const Sandbox box;
  for (int i = 1; i <= 9; ++i) {
    const std::string trace = ucx_trace(100 + i);
    box.write(fmt::format("t{}", i), trace.substr(trace.find('\n') + 1));
  }
  return box.output(R"sh(set -e
      total() { crashfold list --json | jq -s 'map(.count) | add // 0'; }
      stored() { for _ in {1..200}; do (($(total) >= $1)) && break; sleep 0.1; done; echo -n "$(total) "; }
      start() { : >out; crashfold ingest --follow "$@" >out 2>err & pid=$!; }
      stop() { kill -"$1" $pid; wait $pid; echo -n "stopped at $(total) "; }
      trap 'kill $pid 2>/dev/null || true' EXIT
      )sh" + script);
}

TEST_CASE("a followed log counts once through growth, both kinds of rotation and a restart") {
  CHECK(follow(R"(cp t1 app.log; start app.log; stored 1
      mv app.log app.log.2; cat t2 >>app.log.2; cp t3 app.log; stored 3
      kill -STOP $pid; cat t4 >>app.log; cp app.log app.log.1; cat t5 t6 t7 >app.log; kill -CONT $pid
      stored 7; stop TERM
      cat t8 >>app.log; start app.log; stored 8; stop INT
      gzip app.log.2; crashfold ingest app.log* | head -1)") ==
        "1 3 7 stopped at 7 8 stopped at 8 "
        "8 crashes in 1 group (none new): stored before, so nothing changed\n");
}

TEST_CASE("files that appear later are followed, in folders too, and archives are read") {
  CHECK(follow(R"(mkdir logs; cp t1 logs/a; start logs late.log; stored 1
      mkdir logs/sub; iconv -t UTF-16 t2 >logs/sub/b; gzip <t3 >logs/c.gz; cp t4 late.log; cp t1 logs/a.1
      stored 4; stop INT; grep -c 'late.log: not there yet' err; grep -c '+1  new  .*mesh::refine' out)") ==
        "1 4 stopped at 4 1\n1\n");
}

TEST_CASE("a trace that is slow to be written is stored once, whole, even across a stop") {
  CHECK(follow(R"({ cat t1; head -4 t2; } >log; start log; stored 1; sleep 1.5; stored 1
      { tail -n +5 t2; head -4 t3; } >>log; stored 2; stop TERM; grep -c 'left for the next' err
      tail -n +5 t3 >>log; crashfold ingest log >out; total)") == "1 1 2 stopped at 2 1\n3\n");
}

TEST_CASE("a pipe's crashes are reported as they come, and Ctrl-C loses none") {
  CHECK(follow(R"(mkfifo pipe; exec 3<>pipe; crashfold ingest <pipe >out 2>err & pid=$!
      cat t1 >&3; stored 1; head -4 t2 >&3; sleep 1.5; grep -c '+1  new' out
      { tail -n +5 t2; cat t3; } >&3; stop INT
      cat t1 t2 t3 | crashfold ingest >out; total)") == "1 1\nstopped at 3 3\n");
}

}  // namespace
}  // namespace crashfold::test
