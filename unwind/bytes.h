#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace crashfold::unwind {

/// The `size` bytes at `offset`, or as many of them as there are.
inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset > bytes.size() ? std::string_view() : bytes.substr(offset, size);
}

/// What lies past the end reads as zeros.
template <typename Value>
Value value_at(std::string_view bytes, std::uint64_t offset) {
  Value value{};
  const std::string_view part = slice(bytes, offset, sizeof value);
  if (!part.empty()) std::memcpy(&value, part.data(), part.size());
  return value;
}

/// Up to its first zero byte.
inline std::string_view c_text(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace crashfold::unwind
