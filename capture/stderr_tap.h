#pragma once

#include <unistd.h>

#include <functional>
#include <string_view>
#include <thread>

#include "os/descriptor.h"

namespace crashfold::capture {

/// Carries a command's standard error to ours, byte for byte, and lets us read along. It is a
/// terminal if ours is. If our output and error are one file or pipe, it carries both, since that
/// alone keeps their order.
class StderrTap {
 public:
  struct Reader {
    std::function<void(std::string_view)> bytes;  ///< After they were passed on.
    std::function<void()> pause;                  ///< Several times a second, while nothing comes.
  };

  /// It can carry standard output instead, where that goes elsewhere.
  explicit StderrTap(int stream = STDERR_FILENO);
  StderrTap(const StderrTap&) = delete;
  StderrTap& operator=(const StderrTap&) = delete;
  ~StderrTap() { finish(); }

  [[nodiscard]] bool carries_output() const { return carries_output_; }
  /// In the command's process, before `exec`.
  void redirect() const;
  /// In ours, after the command has started. `reader` is called from a thread of the tap's own.
  void start(Reader reader);
  void copy_window_size() const;
  /// The command has ended: passes on what it wrote. If a process that it left behind still holds
  /// the tap, a copier in the background serves it for as long as it does.
  void finish();

 private:
  void relay(const Reader& reader);

  int stream_;
  Descriptor ours_;
  Descriptor theirs_;
  Descriptor finished_;
  bool carries_output_ = false;
  bool has_writers_ = true;
  std::thread thread_;
};

/// Writes to our standard error, and waits while it is full. False if its reader has gone.
bool write_stderr(std::string_view bytes);

}  // namespace crashfold::capture
