#include <algorithm>
#include <set>

#include "proto/error.h"
#include "proto/json.h"
#include "store/query/queries.h"
#include "store/record/releases.h"
#include "store/store.h"
#include "store/triage/history.h"
#include "store/triage/overrides.h"
#include "store/triage/undoing.h"

namespace crashfold {
namespace {

using store::Id;

/// One request's work. Each action returns the groups to show for it.
class Triager {
 public:
  using Groups = std::vector<std::string>;

  Triager(store::Connection& db, const Triage& request) : db_(db), request_(request) {}

  Groups act_on(const std::string& id) {
    const std::string group = store::current_id(db_, id);
    if (request_.as_seen && group != id)
      fail("{:.12} has become part of {:.12} meanwhile, so nothing was done", id, group);
    switch (request_.action) {
      case Action::merge:
        return merge(group, store::current_id(db_, store::full_id(db_, request_.groups.front())));
      case Action::unmerge:
        return unmerge(id, group);
      case Action::split:
        return split(group);
      case Action::unsplit:
        return unsplit(id, group);
      default:
        return decide(group);
    }
  }

  /// Undoes that very entry, or nothing.
  Groups undo(Id id) {
    HistoryEntry entry{.id = id};
    if (!db_.query("SELECT action, group_id, other FROM history WHERE id = $1", id)
             .next(entry.action, entry.group, entry.other))
      fail("the history has no entry {}", id);
    if (entry.action == "merge") {
      if (db_.value<bool>("SELECT 1 FROM merges WHERE entry = $1", id)) return take_apart(id);
    } else if (entry.action == "split") {
      if (db_.value<bool>("SELECT 1 FROM splits WHERE home = $1", entry.other))
        return unsplit(entry.other, store::current_id(db_, entry.group));
    } else if (!store::is_decision(entry.action)) {
      fail("only a merge, a split or a change of status can be undone");
    } else if (const auto before = store::standing_before(db_, entry)) {
      store::set_standing(db_, entry.group, *before);
      record(Action::undo, entry.group, "", store::undoing(entry));
      return {entry.group};
    }
    fail("that has been undone or overruled already");
  }

  [[nodiscard]] const Moves& moves() const { return moves_; }
  [[nodiscard]] const std::vector<Id>& undoable() const { return undoable_; }

 private:
  Id record(Action action, const std::string& group, const std::string& other,
            const std::string& text) {
    const Id entry = store::add_entry(db_, {.who = request_.who,
                                            .action = std::string(name_of(action)),
                                            .group = group,
                                            .other = other,
                                            .text = text});
    if (!other.empty()) store::share_entry(db_, entry, other);
    if (action == Action::merge || action == Action::split || store::is_decision(name_of(action)))
      undoable_.push_back(entry);
    return entry;
  }

  Groups decide(const std::string& group) {
    store::Standing standing = store::standing_of(db_, group);
    if (request_.action == Action::link) standing.link = request_.text;
    if (request_.action == Action::ignore) standing = {"ignored", now(), "", standing.link};
    if (request_.action == Action::reopen) standing = {"open", now(), "", standing.link};
    if (request_.action == Action::resolve) {
      standing = {"resolved", now(), request_.text, standing.link};
      store::note_release(db_, request_.text, now());
    }
    store::set_standing(db_, group, standing);
    record(request_.action, group, "", request_.text);
    return {group};
  }

  /// Puts a group's stacks where the splits and merges now say. Returns all those places.
  Groups replace(const std::string& group) {
    Groups places;
    for (const Id stack : store::stacks_in(db_, group)) {
      const auto json =
          db_.value<std::string>("SELECT signature FROM samples WHERE stack = $1", stack);
      const store::Placement placement = store::place(db_, from_json<Signature>(*json));
      store::set_home(db_, stack, placement);
      store::move(db_, stack, placement.group, moves_);
      if (std::ranges::count(places, placement.group) == 0) places.push_back(placement.group);
    }
    return places;
  }

  Groups merge(const std::string& source, const std::string& target) {
    if (source == target) return {target};
    db_.run("INSERT INTO merges (source, target, entry) VALUES ($1, $2, $3)", source, target,
            record(Action::merge, source, target, ""));
    db_.run("UPDATE groups SET link = $2 WHERE id = $1 AND link = ''", target,
            store::standing_of(db_, source).link);
    return replace(source);
  }

  /// The merge that `id` was the source of, else the latest that made `group` what it is.
  Groups unmerge(const std::string& id, const std::string& group) {
    auto latest = db_.value<Id>("SELECT entry FROM merges WHERE source = $1", id);
    if (!latest) {
      latest =
          db_.value<Id>("SELECT entry FROM merges WHERE target = $1 ORDER BY entry DESC", group);
    }
    if (!latest) fail("nothing is merged into {0}. See its history: crashfold show {0}", id);
    return take_apart(*latest);
  }

  Groups take_apart(Id entry) {
    std::set<std::string> holders;
    std::string target;
    for (auto rows = db_.query("SELECT target FROM merges WHERE entry = $1", entry);
         rows.next(target);) {
      holders.insert(store::merged_into(db_, target));
    }
    db_.run("DELETE FROM merges WHERE entry = $1", entry);
    Groups places;
    for (const std::string& holder : holders) {
      for (const std::string& place : replace(holder)) {
        places.push_back(place);
        if (place == holder) continue;
        if (store::stacks_in(db_, holder).empty()) {
          store::share_history(db_, holder, place);
        } else {  // Or it would go on saying that some of its crashes have moved.
          db_.run(R"(DELETE FROM former_members WHERE group_id = $1
                     AND stack IN (SELECT id FROM stacks WHERE group_id = $2))",
                  holder, place);
        }
        store::share_notes_after(db_, entry, holder, place);
        record(Action::unmerge, place, holder, "");
        return_link(holder, store::standing_of(db_, place).link);
      }
    }
    return places;
  }

  /// Takes from `group` a link that it had only by a merge.
  void return_link(const std::string& group, const std::string& link) {
    const auto gave_it = [&](const HistoryEntry& e) {
      return e.action == "link" && e.text == link;
    };
    if (std::ranges::any_of(store::history_of(db_, group), gave_it)) return;
    db_.run("UPDATE groups SET link = '' WHERE id = $1 AND link = $2", group, link);
  }

  std::set<std::string> chosen_variants(const std::string& group) {
    std::vector<std::string> all;
    auto rows = db_.query("SELECT DISTINCT variant FROM stacks WHERE group_id = $1", group);
    for (std::string variant; rows.next(variant);) all.push_back(variant);
    std::set<std::string> chosen;
    for (const std::string& prefix : request_.variants) {
      const auto fits = [&](const std::string& variant) { return variant.starts_with(prefix); };
      if (const auto count = std::ranges::count_if(all, fits); count != 1) {
        fail("{0} variant of {1} starts with \"{2}\". See: crashfold show {1}",
             count == 0 ? "no" : "more than one", group, prefix);
      }
      chosen.insert(*std::ranges::find_if(all, fits));
    }
    if (chosen.size() == all.size()) {
      fail("that is every crash of {}, so there is nothing to split it from", group);
    }
    return chosen;
  }

  Groups split(const std::string& group) {
    const std::set<std::string> variants = chosen_variants(group);
    std::string names;
    for (const std::string& variant : variants) names += (names.empty() ? "" : " ") + variant;
    std::string home = group;
    do {  // The group of a split that was undone keeps its id and its history.
      home = fmt::format("{:016x}", hash64(home + names));
    } while (db_.value<bool>("SELECT 1 FROM groups WHERE id = $1", home));
    db_.run(R"(INSERT INTO groups (id, signature, kind, provisional)
               SELECT $1, signature, kind, provisional FROM groups
               WHERE id = (SELECT min(home) FROM stacks WHERE (group_id, variant) = ($2, $3)))",
            home, group, *variants.begin());
    for (const HistoryEntry& old : store::history_of(db_, group))
      store::share_entry(db_, old.id, home);
    const Id entry = record(Action::split, group, home, names);
    for (const std::string& variant : variants) {
      db_.run(R"(INSERT INTO splits (signature_group, variant, entry, home)
                 SELECT DISTINCT signature_group, variant, $3, $4 FROM stacks
                 WHERE (group_id, variant) = ($1, $2))",
              group, variant, entry, home);
    }
    replace(group);
    return {home, group};
  }

  /// The split that made `id`, else the latest one from `group`.
  Groups unsplit(const std::string& id, const std::string& group) {
    auto home = db_.value<std::string>("SELECT home FROM splits WHERE home = $1", id);
    if (!home) {
      home = db_.value<std::string>(R"(SELECT home FROM splits JOIN group_history USING (entry)
                                       WHERE group_id = $1 ORDER BY entry DESC, home)",
                                    group);
    }
    if (!home) fail("{0} is part of no split. See its history: crashfold show {0}", id);
    const auto stack =
        db_.value<Id>("SELECT id FROM stacks WHERE home = $1 ORDER BY count DESC, id", *home);
    const std::string holder = store::merged_into(db_, *home);
    db_.run("DELETE FROM splits WHERE home = $1", *home);
    if (!stack) return {group};
    replace(holder);
    const auto heir = *db_.value<std::string>("SELECT home FROM stacks WHERE id = $1", *stack);
    store::retarget_merges(db_, *home, heir);
    replace(holder);
    store::share_history(db_, *home, heir);
    record(Action::unsplit, *home, heir, "");
    return {store::merged_into(db_, heir)};
  }

  store::Connection& db_;
  const Triage& request_;
  Moves moves_;
  std::vector<Id> undoable_;
};

}  // namespace

Triaged Store::triage(const Triage& request) {
  store::Transaction transaction(db_, store::Access::write);
  std::vector<std::string> ids;
  for (const std::string& prefix : request.groups) {
    if (request.action == Action::undo) break;
    std::string id = store::full_id(db_, prefix);
    if (std::ranges::count(ids, id) == 0) ids.push_back(std::move(id));
  }
  Triager triager(db_, request);
  std::vector<std::string> changed;
  for (const std::string& id : ids) {
    for (std::string& group : triager.act_on(id)) changed.push_back(std::move(group));
  }
  for (const Id entry :
       std::set<Id, std::greater<>>(request.entries.begin(), request.entries.end())) {
    for (std::string& group : triager.undo(entry)) changed.push_back(std::move(group));
  }
  Triaged result{.entries = triager.undoable()};
  result.moves.add(triager.moves());
  if (request.action == Action::merge && result.moves.moves.empty()) {
    fail("those are one group already: {}", changed.front());
  }
  for (const std::string& group : changed) {
    const std::string id = store::current_id(db_, group);
    if (std::ranges::count(result.groups, id, &Group::id) > 0) continue;
    result.groups.push_back(store::group_summary(db_, id));
  }
  transaction.commit();
  return result;
}

std::vector<HistoryEntry> Store::history(const std::string& group) {
  return store::history_of(db_, group);
}

}  // namespace crashfold
