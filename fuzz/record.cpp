#include "proto/record.h"

#include <cstring>

#include "fuzz/target.h"
#include "proto/wire.h"

namespace crashfold::fuzz {
namespace {

void decode(std::string_view bytes) {
  try {
    const Record record = decode_record(bytes);
    require(record_size(bytes) == bytes.size(), "a record is as long as it says");
    require(record.crash.frames.size() <= size_t{2} * kWireMaxFrames &&
                record.modules.size() <= kWireMaxModules,
            "a record keeps to its limits");
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal says why");
  }
}

}  // namespace

void test(std::string_view input) {
  decode(input);
  if (input.size() < kWireHeaderSize) return;
  // Again with its size put right, so that a field may grow and shrink.
  std::vector<char> sized(input.begin(), input.end());
  const auto size = static_cast<std::uint32_t>(sized.size());
  std::memcpy(&sized[kWireHeaderSize - sizeof size], &size, sizeof size);
  decode({sized.data(), sized.size()});
}

}  // namespace crashfold::fuzz
