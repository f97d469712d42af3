#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "parser/draft.h"
#include "parser/parser.h"

namespace crashfold {

/// Gives each crash of one stream its time, its key and its evidence; see docs/counting.md.
class EventKeys {
 public:
  explicit EventKeys(Parser::Identity identity) : identity_(std::move(identity)) {}

  /// From its prefix, or the line above it.
  void read_time(Draft& draft) const;
  void identify(Draft& draft);
  /// For a whole trace that names its host and pid, and no time.
  void identify_process(Crash& crash);

 private:
  Key key_of_process(const Crash& crash, std::int64_t seconds);
  void identify_by_content(Draft& draft);

  Parser::Identity identity_;
  KeyBuilder builder_;
  std::uint64_t count_ = 0;
  Key last_position_;
  std::uint64_t traces_in_line_ = 0;
  std::int64_t latest_seconds_ = 0;
  std::unordered_map<Key, std::uint32_t> equals_;  ///< How many traces had each time and frames.
};

}  // namespace crashfold
