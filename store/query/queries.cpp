#include "store/query/queries.h"

#include <algorithm>
#include <set>

#include "proto/json.h"
#include "proto/text.h"
#include "store/errors.h"
#include "store/query/shares.h"
#include "store/query/similar.h"
#include "store/record/samples.h"
#include "store/store.h"

namespace crashfold {
namespace {

using store::Connection;

/// A variant, and its best-symbolized stack.
struct VariantRow : Variant {
  std::int64_t stack = 0;
  bool has_line = false;
  bool secondary = false;
};

/// Where the crashes that have left `group` are now, the most first.
std::vector<Successor> successors_of(Connection& db, const std::string& group) {
  auto rows = db.query(R"(SELECT g.id, g.signature, sum(s.count)
                          FROM former_members f JOIN stacks s ON s.id = f.stack JOIN groups g ON g.id = s.group_id
                          WHERE f.group_id = $1 AND g.id <> $1 GROUP BY g.id ORDER BY 3 DESC, 1)",
                       group);
  std::vector<Successor> successors;
  for (Successor row; rows.next(row.group, row.signature, row.count);) successors.push_back(row);
  return successors;
}

/// The commonest first.
std::vector<VariantRow> variants_of(Connection& db, const std::string& group,
                                    const store::StackFilter& wanted = {}) {
  auto rows =
      db.query(R"(SELECT id, variant, has_line, count, first_seen, last_seen, secondary FROM stacks
                          WHERE group_id = $1
                          ORDER BY variant, has_line DESC, lines DESC, last_seen DESC, id)",
               group);
  std::vector<VariantRow> variants;
  for (VariantRow row; rows.next(row.stack, row.id, row.has_line, row.count, row.first_seen,
                                 row.last_seen, row.secondary);) {
    if (wanted && !wanted(row.stack)) continue;
    if (variants.empty() || variants.back().id != row.id) {
      variants.push_back(row);
    } else {
      variants.back().add(row);
      variants.back().secondary &= row.secondary;
    }
  }
  if (variants.empty()) throw store::UnknownGroup(fmt::format("group {} has no crashes", group));
  std::ranges::sort(variants, {}, [](const Variant& v) { return std::pair(-v.count, v.id); });
  return variants;
}

/// The stack that stands for a group: one with a line says more than a commoner one without.
std::int64_t best_stack(const std::vector<VariantRow>& variants) {
  return std::ranges::max_element(variants, {}, &VariantRow::has_line)->stack;
}

Group summary_of(Connection& db, const std::string& id, const std::vector<VariantRow>& variants) {
  Group group;
  group.id = id;
  for (const VariantRow& variant : variants) group.add(variant);
  db.query("SELECT signature, kind, provisional, status, fixed_in, link FROM groups WHERE id = $1",
           id)
      .next(group.signature, group.kind, group.provisional, group.status, group.fixed_in,
            group.link);
  std::string signature;
  db.query("SELECT signal, signature FROM samples WHERE stack = $1", best_stack(variants))
      .next(group.signal, signature);
  const auto best = from_json<Signature>(signature);
  group.culprit = best.culprit;
  group.fault = best.fault;
  group.secondary = std::ranges::all_of(variants, &VariantRow::secondary);
  return group;
}

}  // namespace

std::string store::full_id(Connection& db, std::string_view prefix) {
  constexpr size_t kMaxListed = 5;
  if (prefix.empty() || !std::ranges::all_of(prefix, is_hex)) {
    fail("\"{}\" is not a group's id, which is in hex digits. See: crashfold list", prefix);
  }
  const std::string lower = lower_case(prefix);
  auto rows = db.query("SELECT id, signature FROM groups WHERE id >= $1 AND id < $2 ORDER BY id",
                       lower, lower + "g");
  std::string id;
  std::string choices;
  size_t found = 0;
  for (std::string signature; rows.next(id, signature);) {
    if (++found <= kMaxListed) choices += fmt::format("\n  {}  {}", id, signature);
  }
  if (found == 0)
    throw UnknownGroup(fmt::format("no group's id starts with {}. See: crashfold list", prefix));
  if (found > 1) fail("{} groups start with {}; give more digits:{}", found, prefix, choices);
  return id;
}

std::string store::current_id(Connection& db, const std::string& group) {
  if (db.value<bool>("SELECT 1 FROM stacks WHERE group_id = $1 LIMIT 1", group)) return group;
  const std::vector<Successor> successors = successors_of(db, group);
  return successors.empty() ? group : successors.front().group;
}

std::string store::open_group(Connection& db, std::string_view prefix) {
  return current_id(db, full_id(db, prefix));
}

store::StackFilter store::stacks_of_user(Connection& db, const std::string& group,
                                         const std::string& user) {
  std::set<std::int64_t> own;
  auto rows = db.query("SELECT id FROM stacks WHERE group_id = $1 AND owner = $2", group, user);
  for (std::int64_t stack = 0; rows.next(stack);) own.insert(stack);
  return [own = std::move(own)](std::int64_t stack) { return own.contains(stack); };
}

Group store::group_summary(Connection& db, const std::string& id, const StackFilter& wanted) {
  return summary_of(db, id, variants_of(db, id, wanted));
}

std::vector<std::optional<Signature>> Store::signatures(std::span<const SignedStack> stacks) {
  const store::Transaction moment(db_, store::Access::read);
  std::vector<std::optional<Signature>> found;
  for (const SignedStack& stack : stacks) {
    const auto json = db_.value<std::string>(
        "SELECT signature FROM stacks JOIN samples ON stack = id WHERE key = $1", stack.key);
    found.push_back(json ? std::optional(from_json<Signature>(*json)) : std::nullopt);
  }
  return found;
}

std::vector<Crash> Store::variant_samples(const std::string& group) {
  const store::Transaction moment(db_, store::Access::read);
  std::vector<store::Id> stacks;
  auto rows = db_.query(
      "SELECT max(id) FROM stacks WHERE group_id = $1 GROUP BY variant ORDER BY 1 DESC LIMIT 8",
      group);
  for (store::Id stack = 0; rows.next(stack);) stacks.push_back(stack);
  std::vector<Crash> samples;
  samples.reserve(stacks.size());
  for (const store::Id stack : stacks) samples.push_back(store::symbolized_of(db_, stack));
  return samples;
}

StoredGroup Store::group(std::string_view prefix, size_t max_variants, const std::string& user) {
  const store::Transaction moment(db_, store::Access::read);
  const std::string asked = store::full_id(db_, prefix);
  const std::string id = store::current_id(db_, asked);
  const std::vector<VariantRow> variants = variants_of(
      db_, id, user.empty() ? store::StackFilter() : store::stacks_of_user(db_, id, user));
  StoredGroup stored{{summary_of(db_, id, variants)}, store::sample_of(db_, best_stack(variants))};
  if (asked != id) stored.detail.former_id = asked;
  if (user.empty()) {
    stored.detail.successors = successors_of(db_, asked);
    stored.detail.similar = store::similar_to_group(db_, id);
    store::add_shares(db_, stored.detail);
  }
  stored.detail.variant_count = std::ssize(variants);
  for (const VariantRow& row : std::span(variants).first(std::min(max_variants, variants.size()))) {
    stored.detail.variants.push_back(row);
    stored.variant_samples.push_back(store::symbolized_of(db_, row.stack));
  }
  return stored;
}

}  // namespace crashfold
