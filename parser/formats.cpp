#include <array>

#include "parser/format.h"

namespace crashfold {

namespace formats {
extern const Format dmlc, glibc, openmpi, spidermonkey, ucx;
}  // namespace formats

std::span<const Format* const> all_formats() {
  using namespace formats;
  // glibc's frames are embedded in other formats' lines, so it comes last.
  static constexpr std::array table{&dmlc, &openmpi, &ucx, &spidermonkey, &glibc};
  return table;
}

}  // namespace crashfold
