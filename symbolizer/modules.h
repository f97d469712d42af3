#pragma once

#include <list>
#include <map>

#include "symbolizer/locate.h"

namespace crashfold {

/// The file that stands for a module here. With neither image nor failure, there is none.
struct Module : OpenedImage {
  Path folder;             ///< With links resolved. Empty for a build that is only stored.
  bool is_passed = false;  ///< It came as an open file, and may not be the one at its path.
  std::shared_ptr<const Image> elf;  ///< Its `image` without the indexes.
};

/// Finds modules, and keeps those that were used last open.
class ModuleCache {
 public:
  explicit ModuleCache(SymbolPaths paths) : paths_(std::move(paths)) {}

  /// The first candidate with this build id, else the stored build, else the first candidate that
  /// exists. Never null.
  std::shared_ptr<const Module> find(const std::string& name, const std::string& build_id);

  /// The stored builds that have the file name of `name`.
  const std::vector<std::shared_ptr<const Module>>& namesakes(const std::string& name);

  /// Whether `module` was found for `name` on PATH alone, where any program may be called that.
  [[nodiscard]] bool is_guess(const std::string& name, const Module& module) const;

  /// Has `find` look at the file system again. Until then it repeats its answers.
  void refresh() {
    answers_.clear();
    namesakes_.clear();
  }

  void use_files(SharedFiles files);

 private:
  std::shared_ptr<const Module> find_passed(const std::string& name, const std::string& build_id);
  std::shared_ptr<const Module> keep(Module module);
  std::shared_ptr<const Module> open_stored(const std::string& build_id);
  std::shared_ptr<const Module> search(const std::string& name, const std::string& build_id);
  std::shared_ptr<const Module> open(const Path& path);

  SymbolPaths paths_;
  SharedFiles unread_files_;
  std::map<std::string, std::shared_ptr<const Descriptor>> files_;  ///< By build id.
  std::list<std::shared_ptr<const Module>> open_;                   ///< The last used first.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Module>> answers_;
  std::map<std::string, std::vector<std::shared_ptr<const Module>>> namesakes_;
  std::map<std::string, std::shared_ptr<const Module>> stored_;  ///< By build id.
};

}  // namespace crashfold
