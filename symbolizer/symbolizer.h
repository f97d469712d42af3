#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "os/passing.h"
#include "os/user.h"
#include "proto/crash.h"

namespace crashfold {

/// Where to look for the binaries that a trace names, and for their debug info.
struct SymbolPaths {
  std::vector<std::string> debug_dirs;  ///< Searched before /usr/lib/debug.
  std::string sysroot;                  ///< The crashed machine's root, as seen from here.
  std::string exe;  ///< The executable, which traces often name by a bare or relative `argv[0]`.
  std::vector<std::pair<std::string, std::string>> maps;  ///< Path prefixes: from, to.
  std::vector<std::string> debuginfod;  ///< Servers' URLs. With none, the network is never used.
  std::optional<User> reader;  ///< If set, a file that this user couldn't read counts as missing.

  // Symbol stores. Each may be empty, for none.
  std::string store;         ///< What this user has added.
  std::string system_store;  ///< What root has added for everyone.
  std::string cache;         ///< What a daemon has met, in a folder for each sender.
  std::uint64_t cache_bytes = 0;

  bool names_only = false;  ///< Every file counts as missing.

  bool operator==(const SymbolPaths&) const = default;

  static void fields(auto& self, auto& field) {
    field("debug_dirs", self.debug_dirs);
    field("sysroot", self.sysroot);
    field("exe", self.exe);
    field("maps", self.maps);
    field("debuginfod", self.debuginfod);
    field("reader", self.reader);
    field("store", self.store);
    field("system_store", self.system_store);
    field("cache", self.cache);
    field("cache_bytes", self.cache_bytes);
    field("names_only", self.names_only);
  }
};

class ModuleCache;

/// Turns addresses and mangled names into functions and lines. It keeps the modules that it has
/// opened, and notices when their files change. Use one from one thread at a time.
class Symbolizer {
 public:
  explicit Symbolizer(SymbolPaths paths);
  ~Symbolizer();

  /// Open binaries that came with the crashes. Each serves the modules that have its build id,
  /// before any file that is found by name, until the next call.
  void use_files(SharedFiles files);

  /// Completes the frames of every stack in place. Afterwards each frame has a `name` if it has a
  /// symbol or a module, and one with no line says why in `unresolved`. A binary that isn't the
  /// one that crashed adds nothing but an entry in `Crash::warnings`. No file makes it throw.
  void symbolize(std::span<Crash> crashes);

  /// Changes when a file that `crash` would be symbolized from is replaced, appears or goes, so
  /// that a caller can tell whether an earlier answer still holds. Costs a few `stat` calls.
  [[nodiscard]] std::uint64_t fingerprint(const Crash& crash) const;

 private:
  std::string exe_;
  std::unique_ptr<ModuleCache> modules_;
};

}  // namespace crashfold
