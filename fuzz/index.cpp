#include "fuzz/target.h"
#include "proto/error.h"
#include "proto/key.h"
#include "symbolizer/index/reader.h"

namespace crashfold::fuzz {
namespace {

using namespace index;

/// `body` with its size and checksums put right, as whoever crafts an index would.
std::vector<char> sealed(std::string_view body) {
  std::vector<char> file(body.size() + chunks_in(body.size()) * sizeof(std::uint64_t));
  std::ranges::copy(body, file.begin());
  const std::uint64_t size = body.size();
  std::memcpy(&file[offsetof(Header, size)], &size, sizeof size);
  for (size_t chunk = 0; chunk < chunks_in(size); ++chunk) {
    const std::uint64_t sum = checksum({file.data(), size}, chunk);
    std::memcpy(&file[size + chunk * sizeof sum], &sum, sizeof sum);
  }
  return file;
}

/// Damage that one question meets must not keep the next from being asked.
void ask(auto question) {
  try {
    question();
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal says why");
  }
}

/// Reads the bytes where ASan sees it.
void touch(std::string_view text) { hash64(std::string(text)); }

void look_up(const Reader& reader, Address address) {
  ask([&] { std::ignore = reader.is_code(address); });
  ask([&] { std::ignore = reader.follows_call(address); });
  ask([&] { std::ignore = reader.starts_unwind_rule(address); });
  ask([&] { std::ignore = reader.is_trampoline(address); });
  ask([&] {
    const InlineChain chain = reader.lookup(address);
    require(chain.size() <= kMaxChain, "a chain keeps to its limit");
    for (const Location& place : chain) {
      for (const std::string_view text : {place.function, place.demangled, place.file}) touch(text);
    }
  });
}

void read(std::string_view file) {
  const Reader reader(file);
  const Address base = reader.identity().base;
  for (const Address address : {Address{0}, base, base + 8, base + 0x21, ~Address{0}}) {
    look_up(reader, address);
  }
  ask([&] {
    for (const Symbol& symbol : reader.exports()) touch(symbol.name);
  });
  const std::string copy = seal(reader.draft());
  require(Reader(copy).identity().build_id == reader.identity().build_id, "a copy opens");
}

}  // namespace

void test(std::string_view input) {
  ask([&] { read(input); });
  if (input.size() < sizeof(Header)) return;
  const std::vector<char> file = sealed(input);
  ask([&] { read({file.data(), file.size()}); });
}

}  // namespace crashfold::fuzz
