#include "capture/companions.h"

#include "proto/error.h"

namespace crashfold::capture {
namespace {

Path beside_program(const char* installed, const char* built, const char* name) {
  const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {installed, built}) {
    Path path = (folder / place / name).lexically_normal();
    if (std::error_code unreachable; exists(path, unreachable)) return path;
  }
  fail("{} is missing. Build or install all of crashfold again.",
       (folder / installed / name).lexically_normal().native());
}

}  // namespace

Path handler_library() { return beside_program(INSTALLED_LIB, "../lib", "libcrashfold.so"); }

Path unwinder_program() {
  return beside_program(INSTALLED_LIBEXEC, "../libexec", "crashfold/crashfold-unwind");
}

}  // namespace crashfold::capture
