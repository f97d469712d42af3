#include "os/stop_request.h"

#include <atomic>

namespace crashfold {
namespace {

std::atomic<bool> was_signalled = false;

}  // namespace

StopRequest::StopRequest() {
  struct sigaction action{};
  action.sa_handler = [](int) { was_signalled = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &on_interrupt_);
  sigaction(SIGTERM, &action, &on_terminate_);
}

StopRequest::~StopRequest() {
  // A signal often comes twice, to the process and to its group, and must not cut the stop short.
  if (is_made()) return;
  sigaction(SIGINT, &on_interrupt_, nullptr);
  sigaction(SIGTERM, &on_terminate_, nullptr);
}

bool StopRequest::is_made() const { return was_signalled; }

}  // namespace crashfold
