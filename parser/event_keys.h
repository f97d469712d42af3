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

 private:
  void identify_process(Crash& crash);
  Key key_of_process(const Crash& crash, std::int64_t seconds);
  void identify_by_content(Draft& draft);

  Parser::Identity identity_;
  KeyBuilder builder_;
  std::uint64_t count_ = 0;
  std::uint64_t new_kinds_ = 0;
  std::pair<Key, std::uint64_t> last_trace_;  ///< Its line, and how many came before it in that.
  std::pair<Key, std::uint64_t> last_death_;
  std::int64_t latest_seconds_ = 0;
  std::unordered_map<Key, std::uint32_t> equals_;  ///< How many traces had each time and frames.
};

}  // namespace crashfold
