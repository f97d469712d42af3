#include "symbolizer/index/checked_bytes.h"

#include "proto/error.h"

namespace crashfold::index {
namespace {

constexpr size_t kSumSize = sizeof(std::uint64_t);

}  // namespace

CheckedBytes::CheckedBytes(std::string_view file) {
  if (file.size() < sizeof header_) fail_damaged();
  std::memcpy(&header_, file.data(), sizeof header_);
  if (header_.magic != kMagic) fail_damaged();
  if (header_.version != kVersion) fail("an index from another version of crashfold");
  if (header_.size < sizeof header_ || header_.size > file.size()) fail_damaged();
  body_ = file.substr(0, header_.size);
  checksums_ = file.substr(header_.size);
  if (checksums_.size() != chunks_in(body_.size()) * kSumSize) fail_damaged();
  is_sound_ = std::vector<std::atomic<bool>>(chunks_in(body_.size()));
  check(0);
  for (const Extent& part : header_.parts) {
    if (part.offset > body_.size() || part.size > body_.size() - part.offset) fail_damaged();
  }
  if (header_.detail > Detail::lines || header_.address_size > 8) fail_damaged();
}

void CheckedBytes::fail_damaged() { fail("a damaged index"); }

void CheckedBytes::check(size_t chunk) const {
  std::uint64_t expected = 0;
  std::memcpy(&expected, checksums_.data() + chunk * kSumSize, kSumSize);
  if (checksum(body_, chunk) != expected) fail_damaged();
  is_sound_[chunk].store(true, std::memory_order_relaxed);
}

std::string seal(const Draft& draft) {
  Header header = draft.header;
  header.size = sizeof header;
  for (size_t part = 0; part < kPartCount; ++part) {
    header.parts[part] = {header.size, draft.parts[part].size()};
    header.size += draft.parts[part].size();
  }
  std::string file;
  file.reserve(header.size + chunks_in(header.size) * kSumSize);
  file.append(reinterpret_cast<const char*>(&header), sizeof header);
  for (const std::string& part : draft.parts) file += part;
  for (size_t chunk = 0; chunk < chunks_in(header.size); ++chunk) {
    const std::uint64_t sum = checksum({file.data(), header.size}, chunk);
    file.append(reinterpret_cast<const char*>(&sum), kSumSize);
  }
  return file;
}

}  // namespace crashfold::index
