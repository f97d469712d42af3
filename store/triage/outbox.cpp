#include "store/triage/outbox.h"

namespace crashfold::store {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kMaxListed = 20;
/// While a recipient takes none, only so many notices are made, and one more a day in case it is
/// those that it dislikes. The other entries wait, so that an outage doesn't end in a flood.
constexpr std::int64_t kMaxUntaken = 5;

}  // namespace

void announce(Connection& db, std::int64_t entry, const std::string& group) {
  db.run(R"(INSERT INTO outbox (recipient, entry, group_id)
            SELECT name, CAST($1 AS BIGINT), CAST($2 AS TEXT) FROM recipients)",
         entry, group);
}

Outbox::Outbox(const Path& database, std::string recipient)
    : db_(open_database(database, Access::write)), recipient_(std::move(recipient)) {
  Transaction transaction(db_, Access::write);
  db_.run("INSERT INTO recipients (name) VALUES ($1) ON CONFLICT DO NOTHING", recipient_);
  db_.run("UPDATE notices SET due = 0 WHERE recipient = $1", recipient_);
  transaction.commit();
}

std::optional<Notice> Outbox::claim(std::chrono::seconds lease, std::uint32_t limit) {
  // Nearly always there is nothing to do, and finding that out must hold up no writer.
  if (const Transaction look(db_, Access::read);
      db_.value<bool>("SELECT 1 FROM recipients WHERE name = $1 AND held_until > $2", recipient_,
                      now()) ||
      (!due_notice() && next_size(limit) == 0)) {
    return std::nullopt;
  }
  Transaction transaction(db_, Access::write);
  if (db_.run("UPDATE recipients SET holder = $2, held_until = $3"
              " WHERE name = $1 AND held_until <= $4",
              recipient_, holder_, now() + lease, now()) == 0) {
    return std::nullopt;
  }
  std::optional<std::string> id = due_notice();
  if (!id) {
    const std::int64_t size = next_size(limit);
    if (size == 0) return std::nullopt;
    id = make_notice(size, limit);
  }
  std::optional notice = read_notice(*id);
  if (notice->entries.empty()) {  // Its groups have been forgotten.
    db_.run("DELETE FROM notices WHERE id = $1", *id);
    release(0s);
    notice.reset();
  }
  transaction.commit();
  return notice;
}

bool Outbox::renew(std::chrono::seconds lease) {
  return db_.run("UPDATE recipients SET held_until = $3 WHERE name = $1 AND holder = $2",
                 recipient_, holder_, now() + lease) > 0;
}

void Outbox::delivered(const Notice& notice) {
  Transaction transaction(db_, Access::write);
  db_.run("DELETE FROM outbox WHERE recipient = $1 AND notice = $2", recipient_, notice.id);
  db_.run("DELETE FROM notices WHERE id = $1", notice.id);
  // The recipient works, so those that were made while it didn't get another try at once.
  db_.run("UPDATE notices SET overtaken = 1, due = 0 WHERE recipient = $1 AND overtaken = 0",
          recipient_);
  release(0s);
  transaction.commit();
}

void Outbox::failed(const Notice& notice, std::chrono::seconds delay, std::chrono::seconds pause) {
  Transaction transaction(db_, Access::write);
  db_.run("UPDATE notices SET failures = failures + 1, due = $2 WHERE id = $1", notice.id,
          now() + delay);
  release(pause);
  transaction.commit();
}

std::optional<std::string> Outbox::due_notice() {
  return db_.value<std::string>(
      "SELECT id FROM notices WHERE recipient = $1 AND due <= $2 ORDER BY due, made, id LIMIT 1",
      recipient_, now());
}

std::int64_t Outbox::next_size(std::uint32_t limit) {
  std::int64_t untaken = 0;
  Time latest;
  db_.query(R"(SELECT count(*), coalesce(max(made), 0) FROM notices
               WHERE recipient = $1 AND overtaken = 0)",
            recipient_)
      .next(untaken, latest);
  if (untaken >= kMaxUntaken && now() - latest < 24h) return 0;

  const std::int64_t used =
      db_.value<std::int64_t>("SELECT made FROM recipients WHERE name = $1 AND minute > $2",
                              recipient_, now() - 60s)
          .value_or(0);
  if (limit > 0 && used >= limit) return 0;
  if (limit == 0) {
    return db_
        .value<std::int64_t>("SELECT 1 FROM outbox WHERE recipient = $1 AND notice = ''",
                             recipient_)
        .value_or(0);
  }
  const std::int64_t waiting = *db_.value<std::int64_t>(
      "SELECT count(*) FROM outbox WHERE recipient = $1 AND notice = ''", recipient_);
  return waiting > limit - used ? waiting : std::min<std::int64_t>(waiting, 1);
}

std::string Outbox::make_notice(std::int64_t size, std::uint32_t limit) {
  std::string id = Key::unique().hex();
  db_.run("INSERT INTO notices (id, recipient, made) VALUES ($1, $2, $3)", id, recipient_, now());
  db_.run(R"(UPDATE outbox SET notice = $2 WHERE recipient = $1 AND notice = '' AND entry IN
               (SELECT entry FROM outbox WHERE recipient = $1 AND notice = ''
                ORDER BY entry LIMIT $3))",
          recipient_, id, size);
  db_.run("UPDATE recipients SET minute = $2, made = 0 WHERE name = $1 AND minute <= $3",
          recipient_, now(), now() - 60s);
  // A summary uses up its minute.
  db_.run("UPDATE recipients SET made = made + $2 WHERE name = $1", recipient_,
          std::int64_t{size > 1 ? limit : 1});
  return id;
}

Notice Outbox::read_notice(const std::string& id) {
  Notice notice{id, *db_.value<std::int64_t>("SELECT failures FROM notices WHERE id = $1", id)};
  db_.query(R"(SELECT count(*) FILTER (WHERE action = 'new'),
                      count(*) FILTER (WHERE action = 'regressed')
               FROM outbox JOIN history ON id = entry WHERE recipient = $1 AND notice = $2)",
            recipient_, id)
      .next(notice.new_count, notice.regressed_count);
  auto rows = db_.query(R"(SELECT id, time, action, o.group_id FROM outbox o
                           JOIN history ON id = entry WHERE recipient = $1 AND notice = $2
                           ORDER BY action DESC, id LIMIT $3)",
                        recipient_, id, kMaxListed);
  for (HistoryEntry e; rows.next(e.id, e.time, e.action, e.group);) notice.entries.push_back(e);
  return notice;
}

void Outbox::release(std::chrono::seconds pause) {
  // With no pause it is 0, which has passed by any host's clock.
  db_.run("UPDATE recipients SET holder = '', held_until = $3 WHERE name = $1 AND holder = $2",
          recipient_, holder_, pause > 0s ? now() + pause : Time{});
}

}  // namespace crashfold::store
