// `run` stands in for its command: nobody should be able to tell.

#include <algorithm>

#include "tests/capture/stage.h"

namespace crashfold::test {

TEST_CASE("input, output, arguments and the user's preloads pass through unchanged") {
  CHECK(Stage().play(R"sh(
    head -c 3000000 /dev/urandom > bytes
    crashfold run -- tee /dev/stderr <bytes >out 2>err
    cmp bytes out; cmp bytes err
    crashfold run -- printf '<%s>' '[a,b]' '' -- --help; echo
    LD_PRELOAD=libm.so.6 crashfold run -- sh -c 'echo ${LD_PRELOAD%%:*}'
    crashfold run -- sh -c 'for i in 1 2 3; do echo -n o; echo -n e >&2; done' 2>&1)sh") ==
        "<[a,b]><><--><--help>\nlibm.so.6\noeoeoe");
}

TEST_CASE("the command inherits the signals and descriptors that it would have") {
  Stage().play(R"sh(
    look='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd'
    bash -c "$look" > bare; crashfold run -- bash -c "$look" | diff bare -
    trap '' PIPE HUP
    bash -c "$look" > bare; crashfold run -- bash -c "$look" | diff bare -)sh");
}

TEST_CASE("run ends as its command does, or as a shell would if that can't start") {
  CHECK(Stage().play(R"(
    touch plain
    status() { python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' crashfold run -- "$@"; }
    status sh -c 'exit 7'; status victim crash; status sh -c 'kill -KILL $$'
    status nonesuch; status ./plain)") == "7\n-11\n-9\n127\n126\n");
}

TEST_CASE("a signal that is sent to run reaches the command, and so does SIGKILL") {
  CHECK(Stage().play(R"(
    crashfold run -- sh -c 'trap "exit 9" TERM; touch ready; while sleep 0.02; do :; done' &
    await '[ -e ready ]'; kill -TERM $!; wait $! || echo $?
    crashfold run -- sh -c 'echo $$ > pid; exec sleep 60' &
    await '[ -s pid ]'; kill -KILL $!
    await '! state $(cat pid) | grep -qv Z')") == "9\n");
}

TEST_CASE("on a terminal the command sees one, gets Ctrl-C once, and can be stopped and resumed") {
  const std::string shown = Stage().play(R"(
    python3 $SOURCE/tests/capture/programs/terminal.py \
      $'crashfold run -- sh -c "test -t 2 && echo a\\$((1+1)) >&2"\n' $'a2\r\n' \
      $'crashfold run -- victim signals\n' listening $'\cC' I $'\cZ' Stopped \
      $'fg\n' $'signals\r\n' $'\cC' I $'\x1c' Q)");
  CHECK(std::ranges::count(shown.substr(shown.find("listening")), 'I') == 2);
}

TEST_CASE("a process that is left behind neither delays run nor loses its output") {
  CHECK(Stage().play(R"(
    mkfifo go
    crashfold run -- sh -c '(read line <go; echo late >&2) &' 2>err
    echo > go; await '[ -s err ]'; cat err)") == "late\n");
}

TEST_CASE("a command whose reader has gone gets its SIGPIPE") {
  CHECK(Stage().play("crashfold run -- yes 2>&1 | head -1 || echo ${PIPESTATUS[0]}") == "y\n141\n");
}

TEST_CASE("crashfold itself works as usual inside run") {
  CHECK(Stage().play(R"(
    crashfold run -- victim crash || true
    crashfold run -- crashfold list --json | jq -r .signature)") == "scribble\n");
}

}  // namespace crashfold::test
