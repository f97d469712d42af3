#include "store/query/index_writer.h"

#include <algorithm>

#include "proto/text.h"
#include "store/query/frame_search.h"

namespace crashfold::store {

void IndexWriter::add_names(Id stack, const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (name.empty()) continue;
    std::vector<Id>& stacks = names_[lower_case(name)];
    if (stacks.empty() || stacks.back() != stack) stacks.push_back(stack);
  }
}

void IndexWriter::flush() {
  flush_names();
  std::ranges::sort(postings_);
  std::vector<std::array<std::int64_t, 2>> terms;
  for (const auto& [term, stack, weight] : postings_) {
    if (terms.empty() || terms.back()[0] != term) terms.push_back({term, 0});
    ++terms.back()[1];
  }
  db_.insert_rows("INSERT INTO postings (term, stack, weight) VALUES {}",
                  std::exchange(postings_, {}));
  db_.insert_rows(R"(INSERT INTO terms AS t (term, stacks) VALUES {}
                     ON CONFLICT (term) DO UPDATE SET stacks = t.stacks + excluded.stacks)",
                  terms);
}

void IndexWriter::flush_names() {
  using Name = decltype(names_)::value_type;
  std::vector<std::array<std::int64_t, 2>> uses;
  std::vector<std::array<std::int64_t, 2>> grams;
  const auto use = [&](const Name& name, Id id) {
    for (const Id stack : name.second) uses.push_back({id, stack});
  };
  std::vector<std::pair<const Name*, Id>> unknown;
  db_.query_each(
      "SELECT id FROM names WHERE hash = $1 AND text = $2", names_,
      [](const Name& name) { return arguments(name_hash(name.first), name.first); },
      [&](const Name& name, Rows found) {
        Id id = 0;
        found.next(id) ? use(name, id) : void(unknown.emplace_back(&name, 0));
      });
  // Writers take turns, so the next ids are ours.
  Id next = unknown.empty() ? 0 : db_.value<Id>("SELECT max(id) FROM names").value_or(0);
  for (auto& [name, id] : unknown) {
    use(*name, id = ++next);
    for (const std::int32_t gram : grams_of(name->first)) grams.push_back({gram, id});
  }
  db_.run_each("INSERT INTO names (id, hash, text) VALUES ($1, $2, $3)", unknown,
               [](const auto& name) {
                 return arguments(name.second, name_hash(name.first->first), name.first->first);
               });
  std::ranges::sort(grams);
  std::ranges::sort(uses);
  db_.insert_rows("INSERT INTO name_grams (gram, name) VALUES {}", grams);
  db_.insert_rows("INSERT INTO name_stacks (name, stack) VALUES {} ON CONFLICT DO NOTHING", uses);
  names_.clear();
}

}  // namespace crashfold::store
