#include "store/triage/refiling.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "store/triage/history.h"
#include "store/triage/overrides.h"

namespace crashfold::store {
namespace {

/// The groups whose crashes come together in one, which may be among them.
struct Meeting {
  std::set<std::string> parties;
  std::map<Id, std::string> arrivals;  ///< Each stack that comes, and from where.
};

/// A decision beats none. Among decisions, the one that hides least wins, and then the latest.
auto weight(const Standing& standing) {
  constexpr std::array<std::string_view, 4> kLoudestLast{"ignored", "resolved", "open",
                                                         "regressed"};
  return std::tuple(standing.decided != Time{},
                    std::ranges::find(kLoudestLast, standing.status) - kLoudestLast.begin(),
                    standing.decided);
}

/// Who meets where, and how each party stands, before anything has moved.
class Meetings {
 public:
  Meetings(Connection& db, const std::vector<Shift>& shifts) : db_(db) {
    for (const auto& [stack, count, from, to, signature] : shifts) {
      if (from.group != to.group) join(from.group, to.group, stack);
      // A merged group keeps a standing of its own, for the day when the merge is undone.
      if (from.home != to.home && to.home != to.group) join(from.home, to.home, stack);
    }
    std::set<std::string> inhabited_homes;
    auto rows = db.query("SELECT source FROM merges WHERE source IN (SELECT home FROM stacks)");
    for (std::string home; !shifts.empty() && rows.next(home);) inhabited_homes.insert(home);
    for (auto& [group, meeting] : meetings_) {
      if (inhabited_homes.contains(group) || !stacks_in(db, group).empty()) join(group, group, 0);
    }
  }

  /// Call it once the stacks have moved.
  void settle(const std::string& who, const std::string& why) {
    for (const auto& [group, meeting] : meetings_) {
      Standing standing = prevailing(group, meeting);
      const bool regresses = standing.status == "resolved" && is_refuted(group, meeting, standing);
      if (regresses) standing.status = "regressed";
      set_standing(db_, group, standing);
      for (const std::string& party : meeting.parties) {
        if (party == group) continue;
        add_entry(db_,
                  {.who = who, .action = "moved", .group = group, .other = party, .text = why});
      }
      if (regresses) add_entry(db_, {.action = "regressed", .group = group});
    }
  }

 private:
  void join(const std::string& party, const std::string& group, Id stack) {
    Meeting& meeting = meetings_[group];
    meeting.parties.insert(party);
    if (stack != 0) meeting.arrivals[stack] = party;
    if (!before_.contains(party)) before_[party] = standing_of(db_, party);
  }

  [[nodiscard]] Standing prevailing(const std::string& group, const Meeting& meeting) const {
    Standing winner = before_.at(*std::ranges::max_element(
        meeting.parties, {}, [&](const std::string& party) { return weight(before_.at(party)); }));
    for (const std::string& party : meeting.parties) {
      const std::string& link = before_.at(party).link;
      if (!link.empty() && (winner.link.empty() || party == group)) winner.link = link;
    }
    return winner;
  }

  /// By a crash that nobody had called resolved.
  bool is_refuted(const std::string& group, const Meeting& meeting, const Standing& standing) {
    return std::ranges::any_of(stacks_in(db_, group), [&](Id stack) {
      const auto arrival = meeting.arrivals.find(stack);
      const auto party = before_.find(arrival == meeting.arrivals.end() ? group : arrival->second);
      return party != before_.end() && party->second.status != "resolved" &&
             refutes_fix(db_, standing, stack);
    });
  }

  Connection& db_;
  std::map<std::string, Meeting> meetings_;
  std::map<std::string, Standing> before_;
};

/// By home: the groups that it is merged into, directly or by way of others.
using Courses = std::map<std::string, std::vector<std::string>>;

Courses courses_of(Connection& db, const std::vector<Shift>& shifts) {
  Courses courses;
  for (const Shift& shift : shifts) {
    const auto [course, unseen] = courses.try_emplace(shift.from.home);
    for (auto at = unseen ? merge_target(db, shift.from.home) : std::nullopt; at;
         at = merge_target(db, *at)) {
      course->second.push_back(*at);
    }
  }
  return courses;
}

/// Reads all before it writes any, so that no entry goes further than its crashes.
void carry_history(Connection& db, const std::vector<Shift>& shifts, Courses& before) {
  std::set<std::pair<std::string, std::string>> flows;
  for (const Shift& shift : shifts) {
    flows.emplace(shift.from.home, shift.to.home);
    if (shift.from.group == shift.to.group) continue;
    flows.emplace(shift.from.group, shift.to.group);
    for (const std::string& group : before[shift.from.home]) flows.emplace(group, shift.to.group);
  }
  std::vector<std::pair<Id, std::string>> copies;
  for (const auto& [from, to] : flows) {
    auto rows = db.query("SELECT entry FROM group_history WHERE group_id = $1", from);
    for (Id entry = 0; from != to && rows.next(entry);) copies.emplace_back(entry, to);
  }
  for (const auto& [entry, group] : copies) share_entry(db, entry, group);
}

}  // namespace

void Refiling::add(Id stack, const Crash& symbolized, const Signature& signature) {
  Shift shift{.stack = stack, .to = {signature.group, signature.variant}};
  Shift::Route& from = shift.from;
  db_.query("SELECT signature_group, variant, home, group_id, count FROM stacks WHERE id = $1",
            stack)
      .next(from.signature_group, from.variant, from.home, from.group, shift.count);
  describe(db_, stack, symbolized, signature);
  if (from.signature_group == signature.group && from.variant == signature.variant) {
    unsorted_.crashes += shift.count;
    return;
  }
  shift.signature = signature;
  shift.signature.verdicts = std::vector<Verdict>();
  shift.signature.other_verdicts.clear();
  shifts_.push_back(std::move(shift));
}

/// A split or merge that was carried on takes along the stacks whose own signatures stayed.
void Refiling::add_bystanders() {
  std::set<Id> shifted;
  for (const Shift& shift : shifts_) shifted.insert(shift.stack);
  if (shifted.empty()) return;
  auto rows = db_.query(R"(SELECT id, signature_group, variant, home, group_id, count FROM stacks
                           WHERE home IN (SELECT source FROM merges)
                              OR (signature_group, variant) IN (SELECT signature_group, variant FROM splits)
                           ORDER BY id)");
  Shift shift;
  for (Shift::Route& from = shift.from; rows.next(shift.stack, from.signature_group, from.variant,
                                                  from.home, from.group, shift.count);) {
    if (shifted.contains(shift.stack)) continue;
    const Placement place =
        find_place(db_, {.group = from.signature_group, .variant = from.variant});
    if (place.home == from.home && place.group == from.group) continue;
    shift.to = {from.signature_group, from.variant, place.home, place.group};
    shifts_.push_back(shift);
    unsorted_.crashes -= shift.count;  // Moving counts them, but nobody looked at them again.
  }
}

Moves Refiling::finish() {
  Courses courses = courses_of(db_, shifts_);
  carry_splits(db_, shifts_);
  for (Shift& shift : shifts_) {
    shift.to.home = place(db_, shift.signature).home;
    // A group that was split off keeps its id, and is named after what it holds.
    db_.run("UPDATE groups SET signature = $2, kind = $3, provisional = $4 WHERE id = $1",
            shift.to.home, shift.signature.text, shift.signature.kind, shift.signature.provisional);
  }
  carry_merges(db_, shifts_);
  for (Shift& shift : shifts_) shift.to.group = merged_into(db_, shift.to.home);
  add_bystanders();

  Meetings meetings(db_, shifts_);
  carry_history(db_, shifts_, courses);
  for (const Shift& shift : shifts_) {
    set_home(db_, shift.stack, {.group = shift.to.group, .home = shift.to.home});
    move(db_, shift.stack, shift.to.group, unsorted_);
  }
  meetings.settle(who_, why_);
  Moves moves;
  moves.add(unsorted_);
  return moves;
}

}  // namespace crashfold::store
