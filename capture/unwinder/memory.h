#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.h"
#include "proto/crash.h"

namespace crashfold::capture {

/// An ELF object as it is loaded. Memory tells all this, so its file may be gone or rebuilt.
struct LoadedModule {
  std::string path;
  std::string build_id;
  Address bias = 0;
  Address unwind_index = 0;  ///< Where `.eh_frame_hdr` is, or 0.
};

/// The memory of a process that we may trace, while it stands still.
class Memory {
 public:
  /// Throws `Error` if it can't be read.
  explicit Memory(pid_t thread);

  template <typename Value>
  [[nodiscard]] std::optional<Value> read(Address address) const {
    Value value;
    return copy(address, &value, sizeof value) ? std::optional(value) : std::nullopt;
  }

  /// Null where no 64-bit ELF object is mapped.
  const LoadedModule* module_at(Address address);

 private:
  struct Region {
    Address end = 0;
    Address header = 0;  ///< Where the start of its file is mapped.
    std::string path;
  };

  bool copy(Address address, void* target, size_t size) const;
  [[nodiscard]] std::optional<LoadedModule> read_module(const Region& region) const;
  [[nodiscard]] std::string read_build_id(Address notes, Address end, Address alignment) const;

  Descriptor file_;
  std::vector<std::pair<Address, Region>> regions_;         ///< By start.
  std::map<Address, std::optional<LoadedModule>> modules_;  ///< By header.
};

}  // namespace crashfold::capture
