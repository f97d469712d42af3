#include "store/query/similar.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "store/query/outline.h"

namespace crashfold::store {
namespace {

/// Every build of a program has stacks of its own. Keeping only the newest few of each variant
/// stops an old bug's from crowding all others out of a term's postings.
constexpr int kStacksPerVariant = 4;
constexpr std::int64_t kPostingsPerTerm = 100;
constexpr std::int64_t kPostingsPerSearch = 300;
constexpr size_t kStacksCompared = 15;
constexpr size_t kStacksConsidered = 60;
constexpr int kComparedPerGroup = 3;
constexpr size_t kSuggestions = 5;
constexpr double kWeightScale = 10'000;  ///< Postings hold weights as integers.

/// One bug's reports come in waves, so the odds of the newest stack are this much higher, and the
/// gain is halved `kRecentStacks` stacks later.
constexpr double kRecentGain = 3;
constexpr double kRecentStacks = 10;

struct Candidate {
  Id stack = 0;
  double score = 0;
  std::string group;
  std::string outline;
};

void drop_outline(Connection& db, Id stack) {
  const auto outline = db.value<std::string>("SELECT steps FROM outlines WHERE stack = $1", stack);
  if (!outline) return;
  for (const Term& term : terms_of(*outline)) {
    db.run("DELETE FROM postings WHERE (term, stack) = ($1, $2)", term.hash, stack);
    if (db.run("DELETE FROM terms WHERE term = $1 AND stacks = 1", term.hash) == 0) {
      db.run("UPDATE terms SET stacks = stacks - 1 WHERE term = $1", term.hash);
    }
  }
  db.run("DELETE FROM outlines WHERE stack = $1", stack);
}

void add_outline(Connection& db, IndexWriter& index, Id stack, const std::string& outline,
                 std::int64_t variant) {
  db.run("INSERT INTO outlines (stack, variant, steps) VALUES ($1, $2, $3)", stack, variant,
         outline);
  for (const Term& term : terms_of(outline)) {
    index.add_posting(term.hash, stack, std::lround(term.weight * kWeightScale));
  }
  const auto oldest = db.value<Id>(
      "SELECT stack FROM outlines WHERE variant = $1 ORDER BY 1 DESC LIMIT 1 OFFSET $2", variant,
      kStacksPerVariant);
  if (!oldest) return;
  index.flush();
  drop_outline(db, *oldest);
}

double recency(Id stack, Id newest) {
  return 1 + kRecentGain / (1 + static_cast<double>(newest - stack) / kRecentStacks);
}

/// Sets each term's rarity, and ranks the stacks in the postings of the rarest terms.
std::vector<Candidate> gather(Connection& db, std::span<Term> terms, Id newest) {
  std::vector<std::pair<std::int64_t, const Term*>> rarest_first;
  const auto all = static_cast<double>(newest + 2);
  for (Term& term : terms) {
    const std::int64_t stacks =
        db.value<std::int64_t>("SELECT stacks FROM terms WHERE term = $1", term.hash).value_or(0);
    term.rarity = std::log(all / static_cast<double>(stacks + 1)) / std::log(all);
    if (stacks > 0) rarest_first.emplace_back(stacks, &term);
  }
  std::ranges::sort(rarest_first);

  std::unordered_map<Id, double> scores(kPostingsPerSearch);
  std::int64_t budget = kPostingsPerSearch;
  for (auto entry = rarest_first.begin(); entry != rarest_first.end() && budget > 0; ++entry) {
    const Term& term = *entry->second;
    auto rows =
        db.query("SELECT stack, weight FROM postings WHERE term = $1 ORDER BY stack DESC LIMIT $2",
                 term.hash, kPostingsPerTerm);
    Id stack = 0;
    for (int weight = 0; rows.next(stack, weight); --budget) {
      scores[stack] += term.rarity * std::sqrt(term.weight * weight);
    }
  }
  std::vector<std::pair<double, Id>> ranked;
  ranked.reserve(scores.size());
  for (const auto& [stack, score] : scores)
    ranked.emplace_back(score * recency(stack, newest), stack);
  const auto best = std::span(ranked).first(std::min(ranked.size(), kStacksConsidered));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(best), std::greater());
  std::vector<Candidate> candidates;
  candidates.reserve(best.size());
  for (const auto& [score, stack] : best) candidates.push_back({.stack = stack});
  return candidates;
}

/// Compares the first `candidates` in full, a few of each group, and puts the nearest first.
std::vector<Candidate> rescore(Connection& db, std::vector<Candidate> candidates,
                               std::span<const Term> terms, std::string_view own, Id newest) {
  std::vector<Candidate> compared;
  std::map<std::string, int> per_group;
  for (Candidate& candidate : candidates) {
    db.query("SELECT group_id, steps FROM outlines JOIN stacks ON id = stack WHERE stack = $1",
             candidate.stack)
        .next(candidate.group, candidate.outline);
    if (candidate.group == own || ++per_group[candidate.group] > kComparedPerGroup) continue;
    const double alike = likeness(terms, terms_of(candidate.outline));
    if (alike == 0) continue;
    const double favoured = alike * recency(candidate.stack, newest);
    candidate.score = favoured / (favoured + 1 - alike);
    compared.push_back(std::move(candidate));
    if (compared.size() == kStacksCompared) break;
  }
  std::ranges::sort(compared, std::greater(),
                    [](const Candidate& c) { return std::pair(c.score, c.stack); });
  return compared;
}

}  // namespace

void index_stack(Connection& db, IndexWriter& index, Id stack, const Crash& symbolized,
                 const Signature& signature) {
  const std::string outline = outline_of(symbolized, signature);
  const auto variant = static_cast<std::int64_t>(hash64(signature.group + signature.variant));
  if (!db.value<bool>("SELECT 1 FROM outlines WHERE (stack, variant, steps) = ($1, $2, $3)", stack,
                      variant, outline)) {
    drop_outline(db, stack);
    add_outline(db, index, stack, outline, variant);
  }
}

void unindex_stack(Connection& db, Id stack) { drop_outline(db, stack); }

std::vector<Similar> similar_to_outline(Connection& db, std::string_view outline,
                                        std::string_view own) {
  const Id newest = db.value<Id>("SELECT max(id) FROM stacks").value_or(0);
  std::vector<Term> terms = terms_of(outline);
  std::vector<Similar> nearest;
  for (const Candidate& candidate : rescore(db, gather(db, terms, newest), terms, own, newest)) {
    if (std::ranges::count(nearest, candidate.group, &Similar::group) > 0) continue;
    Similar& similar = nearest.emplace_back();
    similar.group = candidate.group;
    similar.score = std::round(candidate.score * 1000) / 1000;
    similar.shared = shared_frames(terms, terms_of(candidate.outline));
    db.query(R"(SELECT signature, status, link, (SELECT sum(count) FROM stacks WHERE group_id = $1)
                FROM groups WHERE id = $1)",
             similar.group)
        .next(similar.signature, similar.status, similar.link, similar.count);
    if (nearest.size() == kSuggestions) break;
  }
  return nearest;
}

std::vector<Similar> similar_to_group(Connection& db, const std::string& group) {
  const auto outline = db.value<std::string>(
      "SELECT steps FROM stacks JOIN outlines ON stack = id WHERE group_id = $1 ORDER BY id DESC "
      "LIMIT 1",
      group);
  return similar_to_outline(db, outline.value_or(""), group);
}

}  // namespace crashfold::store
