#pragma once

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "proto/key.h"
#include "proto/time.h"
#include "store/engine/engine.h"

namespace crashfold::store {

inline Argument argument(std::optional<std::int64_t> value) {
  return value ? Argument(*value) : Argument();
}
inline Argument argument(std::string_view value) { return value; }
inline Argument argument(Blob value) { return value; }
inline Argument argument(Time value) { return value.time_since_epoch().count(); }
inline Argument argument(const Key& value) {
  return Blob{{reinterpret_cast<const char*>(value.bytes.data()), value.bytes.size()}};
}

/// Texts and keys must outlive the result.
template <typename... Values>
std::array<Argument, sizeof...(Values)> arguments(const Values&... values) {
  return {argument(values)...};
}

/// A running statement. One text of SQL can run only once at a time.
class Rows {
 public:
  explicit Rows(std::unique_ptr<Cursor> cursor)
      : cursor_(cursor.get()), owned_(std::move(cursor)) {}
  explicit Rows(Cursor& cursor) : cursor_(&cursor) {}

  /// Reads the next row's columns into `targets`, in order. False after the last.
  template <typename... Targets>
  bool next(Targets&... targets) {
    if (!cursor_->step()) return false;
    [[maybe_unused]] int column = 0;
    (read(column++, targets), ...);
    return true;
  }

  /// Runs a statement that has no rows. Returns how many it changed.
  std::int64_t finish() {
    cursor_->step();
    return cursor_->changes();
  }

 private:
  void read(int column, std::string& target) { target = cursor_->bytes(column); }
  void read(int column, Key& target);
  void read(int column, Time& target) { target = Time(Time::duration(cursor_->integer(column))); }
  void read(int column, std::optional<std::int64_t>& target);
  template <std::integral Number>
  void read(int column, Number& target) {
    target = static_cast<Number>(cursor_->integer(column));
  }

  Cursor* cursor_;
  std::unique_ptr<Cursor> owned_;
};

class Sqlite;

/// A SQLite or PostgreSQL database. SQL is what both understand; store/engine/postgres/dialect.h
/// has the few exceptions. It is given as a literal, whose address finds its prepared statement,
/// and names its arguments $1, $2… Rows come in no order but that of ORDER BY. Failures throw
/// `Error`.
class Connection {
 public:
  /// Opens a PostgreSQL URL, an existing file or ":memory:", without reading or locking it.
  explicit Connection(const std::string& location, Access access = Access::write);

  Connection(std::string path, std::unique_ptr<Engine> engine)
      : path_(std::move(path)), engine_(std::move(engine)) {}

  template <typename... Values>
  Rows query(const char* sql, const Values&... values) {
    return Rows(engine_->query(sql, arguments(values...)));
  }

  /// The first column of the first row.
  template <typename Value, typename... Values>
  std::optional<Value> value(const char* sql, const Values&... values) {
    Value result{};
    return query(sql, values...).next(result) ? std::optional(std::move(result)) : std::nullopt;
  }

  /// Returns how many rows it changed.
  template <typename... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    return query(sql, values...).finish();
  }

  /// Runs `sql` with the `arguments` of each item, without waiting for a server between them, and
  /// gives `read` the item and its `Rows`. Needs a transaction. The callbacks can't run SQL.
  template <typename Items, typename ArgumentsOf, typename Read>
  void query_each(const char* sql, const Items& items, ArgumentsOf arguments_of, Read read) {
    auto sent = items.begin();
    auto answered = items.begin();
    decltype(arguments_of(*sent)) current;
    engine_->each(
        sql, items.size(), [&](size_t) { return Arguments(current = arguments_of(*sent++)); },
        [&](size_t, Cursor& cursor) { read(*answered++, Rows(cursor)); });
  }

  template <typename Items, typename ArgumentsOf>
  void run_each(const char* sql, const Items& items, ArgumentsOf arguments_of) {
    query_each(sql, items, arguments_of, [](const auto&, Rows rows) { rows.finish(); });
  }

  /// Runs `sql` with rows of integers in place of its "{}", many to a statement.
  template <size_t kColumns>
  void insert_rows(const char* sql, const std::vector<std::array<std::int64_t, kColumns>>& rows) {
    if (!rows.empty()) insert_rows(sql, kColumns, {rows[0].data(), rows.size() * kColumns});
  }

  /// Runs several statements, which aren't kept.
  void script(const std::string& sql) { engine_->script(sql); }

  /// For messages: a URL lacks its password.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Engine& engine() const { return *engine_; }
  /// Null on PostgreSQL.
  [[nodiscard]] Sqlite* sqlite() const;

  /// Has `check` called at the start of each writer's turn, which it may refuse by throwing.
  void guard_writing(void (*check)(Connection&)) { guard_ = check; }

 private:
  friend class Transaction;

  void insert_rows(const char* sql, size_t columns, std::span<const std::int64_t> values);

  std::string path_;
  /// By pattern and number of rows. The engine knows a statement by its address.
  std::map<std::pair<const char*, size_t>, std::string> row_statements_;
  std::unique_ptr<Engine> engine_;
  void (*guard_)(Connection&) = nullptr;
};

/// Rolls back unless it was committed. A reader sees one moment; a writer waits for its turn.
/// One that begins within another is part of that one.
class Transaction {
 public:
  Transaction(Connection& connection, Access access);
  Transaction(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Engine& engine_;
  bool is_outermost_;
};

}  // namespace crashfold::store
