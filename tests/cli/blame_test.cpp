// A small labelled set: real programs with planted bugs, each run in several ways.

#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

constexpr std::string_view kOrchard = R"sh(
  mkdir -p one/orchard/{pears,plums} && cd one/orchard
  touch __init__.py
  cat > tools.py <<'END'
import json
def insist(ok, words):
    if not ok:
        raise ValueError(words)
def twice(action, *args):
    try:
        return action(*args)
    except OSError as error:
        raise RuntimeError("gave up") from error
def read_json(text):
    return json.loads(text)
END
  echo 'def load(row): return row["weight"]' | tee pears/store.py > plums/store.py
  cat > cli.py <<'END'
import ctypes, faulthandler, shutil, sys
from fractions import Fraction
from .tools import insist, read_json, twice
from .pears import store as pears
from .plums import store as plums
def prune():
    insist(False, "nothing to prune")
def graft():
    insist(False, "no stock to graft on")
def ship():
    twice(shutil.copy, "/no/crate", "/no/lorry")
def price():
    return read_json("{")
def share(first=sys.argv[-1] == "share"):
    if first:
        return Fraction(1, 0)
    return Fraction(2, 0)
def reshare(): share()
def pear(): pears.load({})
def plum(): plums.load({})
def peek():
    faulthandler.enable()
    ctypes.string_at(8)
def main():
    globals()[sys.argv[-1]]()
END
  cd ../..
  site=venv/lib/python3/site-packages
  mkdir -p $site venv/bin two && cp -r one/orchard $site && cp -r one/orchard two
  sed -i '1s/^/\n\n/' two/orchard/*.py
  echo 'from orchard.cli import main; main()' | tee venv/bin/orchard one/start.py > two/start.py
  for bug in prune graft ship price share reshare pear plum peek; do
    python3 one/start.py $bug 2> $bug.1.log || :
    python3 two/start.py $bug 2> $bug.2.log || :
    PYTHONPATH=$site python3 venv/bin/orchard $bug 2> $bug.3.log || :
  done 2> /dev/null
)sh";

constexpr std::string_view kKiln = R"sh(
  cat > kiln.c <<'END'
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#define KEEP __attribute__((noinline))
KEEP void sketch(void) { void* at[20]; backtrace_symbols_fd(at, backtrace(at, 20), 2); }
KEEP void sulk(const char* why) { fprintf(stderr, "%s\n", why); sketch(); abort(); }
KEEP int glaze(int n) { if (n > 0) sulk("kiln.c:7: too hot"); return n; }
KEEP int fire(int n) { if (n > 0) sulk("kiln.c:8: too cold"); return n; }
int main(int n, char** v) { return 1 + (n > 1 ? glaze(n) : fire(n)); }
END
  for level in 0 2; do
    gcc -g -O$level -rdynamic kiln.c -o kiln$level
    ./kiln$level 2> fire.$level.log || :
    ./kiln$level x 2> glaze.$level.log || :
  done 2> /dev/null
)sh";

/// A line for each group: the logs' first names, and its culprit.
constexpr std::string_view kGroups = R"sh(
  crashfold symbolize --json *.log |
    jq -rs 'group_by(.group)[] | "\(map(.source | split(".")[0]) | unique | join("+")) \(.[0].culprit.name) \(length)"' | sort
)sh";

constexpr std::string_view kFaulting = R"sh(
  build() { gcc -g -O2 "${@:2}" -x c - -o $1; }
  crash() { UCX_HANDLE_ERRORS=bt LD_PRELOAD=libucs.so.0 "$@" 2>&1 || :; }
  keep='__attribute__((noinline))'
)sh";

std::string after(const Sandbox& box, std::string_view setup, std::string_view script) {
  return box.output(std::string(setup).append(script));
}

}  // namespace

TEST_CASE("a Python application's bugs are its own, from a checkout or installed") {
  const Sandbox box;
  CHECK(after(box, kOrchard, kGroups) ==
        "graft graft 3\npear load 3\npeek peek 3\nplum load 3\nprice price 3\nprune prune 3\n"
        "reshare share 3\nshare share 3\nship ship 3\n");
  CHECK(box.output(
            "crashfold symbolize --json --in-app fractions share.1.log | jq -r .culprit.name") ==
        "__new__\n");
  const std::string shown = box.output("crashfold symbolize ship.1.log");
  CHECK(shown.find(" ship ") < shown.find("which failed in"));
}

TEST_CASE("a printer and a fail helper that no list names are told by their code") {
  const Sandbox box;
  CHECK(after(box, kKiln, kGroups) == "fire fire 2\nglaze glaze 2\n");
}

TEST_CASE("a function that aborts for several callers is theirs, in that project alone") {
  const Sandbox box;
  CHECK(box.output(R"(
    trace() { printf 'Program received signal SIGABRT, Aborted.\n#0  0x00007f01 in abort ()\n#1  0x0000%s in mope ()\n#2  0x00004022 in %s ()\n#3  0x00004033 in main ()\n' 4011 $1 > $1.log; }
    trace other; crashfold ingest --project b other.log > /dev/null
    for caller in spin weave dye; do trace $caller; crashfold ingest --project a $caller.log > /dev/null; done
    for project in a b; do crashfold list --project $project --json | jq -r .signature | sort; done)") ==
        "dye [abort]\nspin [abort]\nweave [abort]\nmope [abort]\n");
}

TEST_CASE("two programs' plain functions stay apart, and a list shows its project's sample") {
  const Sandbox box;
  CHECK(after(box, kFaulting, R"sh(
    for name in loom mill; do
      for function in update thread_needle; do
        echo "$keep int $function(volatile int* p) { return *p; } int main() { return 1 + $function(0); }" > $name.c
        gcc -g $name.c -o $name; crash $PWD/$name | crashfold ingest --project $name > /dev/null
      done
    done
    crashfold list --project mill --json | jq -r '"\(.signature) \(.culprit.file | split("/")[-1])"' | sort
    crashfold list --project loom --json | jq -r '.culprit.file | split("/")[-1]')sh") ==
        "thread_needle mill.c\nupdate in mill mill.c\nloom.c\nloom.c\n");
}

TEST_CASE("a rebuild that moves the functions gives no line, and the build beside the log does") {
  const Sandbox box;
  CHECK(after(box, kFaulting, R"sh(
    first="int* volatile p; $keep int first(int n) { *p = n; return n; }"
    second="int* volatile p; $keep int second(int n) { *p = n; return -n; }"
    main='int main(int n) { return first(n) > 0; }'
    mkdir job; (cd job; echo "$first $second $main" | build app -fno-toplevel-reorder; crash ./app > log)
    blamed() { crashfold symbolize --json job/log 2> warnings | jq -r '.culprit | "\(.line) \(.name)"'; }
    blamed
    touch -d '1 hour ago' job/log; blamed; grep -c 'newer than the crash' warnings
    echo "$second $first $main" | build job/app -fno-toplevel-reorder; blamed | cut -c1-8)sh") ==
        "1 first\n1 first\n1\nnull app\n");
}

TEST_CASE("functions that the linker folded are all named, and none gets a line") {
  const Sandbox box;
  CHECK(after(box, kFaulting, R"sh(
    echo "$keep int left(int* p) { return *p; } $keep int right(int* p) { return *p; }
          int* volatile p; int main(int n) { return 1 + (n > 1 ? left(p) : right(p)); }" |
      build app -fno-ipa-icf -ffunction-sections -fuse-ld=lld -Wl,--icf=all
    crash $PWD/app | crashfold symbolize --json | jq -r '.culprit | "\(.line) \(.name)"')sh") ==
        "null left|right\n");
}

TEST_CASE("clang's addresses as an index and an offset give their lines") {
  const Sandbox box;
  CHECK(box.output(R"(
    printf 'int one(void) { return 1; }\nint two(void) { return 2; }\nint main(void) { return two(); }\n' > a.c
    clang -gdwarf-5 -mllvm -minimize-addr-in-v5=Form a.c -o app
    crashfold addr2line -fs -e app $(nm app | sed -n 's/ T two//p'))") == "two\na.c:2\n");
}

}  // namespace crashfold::test
