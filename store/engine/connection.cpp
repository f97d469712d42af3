#include "store/engine/connection.h"

#include <algorithm>

#include "store/engine/postgres/engine.h"
#include "store/engine/sqlite.h"
#include "store/engine/url.h"

namespace crashfold::store {

void Rows::read(int column, std::optional<std::int64_t>& target) {
  target = cursor_->is_null(column) ? std::nullopt : std::optional(cursor_->integer(column));
}

void Rows::read(int column, Key& target) {
  std::ranges::copy(cursor_->bytes(column).substr(0, target.bytes.size()), target.bytes.begin());
}

Connection::Connection(const std::string& location, Access access)
    : path_(without_password(location)),
      engine_(is_postgres_url(location) ? postgres::connect(location, access)
                                        : std::make_unique<Sqlite>(location)) {}

void Connection::insert_rows(const char* sql, size_t columns,
                             std::span<const std::int64_t> values) {
  std::vector<Argument> own;
  for (const size_t rows : {32, 1}) {
    const size_t size = rows * columns;
    std::string& statement = row_statements_[{sql, rows}];
    if (statement.empty()) {
      std::string list = "(";
      for (size_t i = 1; i <= size; ++i)
        list += fmt::format("${}{}", i, i == size ? ")" : i % columns == 0 ? "), (" : ", ");
      statement = fmt::format(fmt::runtime(sql), list);
    }
    const auto next = [&](size_t i) {
      own.assign(values.begin() + std::ptrdiff_t(i * size),
                 values.begin() + std::ptrdiff_t((i + 1) * size));
      return Arguments(own);
    };
    engine_->each(statement.c_str(), values.size() / size, next,
                  [](size_t, Cursor& cursor) { cursor.step(); });
    values = values.last(values.size() % size);
  }
}

Sqlite* Connection::sqlite() const { return dynamic_cast<Sqlite*>(engine_.get()); }

Transaction::Transaction(Connection& connection, Access access)
    : engine_(connection.engine()), is_outermost_(!engine_.in_transaction()) {
  if (!is_outermost_) return;
  engine_.begin(access);
  try {
    if (access == Access::write && connection.guard_ != nullptr) connection.guard_(connection);
  } catch (...) {
    engine_.roll_back();
    throw;
  }
}

Transaction::~Transaction() {
  if (is_outermost_ && engine_.in_transaction()) engine_.roll_back();
}

void Transaction::commit() {
  if (is_outermost_) engine_.commit();
}

}  // namespace crashfold::store
