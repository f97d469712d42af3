#include "store/query/frame_search.h"

#include <algorithm>
#include <map>
#include <set>

#include "proto/text.h"
#include "store/query/index_writer.h"

namespace crashfold::store {
namespace {

constexpr size_t kGramBytes = 4;
constexpr size_t kGramsPerWindow = 3;
/// A search gives up counting a gram's names here.
constexpr std::int64_t kMostCounted = 2000;

std::int32_t rarest(Connection& db, const std::set<std::int32_t>& grams) {
  std::int32_t best = *grams.begin();
  std::int64_t fewest = kMostCounted;
  for (const std::int32_t gram : grams) {
    const auto names = *db.value<std::int64_t>(
        "SELECT count(*) FROM (SELECT 1 FROM name_grams WHERE gram = $1 LIMIT $2) AS few", gram,
        fewest);
    if (names < fewest) std::tie(fewest, best) = std::pair(names, gram);
  }
  return best;
}

}  // namespace

std::set<std::int32_t> grams_of(std::string_view text) {
  std::vector<std::int32_t> all;
  for (size_t at = 0; at + kGramBytes <= text.size(); ++at) {
    all.push_back(static_cast<std::int32_t>(hash64(text.substr(at, kGramBytes))));
  }
  std::set<std::int32_t> least;
  for (size_t at = 0; at + kGramsPerWindow <= all.size(); ++at) {
    least.insert(std::ranges::min(std::span(all).subspan(at, kGramsPerWindow)));
  }
  return least;
}

std::int32_t name_hash(std::string_view name) { return static_cast<std::int32_t>(hash64(name)); }

std::vector<std::string_view> names_in(const Crash& symbolized) {
  std::vector<std::string_view> names;
  const auto add = [&](const Place& place) {
    names.insert(names.end(), {place.function, place.file});
    if (!contains(place.function, place.name)) names.push_back(place.name);
  };
  const auto add_frames = [&](const std::vector<Frame>& frames) {
    for (const Frame& frame : frames) {
      add(frame);
      std::ranges::for_each(frame.inlined, add);
      names.push_back(frame.module);
      // A mangled name would say the same again, and double the index.
      if (frame.function.empty() || !frame.symbol.starts_with("_Z")) names.push_back(frame.symbol);
    }
  };
  add_frames(symbolized.frames);
  for (const Stack& stack : symbolized.other_stacks) {
    if (stack.is_call_path()) add_frames(stack.frames);
  }
  return names;
}

void index_names(Connection& db, Id stack, const std::vector<std::string_view>& names) {
  IndexWriter writer(db);
  writer.add_names(stack, names);
  writer.flush();
}

void unindex_names(Connection& db, Id stack, const std::vector<std::string_view>& names) {
  std::set<std::string> texts;
  for (const std::string_view name : names) texts.insert(lower_case(name));
  db.run_each(R"(DELETE FROM name_stacks WHERE stack = $3
                   AND name IN (SELECT id FROM names WHERE hash = $1 AND text = $2))",
              texts,
              [&](const std::string& text) { return arguments(name_hash(text), text, stack); });
}

void sweep_names(Connection& db) {
  db.script(R"(
    DELETE FROM name_stacks WHERE NOT EXISTS (SELECT 1 FROM stacks WHERE id = stack);
    DELETE FROM names WHERE NOT EXISTS (SELECT 1 FROM name_stacks WHERE name = id);
    DELETE FROM name_grams WHERE NOT EXISTS (SELECT 1 FROM names WHERE id = name))");
}

std::unordered_set<Id> stacks_naming(Connection& db, std::string_view part) {
  const std::string text = lower_case(part);
  const std::set<std::int32_t> grams = grams_of(text);
  // The engines have no other search for a substring in common.
  auto rows = grams.empty() ? db.query(R"(SELECT stack FROM name_stacks WHERE name IN
                                (SELECT id FROM names WHERE replace(text, $1, '') <> text))",
                                       text)
                            : db.query(R"(SELECT stack FROM name_stacks WHERE name IN
                                (SELECT id FROM name_grams JOIN names ON id = name
                                 WHERE gram = $2 AND replace(text, $1, '') <> text))",
                                       text, rarest(db, grams));
  std::unordered_set<Id> stacks;
  for (Id stack = 0; rows.next(stack);) stacks.insert(stack);
  return stacks;
}

}  // namespace crashfold::store
