#include "input/encoding.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "proto/error.h"

namespace crashfold {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  const char* name;
  std::string_view mark;
  size_t unit;
  size_t low_byte;  ///< Where in a unit an ASCII character stands.
};

// UTF-32LE's mark begins with UTF-16LE's.
constexpr std::array<Encoding, 5> kEncodings{{
    {"UTF-32LE", "\xff\xfe\0\0"sv, 4, 0},
    {"UTF-32BE", "\0\0\xfe\xff"sv, 4, 3},
    {"UTF-16LE", "\xff\xfe", 2, 0},
    {"UTF-16BE", "\xfe\xff", 2, 1},
    {"UTF-8", "\xef\xbb\xbf", 1, 0},
}};

bool is_mostly_ascii_in(const Encoding& encoding, std::string_view head) {
  constexpr size_t kUnitsSampled = 256;
  const size_t units = std::min(head.size() / encoding.unit, kUnitsSampled);
  size_t ascii = 0;
  for (size_t i = 0; i < units; ++i) {
    const std::string_view unit = head.substr(i * encoding.unit, encoding.unit);
    const auto low = static_cast<unsigned char>(unit[encoding.low_byte]);
    ascii += (std::isprint(low) != 0 || std::isspace(low) != 0) &&
             std::ranges::count(unit, '\0') + 1 == std::ssize(unit);
  }
  return 2 * ascii > units;
}

}  // namespace

Transcoder::Transcoder(std::string_view head) {
  auto found = std::ranges::find_if(kEncodings, [&](auto& e) { return head.starts_with(e.mark); });
  if (found != kEncodings.end()) {
    mark_left_ = found->mark.size();
  } else {
    found = std::ranges::find_if(kEncodings, [&](auto& e) { return is_mostly_ascii_in(e, head); });
  }
  if (found == kEncodings.end() || found->unit == 1) return;
  unit_ = found->unit;
  iconv_t opened = iconv_open("UTF-8", found->name);
  if (opened == reinterpret_cast<iconv_t>(-1)) fail_errno("iconv can't read {}", found->name);
  iconv_.reset(opened);
}

std::string_view Transcoder::convert(std::string_view bytes) {
  const size_t of_mark = std::min(mark_left_, bytes.size());
  mark_left_ -= of_mark;
  bytes.remove_prefix(of_mark);
  if (!iconv_) return bytes;

  pending_.append(bytes);
  converted_.resize(2 * pending_.size());
  char* in = pending_.data();
  char* out = converted_.data();
  size_t in_left = pending_.size();
  size_t out_left = converted_.size();
  while (iconv(iconv_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
    constexpr std::string_view kReplacement = "\xef\xbf\xbd";
    out = std::ranges::copy(kReplacement, out).out;
    out_left -= kReplacement.size();
    in += unit_;
    in_left -= unit_;
  }
  pending_.erase(0, pending_.size() - in_left);
  return {converted_.data(), out};
}

}  // namespace crashfold
