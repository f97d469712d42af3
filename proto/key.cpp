#include "proto/key.h"

#include <endian.h>
#include <fmt/format.h>
#include <sys/random.h>
#include <xxhash.h>

#include <bit>
#include <chrono>

#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {

Key Key::of(std::string_view data) {
  const XXH128_hash_t hash = XXH3_128bits(data.data(), data.size());
  Key key;
  key.put(0, 8, hash.high64);
  key.put(8, 8, hash.low64);
  return key;
}

Key Key::unique() {
  Key key;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  key.put(0, 8, std::chrono::nanoseconds(now).count());
  if (getentropy(&key.bytes[8], 8) != 0) fail_errno("getentropy");
  return key;
}

std::optional<Key> Key::from_hex(std::string_view hex) {
  if (hex.size() != 32) return std::nullopt;
  const auto high = parse_hex(hex.substr(0, 16));
  const auto low = parse_hex(hex.substr(16));
  if (!high || !low) return std::nullopt;
  Key key;
  key.put(0, 8, *high);
  key.put(8, 8, *low);
  return key;
}

std::string Key::hex() const {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(bytes);
  return fmt::format("{:016x}{:016x}", be64toh(halves[0]), be64toh(halves[1]));
}

void Key::put(size_t position, size_t size, std::uint64_t value) {
  for (size_t i = size; i-- > 0; value >>= 8) {
    bytes.at(position + i) = static_cast<std::uint8_t>(value);
  }
}

std::uint64_t hash64(std::string_view data) { return XXH3_64bits(data.data(), data.size()); }

}  // namespace crashfold
