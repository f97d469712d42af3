#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/record/stacks.h"

namespace crashfold::store {

/// Gathers the rows of the frame search and of the similarity index, and writes them in the order
/// of their keys. For many new stacks that is several times faster than row by row. Nothing may
/// read those tables before `flush`. Use one within one write transaction.
class IndexWriter {
 public:
  explicit IndexWriter(Connection& db) : db_(db) {}

  void add_names(Id stack, const std::vector<std::string_view>& names);
  void add_posting(std::int64_t term, Id stack, std::int64_t weight) {
    postings_.push_back({term, stack, weight});
  }
  void flush();

 private:
  void flush_names();

  Connection& db_;
  std::unordered_map<std::string, std::vector<Id>> names_;  ///< In lower case, with their stacks.
  std::vector<std::array<std::int64_t, 3>> postings_;
};

}  // namespace crashfold::store
