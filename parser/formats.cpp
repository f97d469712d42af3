#include <array>

#include "parser/format.h"

namespace crashfold {

namespace formats {
extern const Format c10, coredump, dmlc, forrtl, gdb, gfortran, glibc, glog, go, guess, java, llvm,
    openmpi, python, rust, sanitizer, spidermonkey, stackwalk, ucx, v8;
}  // namespace formats

std::span<const Format* const> coded_formats() {
  using namespace formats;
  // glibc's frames are embedded in other formats' lines, so it comes last.
  static constexpr std::array table{&c10,      &dmlc,      &openmpi,      &ucx,    &coredump,
                                    &gfortran, &gdb,       &sanitizer,    &llvm,   &glog,
                                    &forrtl,   &stackwalk, &rust,         &python, &java,
                                    &go,       &v8,        &spidermonkey, &glibc};
  return table;
}

const Format& guessed_format() { return formats::guess; }

}  // namespace crashfold
