#pragma once

#include "capture/unwinder/memory.h"
#include "capture/unwinder/seizure.h"

struct unw_addr_space;

namespace crashfold::capture {

/// Unwinds the threads of one seized process. There may be one at a time.
class Walker {
 public:
  explicit Walker(Memory& memory);
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  ~Walker();

  /// A crash with the thread's `frames`, and with a signal if it is in the handler of a fault.
  Crash walk(const Seizure::Thread& thread);

 private:
  unw_addr_space* space_;
};

}  // namespace crashfold::capture
