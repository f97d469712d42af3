#include "report/scrubber.h"

#include "proto/json.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

using namespace report;

std::string scrubbed(const std::string& message, const Private& known = {}) {
  GroupDetail group;
  group.sample.message = message;
  scrub(group, known);
  return group.sample.message;
}

TEST_CASE("secrets, addresses and homes in a message are hidden") {
  const std::string hex = "0123456789abcdef0123";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"login failed: password=hunter2 retry=3", "login failed: password=<secret> retry=3"},
      {R"({"db_password": "two words", "n": 1})", R"({"db_password": "<secret>", "n": 1})"},
      {R"({\"api_key\": \"abc\"})", R"({\"api_key\": \"<secret>\"})"},
      {"app --password hunter2 -v", "app --password <secret> -v"},
      {"AWS_SECRET_ACCESS_KEY=a/b+c0123456", "AWS_SECRET_ACCESS_KEY=<secret>"},
      {"Authorization: Bearer " + hex, "Authorization: Bearer <secret>"},
      {"GET /x?access_token=" + hex + "&page=2", "GET /x?access_token=<secret>&page=2"},
      {"bad ghp_" + hex + "!", "bad <secret>!"},
      {"pass\x1b[1mword=hunter2", "password=<secret>"},
      {"-----BEGIN RSA PRIVATE KEY-----\nabc\nde", "<secret>"},
      {"postgres://me:p@ss@db7:5432/x", "postgres://<secret>@<host>:5432/x"},
      {"amqp://u:p@rabbitprod03:5672", "amqp://<secret>@<host>:5672"},
      {"postgresql+psycopg2://pgprod12", "postgresql+psycopg2://<host>"},
      {"jdbc:sqlserver://sqlprod02", "jdbc:sqlserver://<host>"},
      {"Error 111 connecting to cacheprod05:6379", "Error 111 connecting to <host>:6379"},
      {R"(could not translate host name "pgreplica3")",
       R"(could not translate host name "<host>")"},
      {"UnknownHostException: kafka-prod7", "UnknownHostException: <host>"},
      {"dial tcp: lookup ordersdb07", "dial tcp: lookup <host>"},
      {"trying to connect to (gpunode0413, 29500)", "trying to connect to (<host>, 29500)"},
      {R"(auth=("ana", "Wint3r2026!") x)", R"(auth=("ana", "<secret>") x)"},
      {R"(smtp.login("alerts", "Smtp9Pass!") x)", R"(smtp.login("alerts", "<secret>") x)"},
      {"app:Sup3rS3cret@tcp(db:3306)", "app:<secret>@tcp(<host>:3306)"},
      {"scott/Tig3rPw@oradb09", "scott/<secret>@<host>"},
      {"?u=ana&p=Wint3r2026", "?u=ana&p=<secret>"},
      {"tool -p PASSWORD", "tool -p <secret>"},
      {"srun -p gpu; mkdir -p /tmp/x; ssh -p 2222", "srun -p gpu; mkdir -p /tmp/x; ssh -p 2222"},
      {"psycopg2.OperationalError: server sent utf8 on port 80",
       "psycopg2.OperationalError: server sent utf8 on port 80"},
      {"to 10.1.2.3:80 and 10.1.2.4.", "to <ip>:80 and <ip>."},
      {"to [fe80::1ff:fe23:4567]:80", "to [<ip>]:80"},
      {"nic 0a:1b:2c:3d:4e:5f", "nic <mac>"},
      {"ask a.b+c@lab.example.org.", "ask <email>."},
      {"db01.lab.example.edu: refused", "<host>: refused"},
      {"open /home/alice/in.dat as alice", "open ~/in.dat as <user>"},
      {"/global/homes/a/alice/x /scratch/alice/y", "~/x /scratch/<user>/y"},
      {"/srv/home/users/alice/x, /Users/bob/y", "~/x, ~/y"},
      {R"(C:\Users\alice\x.dll)", R"(~\x.dll)"},
      {"alice@gpu12:/data$ ./app", "<user>@host-1:/data$ ./app"},
      {"[gpu12:77:0:77] core.gpu12.77 gpu123", "[host-1:77:0:77] core.host-1.77 gpu123"},
      {R"(login (user=0x7f10 "alice", password=0x55d0 "hunter2", token=0x0) at a.c:1)",
       R"(login (user=0x7f10 "<user>", password=0x55d0 "<secret>", token=0x0) at a.c:1)"},
      {R"(secret=secret@entry=0x55d0 <pool+8> "abc")",
       R"(secret=secret@entry=0x55d0 <pool+8> "<secret>")"},
      {"['mysql', '-phunter2', '--token', '" + hex + "']",
       "['mysql', '-p<secret>', '--token', '<secret>']"},
      {"curl -u bob:hunter2; sshpass -p abc x", "curl -u <secret> sshpass -p <secret> x"},
      {"{'PAY_KEY': 'abc', 'USER': 'alice', 'HOSTNAME': 'gpu12'}",
       "{'PAY_KEY': '<secret>', 'USER': '<user>', 'HOSTNAME': 'host-1'}"},
      {"SLURM_JOB_USER=alice SLURM_NODELIST=n[1-4]", "SLURM_JOB_USER=<user> SLURM_NODELIST=<host>"},
      {"<password>a b</password> password%3Dabc",
       "<password><secret></password> password%3D<secret>"},
      {"s3?X-Amz-Signature=" + hex, "s3?X-Amz-Signature=<secret>"},
      {"redis://me:p@ss/word@db7/0", "redis://<secret>@<host>/0"},
      {"denied for user 'alice'@'gpu12'", "denied for user '<user>'@'host-1'"},
      {"waiting for 35.1.2.3, peer 3.4.5.6, db 10.1.2.3, web 203.0.113.9, ip-10-0-3-18",
       "waiting for <ip>, peer <ip>, db <ip>, web <ip>, <host>"},
      {"/pscratch/sd/a/alice/x /tmp/pytest-of-bob",
       "/pscratch/sd/a/<user>/x /tmp/pytest-of-<user>"},
      {"/home/CORP/alice/x /afs/lab/user/b/bob/y /home/zoë/z", "~/x ~/y ~/z"},
      {R"(C:\Users\Two Words\x /Users/Two Words/y)", R"(~\x ~/y)"},
  };
  for (const auto& [message, expected] : cases) CHECK(scrubbed(message) == expected);
}

TEST_CASE("a piece of a hidden name is hidden in what was cut from the message") {
  GroupDetail group;
  group.sample.message = "cluster0-shard.example.net:27017: timed out";
  group.sample.message_file = "cluster0-shard.example.net";
  group.kind = "exception: RuntimeError: cluster_-shard_";
  group.signature = "load [" + group.kind + ']';
  scrub(group, {});
  CHECK(!contains(to_json(group), "shard"));
  CHECK_CONTAINS(group.signature, "load [exception: RuntimeError");
}

TEST_CASE("what only looks private stays") {
  for (const char* message :
       {"Token::parse(Secret::Kind) at Face::add", "Check failed: token == 3 || secret != 0",
        "unexpected token: comma, num_tokens=12345678", "/opt/gcc/12.2.0.1/lib/libx.so.1.2.3.4",
        "version 1.2.3.4.5 at 12:30:45, 0x7f3a1c201c41", "[12:30:45] [grid.cc:88] model.net",
        "see https://github.com/openucx/ucx on 127.0.0.1", "at java.net.Socket.read(Socket.java:1)",
        "stop@resource://gre/Task.jsm:3", "/usr/share/homebrew/x /var/root_cause/y",
        "glibc-2.36-with-some-long-folder-name memcpy@GLIBC_2.14",
        "/app/src/pages/home/index.js /app/home/models/a.py /srv/home/views.py /api/users/new/",
        "on cpu, got None (host=cpu, user=None)", "Unexpected token: '}'",
        "needs cuDNN 8.9.2.26, cublas==12.1.3.1 ~[a-9.4.1.2.jar:9.4.1.2]",
        "docker run -u 1000:1000, sort -u a.txt, mysql -P3306"}) {
    CHECK(scrubbed(message) == message);
  }
}

TEST_CASE("a name that one field reveals is hidden in the others, but not in code") {
  GroupDetail group;
  group.hosts = {{{}, "gpu12.lab.example.edu"}, {{}, "gpu13"}};
  group.releases = {{{}, "1.2.3.4"}};
  group.tags = {{{}, "owner=mesh"}};
  group.history = {{.who = "carol", .text = "carol saw it on GPU13"}};
  group.history.push_back({.text = "1.2.3.4"});
  group.signature = "mesh.py:split [assertion: owner is mesh]";
  group.link = "https://bugs.example.org/7?token=0123456789";
  group.culprit = {.name = "mesh::split", .file = "/home/mesh/src/mesh.cpp"};
  group.source.lines = {"token = next_token(mesh);", "password = \"hunter2\";"};
  group.sample.event.tags = {{"api_key", "0123456789"}};
  group.sample.text = "[gpu12:1] mesh::split /tmp/mesh-build by dave in /nfs/d/x";
  scrub(group, {.home = "/nfs/d", .user = "dave"});
  CHECK(group.hosts[0].name == "host-1");
  CHECK(group.releases[0].name == "1.2.3.4");
  CHECK(group.tags[0].name == "owner=<user>");
  CHECK(group.history[0].text == "<user> saw it on host-2");
  CHECK(group.culprit == Place{.name = "mesh::split", .file = "~/src/mesh.cpp"});
  CHECK(group.history[1].text == "1.2.3.4");
  CHECK(group.signature == "mesh.py:split [assertion: owner is <user>]");
  CHECK(group.link == "https://bugs.example.org/7?token=<secret>");
  CHECK(group.source.lines[0] == "token = next_token(mesh);");
  CHECK(group.source.lines[1] == "password = \"<secret>\";");
  CHECK(group.sample.event.tags.at("api_key") == "<secret>");
  CHECK(group.sample.text == "[host-1:1] mesh::split /tmp/<user>-build by <user> in ~/x");
  CHECK_FALSE(contains(to_json(group), "carol"));
}

TEST_CASE("a user's pattern hides its first group, or else all that it finds") {
  const Private known{
      .patterns = {Pattern("falcon-\\d+"), Pattern("patient (\\w+)"), Pattern("z*")}};
  CHECK(scrubbed("falcon-9 lost patient 4711", known) == "<scrubbed> lost patient <scrubbed>");
}

}  // namespace
}  // namespace crashfold::test
