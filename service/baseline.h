#pragma once

#include <map>
#include <set>

#include "os/file.h"
#include "service/signer.h"

namespace crashfold {

/// A file of known crashes, and the crashes to hold against it. Each line is a signature, a tab and
/// a stack in JSON. Only the stack counts, and is signed anew, so the file outlives its rules.
class Baseline {
 public:
  /// Throws `Error` for a line that can't be read, or a file that is missing unless `may_create`.
  Baseline(Path path, bool may_create);

  void add(const Crash& symbolized);

  /// The groups of the added crashes that the file doesn't know: their signatures, by id.
  std::map<std::string, std::string> unknown(Signer& signer) const;
  /// Writes the known stacks and the added ones, sorted, each call path once.
  void write(Signer& signer) const;

 private:
  Path path_;
  std::vector<Crash> known_;
  std::set<std::string> added_;  ///< In JSON.
};

}  // namespace crashfold
