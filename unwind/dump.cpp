#include "unwind/dump.h"

#include "unwind/bytes.h"

namespace crashfold::unwind {

Registers Registers::of_thread(std::string_view bytes) {
  Registers registers;
#ifdef __x86_64__
  constexpr std::array<size_t, kCount> kPlaces{10, 12, 11, 5, 13, 14, 4, 19, 9,
                                               8,  7,  6,  3, 2,  1,  0, 16};
  constexpr size_t kFsBase = 21;
  for (size_t i = 0; i < kCount; ++i)
    registers.general[i] = value_at<Address>(bytes, 8 * kPlaces[i]);
  registers.thread_pointer = value_at<Address>(bytes, 8 * kFsBase);
#else
  for (size_t i = 0; i < kCount; ++i) registers.general[i] = value_at<Address>(bytes, 8 * i);
#endif
  return registers;
}

void add_region(std::vector<Region>& regions, Address begin, Address end, Address offset,
                std::string_view path) {
  constexpr std::string_view kDeleted = " (deleted)";
  constexpr size_t kFarthestHeader = 32;
  if (path.ends_with(kDeleted)) path.remove_suffix(kDeleted.size());
  // lld and gold map a small file's first page once for each segment; the first is the header.
  const bool continues =
      !regions.empty() && regions.back().path == path && regions.back().end == begin;
  Address header = offset == 0 && !continues ? begin : 0;
  for (size_t back = 1; header == 0 && back <= std::min(regions.size(), kFarthestHeader); ++back) {
    if (const Region& earlier = regions[regions.size() - back]; earlier.path == path)
      header = earlier.header;
  }
  regions.push_back({begin, end, header, std::string(path)});
}

}  // namespace crashfold::unwind
