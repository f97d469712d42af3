#include "store/record/stacks.h"

#include <algorithm>
#include <map>

#include "proto/json.h"
#include "proto/text.h"
#include "store/query/frame_search.h"
#include "store/query/similar.h"
#include "store/record/samples.h"
#include "store/record/twins.h"

namespace crashfold::store {
namespace {

/// No file's name is longer, and PostgreSQL limits the size of an index's key.
constexpr size_t kLongestName = 255;

struct ModuleUse {
  Unresolved unresolved = Unresolved::none;
  bool has_line = false;
  bool hides_culprit = false;
};

void write_modules(Connection& db, Id stack, const Crash& crash, const Signature& signature) {
  std::map<std::pair<std::string_view, std::string_view>, ModuleUse> uses;
  const auto culprit = std::ranges::find(signature.verdicts, Role::culprit, &Verdict::role);
  const Frame* blamed =
      culprit == signature.verdicts.end() ? nullptr : &crash.frames.at(culprit->frame);
  for_each_frame(crash, [&](const Frame& frame) {
    if (frame.module.empty() && frame.build_id.empty()) return;
    ModuleUse& use = uses[{file_name(frame.module).substr(0, kLongestName),
                           std::string_view(frame.build_id).substr(0, kLongestName)}];
    use.has_line |= frame.line > 0;
    use.unresolved = std::max(use.unresolved, frame.unresolved);
    use.hides_culprit |= &frame == blamed && signature.culprit.line == 0;
  });
  for (const auto& [module, use] : uses) {
    // `_start` has no line even where there is debug info.
    const Unresolved why = use.has_line && !use.hides_culprit ? Unresolved::none : use.unresolved;
    // Only late symbols look for a build id, and it would double the size of a row.
    db.run(
        R"(INSERT INTO stack_modules (stack, name, build_id, unresolved, hides_culprit)
           VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING)",
        stack, module.first, why == Unresolved::none ? "" : module.second, static_cast<int>(why),
        use.hides_culprit);
  }
}

void write_description(Connection& db, IndexWriter& index, Id stack, const Crash& symbolized,
                       const Signature& signature) {
  Signature brief = signature;
  brief.verdicts.clear();
  db.run(
      R"(INSERT INTO samples (stack, signal, signature, program, builds, said)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (stack) DO UPDATE SET signal = $2, signature = $3, builds = $5, said = $6)",
      stack, symbolized.signal, to_json(brief), file_name(symbolized.program),
      builds_of(symbolized), said_by(symbolized));
  write_modules(db, stack, symbolized, signature);
  index_stack(db, index, stack, symbolized, signature);
}

void note_former_home(Connection& db, Id stack, const Placement& placement) {
  if (placement.home == placement.group) return;
  db.run("INSERT INTO former_members (group_id, stack) VALUES ($1, $2) ON CONFLICT DO NOTHING",
         placement.home, stack);
}

}  // namespace

std::string builds_of(const Crash& crash) {
  std::string builds;
  for (const Frame& frame : crash.frames) {
    const std::string word = ' ' + frame.build_id.substr(0, kBuildDigits);
    if (!frame.build_id.empty() && !contains(builds, word)) builds += word;
  }
  return builds;
}

std::string said_by(const Crash& crash) {
  constexpr size_t kMostBytes = 500;
  std::string said = fmt::format("{} {} {} {} {}", crash.signal, crash.fault, crash.exception,
                                 crash.assertion, crash.message)
                         .substr(0, kMostBytes);
  std::ranges::replace(said, '\0', ' ');
  return valid_utf8(lower_case(said));
}

std::string merged_into(Connection& db, std::string group) {
  while (auto target = db.value<std::string>("SELECT target FROM merges WHERE source = $1", group))
    group = std::move(*target);
  return group;
}

Placement find_place(Connection& db, const Signature& signature) {
  std::string home = signature.group;
  db.query(
        "SELECT home FROM splits WHERE (signature_group, variant) = ($1, $2) ORDER BY entry DESC",
        signature.group, signature.variant)
      .next(home);
  return {.group = merged_into(db, home), .home = home};
}

Placement place(Connection& db, const Signature& signature) {
  Placement placement = find_place(db, signature);
  placement.opened =
      db.run(
          "INSERT INTO groups (id, signature, kind, provisional) VALUES ($1, $2, $3, $4)"
          " ON CONFLICT DO NOTHING",
          placement.home, signature.text, signature.kind, signature.provisional) > 0;
  return placement;
}

void describe(Connection& db, Id stack, const Crash& symbolized, const Signature& signature) {
  db.run(
      "UPDATE stacks SET signature_group = $2, variant = $3, has_line = $4, lines = $5 WHERE id = "
      "$1",
      stack, signature.group, signature.variant, signature.culprit.line > 0,
      std::ranges::count_if(symbolized.frames, &Frame::line));
  db.run("DELETE FROM stack_modules WHERE stack = $1", stack);
  IndexWriter index(db);
  write_description(db, index, stack, symbolized, signature);
  index.flush();
}

Id add_stack(Connection& db, IndexWriter& index, const Key& key, const Sample& sample,
             const Signature& signature, const Placement& placement) {
  const Id stack = *db.value<Id>(
      R"(INSERT INTO stacks (key, group_id, home, signature_group, variant, has_line, lines, secondary, origin, owner)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id)",
      key, placement.group, placement.home, signature.group, signature.variant,
      signature.culprit.line > 0, std::ranges::count_if(sample.symbolized.frames, &Frame::line),
      sample.symbolized.secondary, static_cast<int>(origin_of(sample.received)),
      sample.symbolized.event.user);
  note_former_home(db, stack, placement);
  add_sample(db, stack, sample);
  index.add_names(stack, names_in(sample.symbolized));
  write_description(db, index, stack, sample.symbolized, signature);
  return stack;
}

void set_home(Connection& db, Id stack, const Placement& placement) {
  db.run("UPDATE stacks SET home = $2 WHERE id = $1", stack, placement.home);
  note_former_home(db, stack, placement);
}

std::vector<Id> stacks_in(Connection& db, const std::string& group) {
  std::vector<Id> stacks;
  auto rows = db.query("SELECT id FROM stacks WHERE group_id = $1 ORDER BY id", group);
  for (Id stack = 0; rows.next(stack);) stacks.push_back(stack);
  return stacks;
}

void move(Connection& db, Id stack, const std::string& group, Moves& moves) {
  Move move{.to = group};
  db.query(
        "SELECT group_id, g.signature, count FROM stacks s JOIN groups g ON g.id = group_id WHERE "
        "s.id = $1",
        stack)
      .next(move.from, move.from_signature, move.count);
  moves.crashes += move.count;
  if (move.from == group) return;
  db.run("INSERT INTO former_members (group_id, stack) VALUES ($1, $2) ON CONFLICT DO NOTHING",
         move.from, stack);
  db.run("UPDATE stacks SET group_id = $2 WHERE id = $1", stack, group);
  db.query("SELECT signature FROM groups WHERE id = $1", group).next(move.to_signature);
  moves.moves.push_back(std::move(move));
}

void drop_stack(Connection& db, Id stack) {
  unindex_stack(db, stack);
  db.run("DELETE FROM stack_modules WHERE stack = $1", stack);
  db.run("DELETE FROM dumps WHERE stack = $1", stack);
  db.run("DELETE FROM failed_gates WHERE stack = $1", stack);
  db.run("DELETE FROM samples WHERE stack = $1", stack);
  db.run("DELETE FROM packed_samples WHERE stack = $1", stack);
  db.run("DELETE FROM stacks WHERE id = $1", stack);
}

}  // namespace crashfold::store
