#include "spool/spool.h"

#include <unistd.h>

#include "proto/error.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

TEST_CASE("a spool gives back its entries, oldest first, until their owner's are removed") {
  const Sandbox box;
  const Spool spool(box.path("new/spool"));
  CHECK(spool.list().empty());
  const SpoolEntry first{Key::unique(), SpoolEntry::Kind::request};
  const SpoolEntry second{Key::unique()};
  spool.write(second, "two");
  spool.write(first, "one");
  box.write("new/spool/notes.txt", "");
  CHECK(spool.list() == std::vector{first, second});
  CHECK(spool.read(first)->bytes == "one");
  CHECK(spool.read(first)->owner == geteuid());
  CHECK_FALSE(spool.remove(first, geteuid() + 1));
  CHECK(spool.remove(first, geteuid()));
  CHECK_FALSE(spool.read(first));
}

TEST_CASE("only a small regular file with one name is read") {
  for (const std::string make : {"ln -s file", "ln file", "mkfifo", "mkdir", "truncate -s 1M"}) {
    const Sandbox box;
    const SpoolEntry entry{Key::unique()};
    box.output("echo text >file; " + make + ' ' + entry.name());
    CHECK_THROWS_AS((void)Spool(box.path()).read(entry), Error);
  }
}

TEST_CASE("sweeping removes abandoned drafts, but none that is being written") {
  const Sandbox box;
  const std::string old = '.' + Key::of("old").hex() + ".tmp";
  const std::string fresh = '.' + Key::of("fresh").hex() + ".tmp";
  box.output("mkdir spool; cd spool; touch -d yesterday " + old + "; touch .full " + fresh);
  CHECK(Spool(box.path("spool")).sweep());
  CHECK(box.output("ls -A spool") == fresh + '\n');
}

}  // namespace
}  // namespace crashfold::test
