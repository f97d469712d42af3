#include "store/upkeep/copy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proto/error.h"

namespace crashfold::store {
namespace {

/// A connection knows a statement by its address, so each has its own for all of the copy.
struct Table {
  std::string name;
  std::vector<std::string> types;
  bool has_identity = false;
  std::string count;
  std::string select;
  std::string insert;
};

Table table_named(Connection& source, const std::string& name) {
  Table table{.name = name};
  std::vector<std::string> columns;
  std::vector<std::string> arguments;
  auto rows = source.query("SELECT name, type, pk FROM pragma_table_info($1) ORDER BY cid", name);
  std::string column;
  std::string type;
  for (bool is_key = false; rows.next(column, type, is_key);) {
    table.types.push_back(type);
    table.has_identity |= is_key && column == "id" && type == "INTEGER";
    columns.push_back(column);
    arguments.push_back(fmt::format("${}", columns.size()));
  }
  table.count = "SELECT count(*) FROM " + name;
  table.select = fmt::format("SELECT {} FROM {}", fmt::join(columns, ", "), name);
  table.insert = fmt::format("INSERT INTO {} ({}) VALUES ({})", name, fmt::join(columns, ", "),
                             fmt::join(arguments, ", "));
  return table;
}

/// In the order of their creation, which puts each after those that it refers to.
std::vector<Table> tables_of(Connection& source) {
  std::vector<Table> tables;
  auto rows = source.query(R"(SELECT name FROM sqlite_master
                              WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid)");
  for (std::string name; rows.next(name);) tables.push_back(table_named(source, name));
  return tables;
}

Argument value_in(const Cursor& row, int column, std::string_view type) {
  if (row.is_null(column)) return {};
  if (type == "INTEGER") return row.integer(column);
  if (type == "BLOB") return Blob{row.bytes(column)};
  return row.bytes(column);
}

void copy_rows(const Table& table, Connection& source, Connection& target) {
  const std::int64_t count = *source.value<std::int64_t>(table.count.c_str());
  const std::unique_ptr<Cursor> rows = source.engine().query(table.select.c_str(), {});
  std::vector<Argument> values(table.types.size());
  const auto next_row = [&](size_t) {
    if (!rows->step())
      fail("{}: {} is damaged. See: crashfold db check", source.path(), table.name);
    for (int i = 0; i < std::ssize(values); ++i) values[i] = value_in(*rows, i, table.types[i]);
    return Arguments(values);
  };
  target.engine().each(table.insert.c_str(), count, next_row, [](size_t, Cursor&) {});
  const std::int64_t arrived = *target.value<std::int64_t>(table.count.c_str());
  if (arrived != count) {
    fail("{}: {} of {} rows arrived in {}, so nothing is copied", target.path(), arrived, count,
         table.name);
  }
}

/// Past the ids of deleted rows too, where SQLite remembers them.
void advance_identity(const Table& table, Connection& source, Connection& target) {
  const auto used =
      source.value<std::int64_t>("SELECT seq FROM sqlite_sequence WHERE name = $1", table.name);
  target.script(fmt::format(
      "SELECT setval(pg_get_serial_sequence('{0}', 'id'), greatest(max(id), {1}) + 1, false)"
      " FROM {0}",
      table.name, used.value_or(0)));
}

}  // namespace

void copy_tables(Connection source, Connection target) {
  const Transaction moment(source, Access::read);
  const std::vector<Table> tables = tables_of(source);

  Transaction transaction(target, Access::write);
  for (const Table& table : tables) {
    if (*target.value<std::int64_t>(table.count.c_str()) == 0) continue;
    fail(
        "{}: it is in use ({} has rows), so it is left as it is.\n"
        "  Copy to a new database, before any hub starts on it.",
        target.path(), table.name);
  }
  for (const Table& table : tables) {
    copy_rows(table, source, target);
    if (table.has_identity) advance_identity(table, source, target);
    target.script("ANALYZE " + table.name);
  }
  transaction.commit();
}

}  // namespace crashfold::store
