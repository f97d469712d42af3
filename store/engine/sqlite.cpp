#include "store/engine/sqlite.h"

#include <sqlite3.h>

#include <system_error>

#include "proto/text.h"
#include "store/errors.h"

namespace crashfold::store {
namespace {

constexpr int kBusyTimeoutMs = 120'000;

std::string_view way_out(int code) {
  switch (code) {
    case SQLITE_BUSY:
      return "\n  Another process has held it for two minutes. Try again when that one is done.";
    case SQLITE_FULL:
      return "\n  Free some space and try again: what is stored already won't count twice.";
    case SQLITE_CORRUPT:
      return "\n  Restore it from a backup, or name another database with --db.";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
      return "\n  Check that you may write to it and to its folder, or name another with --db.";
    default:
      return "";
  }
}

class Statement final : public Cursor {
 public:
  Statement(const Sqlite& db, sqlite3_stmt* statement) : db_(db), statement_(statement) {}
  Statement(const Statement&) = delete;
  ~Statement() override { sqlite3_reset(statement_); }

  /// `keeping` is SQLITE_STATIC if the arguments outlive the statement's use.
  void bind(std::span<const int> positions, Arguments arguments, sqlite3_destructor_type keeping) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      // One that the SQL doesn't name has no position, which SQLite refuses.
      bind(i < positions.size() ? positions[i] : 0, arguments[i], keeping);
    }
  }

  void bind(int position, const Argument& value, sqlite3_destructor_type keeping) {
    int result = SQLITE_OK;
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      result = sqlite3_bind_int64(statement_, position, *number);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      result = sqlite3_bind_text64(statement_, position, text->empty() ? "" : text->data(),
                                   text->size(), keeping, SQLITE_UTF8);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      result =
          sqlite3_bind_blob64(statement_, position, blob->bytes.empty() ? "" : blob->bytes.data(),
                              blob->bytes.size(), keeping);
    } else {
      result = sqlite3_bind_null(statement_, position);
    }
    if (result != SQLITE_OK) db_.fail();
  }

  bool step() override {
    const int result = sqlite3_step(statement_);
    if (result != SQLITE_ROW && result != SQLITE_DONE) db_.fail();
    return result == SQLITE_ROW;
  }

  [[nodiscard]] bool is_null(int column) const override {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
  }

  [[nodiscard]] std::int64_t integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }

  [[nodiscard]] std::string_view bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

  [[nodiscard]] std::int64_t changes() const override { return sqlite3_changes(db_.handle()); }

 private:
  const Sqlite& db_;
  sqlite3_stmt* statement_;
};

}  // namespace

Sqlite::Sqlite(std::string path, Mode mode)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  // Its count of memory takes a lock for every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* handle = nullptr;
  std::string name = path_;
  if (mode != Mode::shared) {
    name = "file:";
    for (const unsigned char c : path_) name += fmt::format("%{:02x}", c);
    name += mode == Mode::immutable ? "?immutable=1" : "?vfs=unix-none";
  }
  const int flags =
      mode == Mode::shared ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
  const int result = sqlite3_open_v2(name.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (result != SQLITE_OK) fail();
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);
}

void Sqlite::script(const std::string& sql) {
  if (sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Sqlite::fail() const {
  const int code = sqlite3_errcode(handle());
  std::string cause = sqlite3_errmsg(handle());
  if (const int system = sqlite3_system_errno(handle());
      system != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)) {
    cause += ": " + std::generic_category().message(system);
  }
  throw Unavailable(fmt::format("{}: {}{}", path_, cause, way_out(code)));
}

const Sqlite::Prepared& Sqlite::prepare(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle(), sql, -1, &statement, nullptr) != SQLITE_OK) fail();
  Prepared prepared{{statement, sqlite3_finalize}, {}};
  for (int number = 1; number <= sqlite3_bind_parameter_count(statement); ++number) {
    prepared.positions.push_back(
        sqlite3_bind_parameter_index(statement, fmt::format("${}", number).c_str()));
  }
  return statements_.emplace(sql, std::move(prepared)).first->second;
}

std::unique_ptr<Cursor> Sqlite::query(const char* sql, Arguments arguments) {
  const Prepared& prepared = prepare(sql);
  auto statement = std::make_unique<Statement>(*this, prepared.statement.get());
  statement->bind(prepared.positions, arguments, SQLITE_TRANSIENT);
  return statement;
}

void Sqlite::each(const char* sql, size_t count, const ArgumentsOf& arguments, const Read& read) {
  if (count == 0) return;
  const Prepared& prepared = prepare(sql);
  for (size_t i = 0; i < count; ++i) {
    Statement statement(*this, prepared.statement.get());
    statement.bind(prepared.positions, arguments(i), SQLITE_STATIC);
    read(i, statement);
  }
}

bool Sqlite::in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }

void Sqlite::begin(Access access) {
  if (access == Access::write && !has_written_) {
    script("PRAGMA cache_size = -32000");  // For all the pages that a batch changes.
    has_written_ = true;
  }
  is_writing_ = access == Access::write;
  if (is_writing_) refuse_if_moved();
  // A deferred transaction that starts to write fails at once if another has, instead of waiting.
  query(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN", {})->step();
}

void Sqlite::flush() {
  if (const int result = sqlite3_db_cacheflush(handle()); result != SQLITE_OK) {
    throw Unavailable(fmt::format("{}: {}{}", path_, sqlite3_errstr(result), way_out(result)));
  }
}

void Sqlite::commit() {
  query("COMMIT", {})->step();
  if (is_writing_) refuse_if_moved();
}

/// Writing to a file that has lost its name succeeds, and nobody would ever read it.
void Sqlite::refuse_if_moved() {
  int has_moved = 0;
  sqlite3_file_control(handle(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
  if (has_moved == 0) return;
  // The WAL stays behind under the old name, so what it holds must go with the file.
  sqlite3_wal_checkpoint_v2(handle(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  throw Unavailable(
      fmt::format("{}: the database was deleted, moved or replaced while it was open.\n"
                  "  Put it back, or start crashfold again to use what is there now.",
                  path_));
}

void Sqlite::roll_back() noexcept { sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr); }

// Deleted rows linger in free pages and in the WAL.
void Sqlite::wipe() {
  script("VACUUM");
  const auto is_blocked = query("PRAGMA wal_checkpoint(TRUNCATE)", {});
  if (is_blocked->step() && is_blocked->integer(0) != 0) {
    crashfold::fail(
        "{}: the crashes are forgotten, but a reader keeps their bytes in the file.\n"
        "  When it is done, run: crashfold forget --yes --until 1970-01-02",
        path_);
  }
}

void Sqlite::compact() { script("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"); }

Size Sqlite::size() {
  const auto row = query(R"(SELECT page_count * page_size, (page_count - freelist_count) * page_size
                            FROM pragma_page_count, pragma_freelist_count, pragma_page_size)",
                         {});
  row->step();
  return {row->integer(0), row->integer(1)};
}

std::vector<std::string> Sqlite::damage() {
  std::vector<std::string> lines;
  try {
    for (const auto rows = query("PRAGMA integrity_check(10)", {}); rows->step();) {
      for (const std::string_view line : split(rows->bytes(0), '\n')) {
        if (line != "ok" && !line.starts_with("***")) lines.emplace_back(line);
      }
    }
  } catch (const Unavailable&) {
    if (sqlite3_errcode(handle()) != SQLITE_CORRUPT) throw;
    lines.emplace_back(sqlite3_errmsg(handle()));
  }
  return lines;
}

void Sqlite::back_up(const std::string& file, const std::function<bool()>& go_on) {
  constexpr int kStepsPerLook = 1000;
  std::function<bool()> asked = go_on;
  sqlite3_progress_handler(
      handle(), kStepsPerLook,
      [](void* ask) { return (*static_cast<std::function<bool()>*>(ask))() ? 0 : 1; }, &asked);
  char* sql = sqlite3_mprintf("VACUUM INTO %Q", file.c_str());
  const int result = sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr);
  sqlite3_free(sql);
  sqlite3_progress_handler(handle(), 0, nullptr, nullptr);
  if (result != SQLITE_OK) crashfold::fail("no backup was made: {}", sqlite3_errmsg(handle()));
}

}  // namespace crashfold::store
