#pragma once

#include <csignal>

namespace crashfold {

/// While one lives, SIGINT and SIGTERM ask the process to stop instead of ending it.
class StopRequest {
 public:
  StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  [[nodiscard]] bool is_made() const;

 private:
  struct sigaction on_interrupt_{};
  struct sigaction on_terminate_{};
};

}  // namespace crashfold
