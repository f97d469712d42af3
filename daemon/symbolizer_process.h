#pragma once

// The daemon never reads an ELF file or demangles a name itself. A child process does, so that
// whatever a file or a name does to it, the daemon goes on.

#include <sys/types.h>

#include <chrono>
#include <stop_token>
#include <string>

#include "os/passing.h"
#include "proto/crash.h"
#include "symbolizer/symbolizer.h"

namespace crashfold::daemon {

/// The argument with which `crashfold` becomes that child, and calls `answer_symbolizing`.
constexpr std::string_view kSymbolizerArgument = "--symbolizer-process";

/// Answers the questions on standard input, a socket, until it closes.
void answer_symbolizing();

/// A module that a crash was symbolized from.
struct MetModule {
  std::string name;
  std::string build_id;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("build_id", self.build_id);
  }
};

/// Owns one child, which starts on first use. Use from one thread, and keep that thread alive.
class SymbolizerProcess {
 public:
  SymbolizerProcess() = default;
  SymbolizerProcess(const SymbolizerProcess&) = delete;
  ~SymbolizerProcess() { stop(); }

  /// The symbolized crash, as JSON. Throws `Error` if the child dies or takes longer than
  /// `patience`; the next call starts another.
  std::string symbolize(const Crash& received, const Key& key, const SymbolPaths& paths,
                        const SharedFiles& files, std::chrono::seconds patience);

  /// Has the child put `module` in the cache, and leaves it at the lowest priority. Returns why it
  /// couldn't, or nothing. Throws as `symbolize` does, and when `cancel` is requested.
  std::string index(const MetModule& module, const SymbolPaths& paths, const SharedFiles& files,
                    std::chrono::seconds patience, const std::stop_token& cancel);

  /// Frees the debug info that the child holds.
  void stop();

 private:
  void start();
  std::string ask(const std::string& question, const SharedFiles& files,
                  std::chrono::seconds patience);

  pid_t pid_ = 0;
  Descriptor socket_;
};

}  // namespace crashfold::daemon
