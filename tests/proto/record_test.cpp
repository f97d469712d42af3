#include "proto/record.h"

#include <random>

#include "proto/json.h"
#include "proto/wire.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

Record example() {
  Record record{.modules = {{"/opt/app", "00ff12", 0x5000, 0}}};
  Crash& crash = record.crash;
  crash.event.key = Key::of("example");
  crash.event.tags = {{"queue", "a=b"}};
  crash.signal = "SIGABRT";
  crash.message = "app: grid.c:12: refine: Assertion `n > 0' failed.\n";
  crash.frames = {{.module = "/opt/app",
                   .offset = 0x41,
                   .address = 0x5041,
                   .build_id = "00ff12",
                   .pc = Pc::interrupted},
                  {.address = 7}};
  return record;
}

TEST_CASE("a record decodes to what was encoded, with its assertion read") {
  const Record sent = example();
  const Record got = decode_record(encode_record(sent));
  CHECK(got.modules == sent.modules);
  CHECK(got.crash.frames == sent.crash.frames);
  CHECK(got.crash.event.tags == sent.crash.event.tags);
  CHECK(got.crash.signal == "SIGABRT");
  CHECK(got.crash.assertion == "n > 0");
  CHECK(got.crash.message_line == 12);
}

TEST_CASE("an unknown field is skipped, and a later version is refused") {
  std::string bytes = encode_record(example()) + std::string("\x99\x09\x01\x00x", 5);
  bytes[8] = static_cast<char>(bytes[8] + 5);
  CHECK(decode_record(bytes).crash.frames.size() == 2);
  bytes[kWireMagicSize] = kWireVersion + 1;
  CHECK_THROWS_AS(decode_record(bytes), FromNewerRelease);
}

TEST_CASE("a record that is cut or damaged is refused or read, and nothing worse") {
  const std::string whole = encode_record(example());
  for (size_t size = 0; size < whole.size(); ++size) {
    CHECK_THROWS_AS(decode_record(whole.substr(0, size)), Error);
  }
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      decode_record(bytes);
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("a record decoded over another keeps nothing of that one") {
  Record larger = example();
  larger.modules.push_back({"/lib/libm.so", "aa", 0x9000});
  larger.crash.frames.insert(larger.crash.frames.begin(), 2,
                             {.module = "/lib/libm.so", .address = 0x9001});
  larger.crash.tail_missing = true;
  Record bare;
  bare.crash.event.key = Key::of("bare");
  Record reused;
  for (const Record& sent : {larger, example(), larger, bare, example()}) {
    const Record fresh = decode_record(encode_record(sent));
    decode_record(encode_record(sent), reused);
    CHECK(reused.modules == fresh.modules);
    CHECK(to_json(reused.crash) == to_json(fresh.crash));
  }
}

}  // namespace
}  // namespace crashfold::test
