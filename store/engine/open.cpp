#include "store/engine/open.h"

#include <endian.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>

#include "os/folder.h"
#include "proto/error.h"
#include "store/engine/postgres/dialect.h"
#include "store/engine/schema.h"
#include "store/engine/sqlite.h"
#include "store/engine/url.h"
#include "store/errors.h"

namespace crashfold::store {
namespace {

constexpr std::uint32_t kApplicationId = 0x43466c64;  // "CFld"

/// ext2 to 4, XFS, Btrfs, ZFS, F2FS, bcachefs, JFS, ReiserFS, NILFS, overlayfs, aufs, eCryptfs,
/// tmpfs, ramfs, UBIFS, FAT, exFAT, NTFS and WSL's. There is a new network file system every year.
constexpr auto kLocalFileSystems = std::to_array<std::uint32_t>(
    {0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x3153464a, 0x52654973,
     0x3434, 0x794c7630, 0x61756673, 0xf15f, 0x01021994, 0x858458f6, 0x24051905, 0x4d44, 0x2011bab0,
     0x7366746e, 0x53464846});

void check_identity(const Connection& db, std::uint32_t application, std::uint32_t version) {
  if (application != kApplicationId) {
    fail("{}: not a crashfold database, so it is left as it is.\n  Name another with --db PATH.",
         db.path());
  }
  if (version > migrations().size()) {
    fail(
        "{}: written by a newer crashfold (schema {}; this one reads up to {}), so it is left as "
        "it "
        "is.\n  Upgrade crashfold, or name another database with --db PATH.",
        db.path(), version, migrations().size());
  }
}

/// Judges the file by its first bytes: any query could roll back its journal or create its WAL.
/// It reads through SQLite's descriptor, since closing another would drop this process's locks.
void check_header(const Connection& db) {
  constexpr size_t kVersionWord = 15;
  constexpr size_t kApplicationWord = 17;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(db.sqlite()->handle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  std::array<std::uint32_t, kApplicationWord + 1> words{};
  const int result = file->pMethods->xRead(file, words.data(), sizeof words, 0);
  if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) fail_errno("{}", db.path());
  check_identity(db, be32toh(words[kApplicationWord]), be32toh(words[kVersionWord]));
}

/// The WAL may hold a newer header than the file does. Call it within a transaction.
std::uint32_t checked_version(Connection& db) {
  const std::uint32_t version = *db.value<std::uint32_t>("PRAGMA user_version");
  const std::uint32_t application = *db.value<std::uint32_t>("PRAGMA application_id");
  const bool blank = version == 0 && db.value<int>("SELECT count(*) FROM sqlite_master") == 0;
  if (!blank) check_identity(db, application, version);
  return version;
}

void migrate(Connection& db) {
  if (const Transaction look(db, Access::read); checked_version(db) == migrations().size()) return;
  Transaction transaction(db, Access::write);
  // Another process may have been first.
  for (const auto& [sql, finish] : migrations().subspan(checked_version(db))) {
    db.script(sql);
    if (finish != nullptr) finish(db);
  }
  db.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                        migrations().size()));
  transaction.commit();
}

/// Call it within a transaction.
std::uint32_t postgres_version(Connection& db) {
  std::int64_t tables = 0;
  bool is_ours = false;
  db.query(R"(SELECT count(*), bool_or(tablename = 'crashfold_schema') FROM pg_tables
              WHERE schemaname = current_schema())")
      .next(tables, is_ours);
  if (tables == 0) return 0;
  const auto version =
      is_ours ? db.value<std::uint32_t>("SELECT version FROM crashfold_schema") : std::nullopt;
  check_identity(db, version ? kApplicationId : 0, version.value_or(0));
  return version.value_or(0);
}

/// When a site upgrades its hubs one by one, the old ones must not write to the new schema.
void refuse_newer_schema(Connection& db) {
  if (db.value<size_t>("SELECT version FROM crashfold_schema") == migrations().size()) return;
  throw Unavailable(fmt::format(
      "{}: a newer crashfold has changed its schema.\n  Upgrade this one too.", db.path()));
}

Connection open_postgres(const std::string& url, Access access, Migrate migrates) {
  Connection db(url, access);
  std::uint32_t version = 0;
  {
    const Transaction look(db, Access::read);
    version = postgres_version(db);
  }
  if (version == 0 && access == Access::read) {
    Connection empty(":memory:");
    migrate(empty);
    return empty;
  }
  if (version < migrations().size() && migrates == Migrate::yes) {
    Transaction transaction(db, Access::write);
    // Another hub may have been first.
    for (const auto& [sql, finish] : migrations().subspan(postgres_version(db))) {
      db.script(postgres::schema(sql));
      if (finish != nullptr) finish(db);
    }
    db.script(fmt::format(R"(CREATE TABLE IF NOT EXISTS crashfold_schema (version BIGINT NOT NULL);
                             DELETE FROM crashfold_schema;
                             INSERT INTO crashfold_schema VALUES ({}))",
                          migrations().size()));
    transaction.commit();
  }
  db.guard_writing(refuse_newer_schema);
  return db;
}

/// A WAL's users share memory, so they must all be on one host.
void choose_journal(Connection& db) {
  constexpr int kAttempts = 2000;
  const char* sql =
      is_on_network(db.path()) ? "PRAGMA journal_mode = DELETE" : "PRAGMA journal_mode = WAL";
  // This change doesn't wait for other writers by itself.
  for (int attempt = 1;; ++attempt) {
    const int result = sqlite3_exec(db.sqlite()->handle(), sql, nullptr, nullptr, nullptr);
    if (result == SQLITE_OK) return;
    if (result != SQLITE_BUSY || attempt == kAttempts) db.sqlite()->fail();
    sqlite3_sleep(5);
  }
}

/// SQLite would create it readable by all. Its journals take the mode that we give it.
void create_private(const Path& path) {
  create_private_folder(path.parent_path());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file) fail_errno("{}: can't create the database", path.native());
}

Connection open_sqlite(const Path& path, bool empty, Access access, Migrate migrates) {
  // An absolute path can't be taken for a URI, or for ":memory:".
  Connection db(empty && access == Access::read ? ":memory:" : absolute(path).native());
  if (!empty) check_header(db);

  sqlite3_db_config(db.sqlite()->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // A query reads most pages once, and a few reused buffers save it a third of its time.
  db.script("PRAGMA synchronous = FULL; PRAGMA cache_size = -500");
  // Before there is a WAL, so that the file's own header says whose it is.
  if (migrates == Migrate::yes) migrate(db);
  sqlite3_db_config(db.sqlite()->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);

  if (access == Access::write) choose_journal(db);
  db.script("PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 8000");
  // Even a reader needs a file for the WAL's index, and learns here whether it can have one.
  db.value<int>("SELECT count(*) FROM sqlite_master");
  return db;
}

bool is_full_or_read_only(const Path& path) {
  constexpr std::uint64_t kLeastRoom = 1 << 20;
  const Path folder = absolute(path).parent_path();
  std::error_code unknown;
  return access(path.c_str(), W_OK) != 0 || access(folder.c_str(), W_OK) != 0 ||
         space(folder, unknown).available < kLeastRoom;
}

/// Where we can't write, a writer is unlikely, so this reads the file and its WAL with no lock.
Connection open_without_writing(const Path& path, Migrate migrates) {
  std::error_code absent;
  const bool has_wal = file_size(Path(path) += "-wal", absent) > 0 && !absent;
  Connection db(path, std::make_unique<Sqlite>(
                          path, has_wal ? Sqlite::Mode::unlocked : Sqlite::Mode::immutable));
  db.script("PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY");
  const std::uint32_t version = checked_version(db);
  if (version == migrations().size() || migrates == Migrate::no) return db;
  // An older schema is migrated in a temporary copy, which nothing may then change.
  Connection copy(path, std::make_unique<Sqlite>(""));
  sqlite3_backup* backup =
      sqlite3_backup_init(copy.sqlite()->handle(), "main", db.sqlite()->handle(), "main");
  sqlite3_backup_step(backup, -1);
  if (sqlite3_backup_finish(backup) != SQLITE_OK) copy.sqlite()->fail();
  migrate(copy);
  copy.script("PRAGMA query_only = ON");
  return copy;
}

}  // namespace

bool is_on_network(const Path& path) {
  struct statfs status{};
  return statfs(path.c_str(), &status) == 0 &&
         std::ranges::count(kLocalFileSystems, static_cast<std::uint32_t>(status.f_type)) == 0;
}

Connection open_database(const Path& path, Access access, Migrate migrates) {
  if (is_postgres_url(path.native())) return open_postgres(path.native(), access, migrates);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) fail_errno("{}", path.native());
    if (access == Access::write) create_private(path);
  } else if (!S_ISREG(status.st_mode)) {
    fail("{}: not a regular file. --db names the database's own file.", path.native());
  }
  const bool empty = status.st_size == 0;
  try {
    return open_sqlite(path, empty, access, migrates);
  } catch (const Unavailable&) {
    if (access == Access::write || !is_full_or_read_only(path)) throw;
    return open_without_writing(absolute(path), migrates);
  }
}

}  // namespace crashfold::store
