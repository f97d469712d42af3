// One daemon and several users. Becoming another user takes root, so these are skipped without.

#include "tests/support/daemon.h"

namespace crashfold::test {
namespace {

/// `$stranger`, `$other` and `$member` run a command as three users. `./app` prints its own trace.
constexpr std::string_view kSetUp = R"(
  chmod 755 . && cp $BUILD/bin/crashfold . && export PATH=$PWD:$PATH XDG_CONFIG_HOME=/nowhere
  stranger="setpriv --reuid 61001 --regid 61001 --clear-groups"
  other="setpriv --reuid 61002 --regid 61002 --clear-groups"
  member="setpriv --reuid 61003 --regid 61003 --groups 61999"
  send() { $1 socat -t 30 - UNIX-CONNECT:sock; }
)";

constexpr std::string_view kProgram = R"(#include <execinfo.h>
static void SECRET(void) {
  void* frames[2];
  backtrace_symbols_fd(frames, backtrace(frames, 2), 1);  /* the marked line */
}
int main(void) { SECRET(); }
)";

std::string as_users(const Sandbox& box, std::string_view script) {
  return box.output(std::string(kSetUp).append(script));
}

TEST_CASE("anyone may submit and see their own crashes, and only the group sees all") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const Sandbox box;
  const Daemon daemon(box, "--group 61999");
  box.write("log", "./b(f+0x10)[0x401190]\n./b(main+0x20)[0x4011d0]\n");
  CHECK_CONTAINS(as_users(box, "$stranger crashfold ingest --socket sock log"),
                 "1 crash in 1 group");
  const std::string id =
      as_users(box, "$stranger crashfold list --socket sock --json | jq -j .group");
  CHECK_CONTAINS(as_users(box, "$stranger crashfold show --socket sock " + id), "user 61001");
  CHECK_CONTAINS(as_users(box, "$other crashfold list --socket sock --user 61001"),
                 "No stored crash");
  CHECK_CONTAINS(as_users(box, "! $other crashfold show --socket sock 2>&1 " + id), "no crashes");
  CHECK_CONTAINS(as_users(box, "! $stranger crashfold ignore --socket sock 2>&1 " + id),
                 "only members");
  CHECK_CONTAINS(as_users(box, "$member crashfold list --socket sock"), "1 crash in 1 group");
}

TEST_CASE("a binary that the sender couldn't read adds nothing") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const Sandbox box;
  const Daemon daemon(box, "--group 61999");
  box.write("dir/app.c", kProgram);
  as_users(box,
           "gcc -g -DSECRET=secret_name dir/app.c -o dir/app; $PWD/dir/app > log; ln -s dir link");
  CHECK_CONTAINS(as_users(box, "send \"$stranger\" < log"), "secret_name");
  for (const char* hide :
       {"chmod 700 dir", "chmod 755 dir; chmod 711 dir/app", "sed -i s,/dir/,/link/, log"}) {
    CHECK_CONTAINS(as_users(box, fmt::format("{}; send \"$stranger\" < log", hide)),
                   "\"name\":\"app+0x");
  }
  CHECK_CONTAINS(as_users(box, "chown 61001 dir/app; send \"$stranger\" < log"), "secret_name");
  CHECK_CONTAINS(as_users(box, "send \"$other\" < log"), "\"name\":\"app+0x");
}

TEST_CASE("passed descriptors serve deleted binaries, each for its own user only") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const Sandbox box;
  const Daemon daemon(box, "--group 61999");
  box.write(
      "app.c",
      "#include <unistd.h>\nstatic void NAME(char* self) { unlink(self); *(volatile int*)0 = 1; }\n"
      "int main(int argc, char** argv) { NAME(argv[0]); }\n");
  CHECK(as_users(box, R"(
    cp $BUILD/lib/libcrashfold.so . && mkdir -m 777 bin
    crash() {
      gcc -g -DNAME=$2 app.c -o bin/app -Wl,--build-id=0x0123456789abcdef
      ! $1 env CRASHFOLD_SOCKET=sock CRASHFOLD_SPOOL=bin LD_PRELOAD=./libcrashfold.so bin/app
    }
    crash "$stranger" forged; crash "$other" honest
  )" + until("[ $(crashfold list --db db --json | wc -l) = 2 ]") +
                          "crashfold list --db db --json | jq -r .signature | sort") ==
        "forged\nhonest\n");
}

TEST_CASE("a shared spool carries several users' ranks, whatever their umask") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const Sandbox box;
  box.write("app.c", "int main(void) { *(volatile int*)0 = 1; }\n");
  CHECK(as_users(box, R"(
    gcc -g app.c -o app; mkdir bin lib; mv crashfold bin; cp $BUILD/lib/libcrashfold.so* lib
    export PATH=$PWD/bin:$PATH
    install -d -m 3777 -o 61002 -g 61002 spool; install -d -o 61002 store; umask 077
    for rank in 0 1; do
      ! $stranger env PMI_RANK=$rank crashfold run --spool spool -- ./app
      ! $member env PMI_RANK=$rank CRASHFOLD_SPOOL=spool LD_PRELOAD=lib/libcrashfold.so ./app
    done
    closed=$(ls spool/*.crash | head -1); chmod 600 $closed
    $other crashfold serve --socket store/sock --db store/db --spool spool 2>log & daemon=$!
    count() { crashfold list --socket store/sock --json | jq .count; }
  )" + until("[ \"$(count)\" = 3 ]") +
                          "chmod 640 $closed\n" + until("[ $(count) = 4 ]") +
                          "kill $daemon; wait; grep -c 'may not read' log; ls spool") == "1\n");
}

TEST_CASE("the daemon shows source only from its roots, to those who could read it") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const Sandbox box;
  const Daemon daemon(box, "--group 61999 --source-root src");
  box.write("src/open.c", "open line\n");
  box.write("src/closed.c", "closed line\n");
  box.write("outside.c", "outside line\n");
  CHECK(as_users(box, R"(
    chmod 600 src/closed.c; ln -s ../outside.c src/link.c
    for file in open.c closed.c link.c ../outside.c $PWD/outside.c; do
      n=$((n + 1))
      group=$(printf '==== backtrace ====\n 0 0x0000000000001000 f%s()  %s:1\n' $n $file |
              send "" | jq -r '.group // empty')
      echo "crashfold: {\"request\":\"show\",\"group\":\"$group\"}" | send "$member" | jq -c .source.lines
    done)") == "[\"open line\"]\nnull\nnull\nnull\nnull\n");
}

}  // namespace
}  // namespace crashfold::test
