#pragma once

#include <dlfcn.h>

#include "proto/error.h"

/// Declares a member that holds `name` from the member `library`, with the type of its declaration.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define CRASHFOLD_IMPORT(name) decltype(&::name) name = library.function<decltype(::name)>(#name)

namespace crashfold {

/// A shared library that is loaded on first use and never unloaded. Linking the ones that few
/// commands need would make every command start several times slower.
class Library {
 public:
  /// Throws `Error` if it isn't installed. `purpose` completes "needed to".
  Library(const char* soname, const char* purpose) : handle_(dlopen(soname, RTLD_LAZY)) {
    if (handle_ == nullptr) fail("{} is needed to {}: {}", soname, purpose, dlerror());
  }

  template <typename Function>
  Function* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail("{}", dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace crashfold
