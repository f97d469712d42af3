#pragma once

// From the files and folders that a user names to entries in a symbol store.

#include <functional>
#include <set>

#include "symbolizer/symbol_store.h"

namespace crashfold {

/// The files that were found of one build.
struct FoundBuild {
  std::string build_id;
  std::vector<Path> files;
  std::set<std::string> names;
};

/// Finds the binaries and debug files among `inputs` and in their folders, at any depth, reading
/// headers only. `complain` hears of each input and each ELF file that is of no use.
std::vector<FoundBuild> find_builds(const std::vector<std::string>& inputs,
                                    const std::function<void(const std::string&)>& complain);

struct AddedBuild : StoredBuild {
  Change change = Change::unchanged;  ///< A new name is an upgrade too.

  static void fields(auto& self, auto& field) {
    StoredBuild::fields(self, field);
    field.always("change", self.change);
  }
};

/// Indexes the best that the build's files offer, with the debug files that `paths` leads to.
/// Throws `Error`.
AddedBuild add_build(const SymbolStore& store, const SymbolPaths& paths, const FoundBuild& build);

}  // namespace crashfold
