#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "proto/error.h"

namespace crashfold::dwarf {

/// Reads little-endian DWARF data. Throws `Error` rather than pass the end.
class Cursor {
 public:
  Cursor(std::string_view data, std::uint64_t offset)
      : begin_(data.data()), at_(begin_), end_(begin_ + data.size()) {
    skip(offset);
  }

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] std::uint64_t offset() const { return static_cast<std::uint64_t>(at_ - begin_); }
  [[nodiscard]] std::uint64_t left() const { return static_cast<std::uint64_t>(end_ - at_); }

  void skip(std::uint64_t size) {
    if (size > left()) overrun();
    at_ += size;
  }

  /// Moves past the next `size` bytes, and returns a cursor on them alone, with the same offsets.
  Cursor take(std::uint64_t size) {
    Cursor part = *this;
    skip(size);
    part.end_ = at_;
    return part;
  }

  /// As `take`, for data that starts with its length. That also tells how wide its offsets are.
  Cursor take_sized(std::uint8_t& offset_size) {
    const std::uint64_t length = fixed(4);
    offset_size = length == 0xffffffff ? 8 : 4;
    return take(offset_size == 8 ? fixed(8) : length);
  }

  std::uint8_t byte() {
    if (done()) overrun();
    return static_cast<std::uint8_t>(*at_++);
  }

  /// A number of `size` bytes, or its low 64 bits.
  std::uint64_t fixed(std::uint64_t size) {
    std::uint64_t value = 0;
    if (std::endian::native == std::endian::little && size < 8 && left() >= 8) {
      std::memcpy(&value, at_, 8);  // One load and a mask, in place of a loop.
      at_ += size;
      return value & ((std::uint64_t{1} << (size * 8)) - 1);
    }
    for (std::uint64_t i = 0; i < size; ++i) {
      const std::uint64_t part = byte();
      if (i < 8) value |= part << (i * 8);
    }
    return value;
  }

  std::uint64_t uleb() { return leb<false>(); }
  /// In two's complement, so that adding it to an unsigned number is defined.
  std::uint64_t sleb() { return leb<true>(); }

  std::string_view string() {
    const void* zero = done() ? nullptr : std::memchr(at_, 0, left());
    if (zero == nullptr) overrun();
    const std::string_view text(at_, static_cast<const char*>(zero));
    at_ += text.size() + 1;
    return text;
  }

 private:
  template <bool is_signed>
  std::uint64_t leb() {
    std::uint64_t value = 0;
    for (std::uint64_t shift = 0;;) {
      const std::uint64_t part = byte();
      if (shift < 64) value |= (part & 0x7f) << shift;
      shift += 7;
      if (part >= 0x80) continue;
      if (is_signed && (part & 0x40) != 0 && shift < 64) value |= ~std::uint64_t{0} << shift;
      return value;
    }
  }

  [[noreturn, gnu::cold, gnu::noinline]] static void overrun() {
    fail("a record runs past the end of its section");
  }

  const char* begin_;
  const char* at_;
  const char* end_;
};

}  // namespace crashfold::dwarf
