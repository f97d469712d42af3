#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// It names no host and pid, so its key depends on every byte before it.
std::string anonymous_trace(const std::string& function) {
  const std::string trace = ucx_trace(100, function);
  return trace.substr(trace.find('\n') + 1);
}

struct Logs : Sandbox {
  Logs() {
    write("a.log", "größe 𝄞\n" + anonymous_trace("refine") + output("seq 100000") +
                       anonymous_trace("flush"));
    write("b.log", ucx_trace(200, "step"));
  }
};

TEST_CASE("a packed or re-encoded log holds the very events of the plain one") {
  const Logs box;
  CHECK_CONTAINS(box.output("crashfold ingest a.log"), "2 crashes in 2 groups (2 new)");
  for (const std::string packer :
       {"gzip", "zstd", "pzstd -q", "zstd --long=31", "lz4", "xz -0", "bzip2", "zip -q",
        "gzip | xz -0 | zstd", "split -b 99999 --filter gzip", "split -b 99999 --filter 'xz -0'",
        "tar cz a.log", "iconv -f UTF-8 -t UTF-16", "iconv -f UTF-8 -t UTF-16LE",
        "iconv -f UTF-8 -t UTF-16BE", "iconv -f UTF-8 -t UTF-32",
        "iconv -f UTF-8 -t UTF-32BE | gzip", R"(printf '\xef\xbb\xbf'; cat)"}) {
    CAPTURE(packer);
    const Outcome read = box.run("(" + packer + R"() <a.log | cat >packed
        { head -c 1 packed; sleep 0.02; tail -c +2 packed; } | crashfold ingest packed -)");
    CHECK(read.status == 0);
    CHECK_CONTAINS(read.out, "4 crashes in 2 groups (none new): stored before");
  }
}

TEST_CASE("a member of nested archives has its own path and time") {
  const Logs box;
  CHECK(box.output(R"(export TZ=UTC LC_ALL=C.UTF-8; mkdir node in
      touch -d 2021-02-03T04:05:06 b.log; mv b.log node/ü.log; gzip node/ü.log; echo hi >node/notes
      zip -qr inner.zip node; tar caf in/all.tar.zst ./inner.zip
      crashfold symbolize --json in | jq -r '.source, .time')") ==
        "in/all.tar.zst/inner.zip/node/ü.log.gz\n2021-02-03T04:05:06Z\n");
}

TEST_CASE("a cut archive gives what it has and one error, and other inputs still count") {
  const Logs box;
  for (const std::string packer : {"gzip <a.log", "xz -0 <a.log", "zstd <a.log", "tar c a.log",
                                   "bzip2 -1 <a.log", "tar cz a.log", "zip -q - a.log"}) {
    CAPTURE(packer);
    const Outcome read =
        box.run(packer + R"( | cat >all; head -c $(($(wc -c <all) * 3 / 4)) all >cut
        crashfold ingest cut b.log 2>err; echo "status $?"; grep -c 'crashfold: cut.*cut short' err)");
    CHECK_CONTAINS(read.out, "2 crashes in 2 groups");
    CHECK_CONTAINS(read.out, "status 2\n1\n");
  }
}

TEST_CASE("a wrong checksum is an error, and an encrypted member doesn't hide the next") {
  const Logs box;
  const Outcome summed = box.run(R"(tar c b.log | gzip | head -c -8 >bad.tgz
      printf 12345678 >>bad.tgz; crashfold ingest bad.tgz)");
  CHECK(summed.status == 2);
  CHECK_CONTAINS(summed.err, "bad.tgz: the gzip data is damaged");
  const Outcome locked =
      box.run("zip -qP word z.zip a.log; zip -q z.zip b.log; crashfold ingest z.zip");
  CHECK_CONTAINS(locked.err, "z.zip/a.log: ");
  CHECK_CONTAINS(locked.out, "1 crash in 1 group");
}

TEST_CASE("packing past the limits of depth and expansion is refused") {
  const Logs box;
  CHECK_CONTAINS(
      box.output("for i in {1..8}; do gzip <b.log >t; mv t b.log; done; crashfold ingest b.log"),
      "1 crash");
  CHECK_CONTAINS(box.run("gzip <b.log | crashfold ingest").err, "packed more than 8 times over");
  const Outcome bomb = box.run(R"(head -c 100M /dev/zero | zstd >part
      for i in {1..1000}; do echo part; done | xargs cat | gzip >bomb; crashfold ingest bomb a.log)");
  CHECK(bomb.status == 2);
  CHECK_CONTAINS(bomb.err, "bomb: unpacks to over 1 GB");
  CHECK_CONTAINS(bomb.out, "2 crashes");
}

TEST_CASE("a database among the logs is not read as one") {
  const Logs box;
  const Outcome again = box.run(
      "crashfold ingest --db c.db b.log; mkdir d; mv c.db b.log d; crashfold ingest --db d/c.db d");
  CHECK_CONTAINS(again.out, "1 crash in 1 group (none new)");
  CHECK_FALSE(contains(again.err, "c.db"));
}

TEST_CASE("a signal with no trace is counted") {
  const Sandbox box;
  const std::string trace = ucx_trace(300);
  box.write("job.log", ucx_trace(100) + trace.substr(0, trace.find('\n') + 1));
  CHECK_CONTAINS(box.output("crashfold ingest job.log"), "2 crashes");
}

}  // namespace
}  // namespace crashfold::test
