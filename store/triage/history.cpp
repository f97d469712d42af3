#include "store/triage/history.h"

#include "store/record/releases.h"
#include "store/triage/outbox.h"

namespace crashfold::store {

Standing standing_of(Connection& db, const std::string& group) {
  Standing standing;
  db.query("SELECT status, decided, fixed_in, link FROM groups WHERE id = $1", group)
      .next(standing.status, standing.decided, standing.fixed_in, standing.link);
  return standing;
}

void set_standing(Connection& db, const std::string& group, const Standing& standing) {
  db.run("UPDATE groups SET status = $2, decided = $3, fixed_in = $4, link = $5 WHERE id = $1",
         group, standing.status, standing.decided, standing.fixed_in, standing.link);
}

bool refutes_fix(Connection& db, const Standing& standing, const std::string& release, Time time) {
  if (standing.fixed_in.empty() || release.empty()) return time >= standing.decided;
  return !is_before(db, release, standing.fixed_in);
}

bool refutes_fix(Connection& db, const Standing& standing, Id stack) {
  auto rows = db.query(R"(SELECT c.release, max(o.last_seen)
                          FROM stack_hours o JOIN contexts c ON c.id = o.context
                          WHERE o.stack = $1 GROUP BY c.release)",
                       stack);
  std::string release;
  for (Time time; rows.next(release, time);) {
    if (refutes_fix(db, standing, release, time)) return true;
  }
  return false;
}

Id add_entry(Connection& db, const HistoryEntry& entry, bool is_news) {
  const Id id = *db.value<Id>(R"(INSERT INTO history (time, who, action, group_id, other, text)
                                 VALUES ($1, $2, $3, $4, $5, $6) RETURNING id)",
                              now(), entry.who, entry.action, entry.group, entry.other, entry.text);
  share_entry(db, id, entry.group);
  if (is_news && (entry.action == "new" || entry.action == "regressed"))
    announce(db, id, entry.group);
  return id;
}

void share_entry(Connection& db, Id entry, const std::string& group) {
  db.run("INSERT INTO group_history (group_id, entry) VALUES ($1, $2) ON CONFLICT DO NOTHING",
         group, entry);
}

void share_history(Connection& db, const std::string& from, const std::string& to) {
  db.run(R"(INSERT INTO group_history (group_id, entry)
            SELECT $2, entry FROM group_history WHERE group_id = $1 ON CONFLICT DO NOTHING)",
         from, to);
}

void share_notes_after(Connection& db, Id entry, const std::string& from, const std::string& to) {
  for (const HistoryEntry& later : history_of(db, from)) {
    if (later.id > entry && later.action == "note") share_entry(db, later.id, to);
  }
}

std::vector<HistoryEntry> history_of(Connection& db, const std::string& group) {
  auto rows = db.query(R"(WITH RECURSIVE family (id) AS (
                            SELECT CAST($1 AS TEXT)
                            UNION SELECT source FROM merges JOIN family ON target = family.id)
                          SELECT id, time, who, action, group_id, other, text FROM history
                          WHERE id IN (SELECT entry FROM group_history
                                       WHERE group_id IN (SELECT id FROM family))
                          ORDER BY id)",
                       group);
  std::vector<HistoryEntry> history;
  for (HistoryEntry e; rows.next(e.id, e.time, e.who, e.action, e.group, e.other, e.text);) {
    history.push_back(e);
  }
  return history;
}

}  // namespace crashfold::store
