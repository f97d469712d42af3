// The daemon under load, at its limits, and when its parts fail.

#include <sys/resource.h>

#include <atomic>
#include <random>
#include <thread>

#include "proto/record.h"
#include "spool/spool.h"
#include "tests/support/daemon.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

std::string record_with(const Key& key) {
  Record record{.modules = {{.path = "/nowhere/app", .bias = 0x5000}}};
  record.crash.event.key = key;
  record.crash.signal = "SIGSEGV";
  record.crash.frames.resize(1);
  record.crash.frames[0].module = "/nowhere/app";
  record.crash.frames[0].address = 0x6234;
  return encode_record(record);
}

std::int64_t stored(const Sandbox& box) {
  return std::stoll(box.output("crashfold list --db db --json | jq -s 'map(.count) | add // 0'"));
}

std::string symbolizers_of(const Daemon& daemon) {
  return fmt::format("$(cat /proc/{}/task/*/children)", daemon.pid());
}

TEST_CASE("killed 100 times under load, it loses no acknowledged crash and counts none twice") {
  const Sandbox box;
  constexpr int kBatch = 20;
  std::atomic<int> next_batch = 0;
  std::atomic<int> cut_off = 0;
  std::optional<Daemon> daemon(std::in_place, box);
  // Each batch is sent until it is acknowledged, and never after: the total shows a loss either
  // way.
  const auto client = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const int batch = next_batch++;
      std::string text = ucx_traces(1 + batch * kBatch, kBatch);
      if (batch % 2 == 1) {
        text.clear();
        for (int i = 0; i < kBatch; ++i) text += record_with(Key::unique());
      }
      for (bool acknowledged = false; !acknowledged; usleep(1000)) {
        const Descriptor socket = connect_unix(box.path("sock"));
        if (!socket || write(socket.get(), text.data(), text.size()) != std::ssize(text)) continue;
        acknowledged = contains(answers(socket), fmt::format(R"("crashes":{}}})", kBatch));
        cut_off += acknowledged ? 0 : 1;
      }
    }
  };
  {
    const std::array<std::jthread, 3> clients{std::jthread(client), std::jthread(client),
                                              std::jthread(client)};
    std::mt19937 random(3);
    for (int kill = 0; kill < 100; ++kill) {
      usleep(random() % 60'000);
      daemon.reset();
      daemon.emplace(box);
    }
  }
  CHECK(cut_off > 20);
  CHECK(stored(box) == next_batch * kBatch);
  MESSAGE(next_batch.load() * kBatch, " crashes; ", cut_off.load(),
          " batches were cut off and sent again");
}

TEST_CASE("2,000 clients at once are all stored") {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const Sandbox box;
  const Daemon daemon(box);
  std::vector<Descriptor> clients;
  for (int pid = 1; pid <= 2000; ++pid) clients.push_back(daemon.send(ucx_trace(pid)));
  for (const Descriptor& client : clients) shutdown(client.get(), SHUT_WR);
  for (const Descriptor& client : clients) CHECK_CONTAINS(answers(client), "\"crashes\":1}");
  CHECK(stored(box) == 2000);
}

TEST_CASE("a record's spooled copy goes after the commit, and the rest of the spool is drained") {
  const Sandbox box;
  const Spool spool(box.path("spool"));
  const Key sent = Key::unique();
  const Key waiting = Key::unique();
  const Key damaged = Key::unique();
  for (const Key& key : {sent, waiting}) spool.write({key}, record_with(key));
  spool.write({damaged}, record_with(damaged).substr(0, 30));
  const Daemon daemon(box);
  CHECK_CONTAINS(answers(daemon.send(record_with(sent))), "\"crashes\":1}");
  CHECK_FALSE(exists(spool.path({sent})));
  box.output(until("! ls spool | grep '[.]crash$'"));
  CHECK(stored(box) == 2);
  CHECK_CONTAINS(box.read("daemon.log"), damaged.hex() + ".crash is set aside");
}

TEST_CASE("each limit has its refusal, and what came before it counts") {
  const Sandbox box;
  const Daemon daemon(box, "--max-clients 8 --idle-timeout 1");
  CHECK_CONTAINS(answers(daemon.send(record_with(Key::unique()) + "and then no record at all")),
                 "\"error\"");
  const Descriptor endless = daemon.send("crashfold: {");
  const std::string block(1 << 20, ' ');
  for (int i = 0; i < 100 && write(endless.get(), block.data(), block.size()) > 0;) ++i;
  CHECK_CONTAINS(answers(endless), "longer than 64 MB");

  std::vector<Descriptor> idle;
  for (int pid = 1; pid <= 7; ++pid) idle.push_back(daemon.send(ucx_trace(pid)));
  CHECK_CONTAINS(answers(daemon.send("")), "too many clients");
  std::string heard;
  for (std::string more; !(more = read_next(idle[0])).empty();) heard += more;
  CHECK_CONTAINS(heard, "nothing came for 1 seconds");
  CHECK(stored(box) == 8);
}

TEST_CASE("a full disk refuses, keeps the spooled copy, and counts just what it acknowledged") {
  const Sandbox box;
  Daemon daemon(box, "", "ulimit -f 600");
  int acknowledged = 0;
  for (; acknowledged < 1000; ++acknowledged) {
    const std::string text = ucx_trace(acknowledged + 1, fmt::format("f{}", acknowledged));
    if (contains(answers(daemon.send(text)), "\"refused\":1")) break;
  }
  REQUIRE(acknowledged < 1000);
  const Key key = Key::unique();
  Spool(box.path("spool")).write({key}, record_with(key));
  CHECK_CONTAINS(answers(daemon.send(record_with(key))), "\"error\"");
  daemon.stop(SIGKILL);
  CHECK(stored(box) == acknowledged);

  const Daemon with_room(box);
  box.output(until("! ls spool | grep '[.]crash$'"));
  CHECK(stored(box) == acknowledged + 1);
}

TEST_CASE("a symbolizer that hangs delays only that program's crashes, and its death loses none") {
  const Sandbox box;
  const Daemon daemon(box);
  answers(daemon.send(ucx_trace(1)));
  const std::string stuck =
      box.output(fmt::format("kill -STOP {0}; echo {0}", symbolizers_of(daemon)));
  const Descriptor looping = daemon.send(ucx_traces(2, 50));
  shutdown(looping.get(), SHUT_WR);
  box.output("sleep 0.3");
  CHECK_CONTAINS(answers(daemon.send("./b(f+0x10)[0x401190]\n./b(main+0x20)[0x4011d0]\n")),
                 "\"group\"");
  CHECK(stored(box) == 2);
  box.output("kill -KILL " + stuck);
  CHECK_CONTAINS(answers(looping), "\"crashes\":50}");
  CHECK_CONTAINS(box.output("crashfold list --db db"), "52 crashes in 2 groups");
}

TEST_CASE("a damaged binary, a FIFO and a name that spins are all answered") {
  const Sandbox box;
  const Daemon daemon(box);
  box.output("head -c 3000 $BUILD/bin/crashfold > cut.so; mkfifo fifo.so");
  std::string name = "1pIiiE";
  for (const char level : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    name = fmt::format("S_I{}S{}_E", name, level);
  }
  const std::string text = fmt::format(
      "./cut.so(_Z1f1qDp{}+0x10)[0x7f0000001190]\n./fifo.so(+0x11d0)[0x7f00001011d0]\n", name);
  CHECK_CONTAINS(answers(daemon.send(text)), "\"crashes\":1}");
}

TEST_CASE("a crash that kills every symbolizer is stored as printed") {
  const Sandbox box;

  const Daemon daemon(box);
  box.write("job.log", ucx_trace(2));
  box.output("crashfold ingest --socket sock job.log; sleep 0.1");
  // One descriptor is left: enough for a client, but not to start a child.
  box.output(fmt::format("prlimit --pid {} --nofile=$(( $(ls /proc/{}/fd | wc -l) + 1 ))",
                         daemon.pid(), daemon.pid()));
  CHECK_CONTAINS(answers(daemon.send(ucx_trace(1))), "_ZN4mesh6refineEv");
  CHECK(stored(box) == 2);
}

}  // namespace
}  // namespace crashfold::test
