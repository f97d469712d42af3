#include "store/upkeep/upkeep.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/engine/open.h"
#include "store/engine/url.h"
#include "store/errors.h"
#include "store/upkeep/check.h"
#include "store/upkeep/copy.h"

namespace crashfold::store {
namespace {

/// What thinning frees: an occurrence and its share of `stack_hosts`, less its fingerprint.
/// Measured: 12 bytes with few hosts, and 24 with 5,000.
constexpr std::int64_t kUsualBytesFreed = 17;
/// A pass expects more, since too little thinning can be made up for and too much can't.
constexpr std::int64_t kMostBytesFreed = 50;

Connection open_existing(const Path& database, Migrate migrates = Migrate::yes) {
  if (database.empty()) fail("HOME is not set, so name a database with --db PATH");
  Connection db = open_database(database, Access::read, migrates);
  if (db.path() == ":memory:") {
    fail("{}: there is no database. Name one with --db PATH", without_password(database.native()));
  }
  return db;
}

Census census_of(Connection& db) {
  Census census{.bytes = db.engine().size().stored};
  db.query("SELECT sum(count), count(DISTINCT group_id) FROM stacks")
      .next(census.crashes, census.groups);
  return census;
}

/// With a twentieth to spare, so that the next crash doesn't call for another pass.
Thinning thinning_to_fit(Connection& db, std::int64_t limit, std::int64_t bytes_each) {
  const std::int64_t used = db.engine().size().used;
  if (limit == 0 || used <= limit) return {.most = 0};
  return thinning_of_oldest(db, (used - limit + limit / 20) / bytes_each + 1);
}

/// A file that is yet to get its name, and is removed under the one that it has meanwhile.
class Draft {
 public:
  explicit Draft(Path file)
      : file_(std::move(file)),
        path_(absolute(file_).parent_path() / fmt::format(".{}.tmp", Key::unique().hex())),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
    if (!descriptor_) fail_errno("{}", file_.native());
  }
  Draft(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  [[nodiscard]] const Path& path() const { return path_; }

  /// Unlike a rename, a link replaces nothing.
  void publish() const {
    if (fsync(descriptor_.get()) != 0 || link(path_.c_str(), file_.c_str()) != 0) {
      fail_errno("{}", file_.native());
    }
    const Descriptor folder(open(path_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    if (folder) fsync(folder.get());
  }

 private:
  Path file_;
  Path path_;
  Descriptor descriptor_;
};

}  // namespace

Copied back_up(const Path& database, const Path& file, const std::function<bool()>& go_on) {
  Connection db = open_existing(database, Migrate::no);
  if (std::error_code unreachable; exists(symlink_status(file, unreachable))) {
    fail("{}: it exists, and a backup replaces nothing. Name a new file", file.native());
  }
  const Draft draft(file);
  db.engine().back_up(draft.path(), go_on);
  Connection copy(draft.path());
  Copied result{census_of(copy), file};
  draft.publish();
  return result;
}

Upkeep::Upkeep(const Path& database) : db_(open_existing(database)) {}

Copied Upkeep::copy_to(const std::string& url) {
  if (is_postgres_url(db_.path()) || !is_postgres_url(url)) {
    fail(
        "copy takes a SQLite database to PostgreSQL:\n"
        "  crashfold db copy --db FILE postgresql://USER@HOST/NAME");
  }
  copy_tables(open_existing(db_.path()), open_database(url, Access::write));
  Connection copy = open_existing(url);
  return {census_of(copy), without_password(url)};
}

Checked Upkeep::check() {
  std::vector<std::string> problems = problems_of(db_);
  if (!problems.empty()) return {.problems = std::move(problems)};
  return {census_of(db_), true};
}

Pruned Upkeep::thin(const Limits& limits, const Pace& pace) { return reduce(limits, pace, false); }

Pruned Upkeep::prune(const Limits& limits, const Pace& pace) { return reduce(limits, pace, true); }

Pruned Upkeep::reduce(const Limits& limits, const Pace& pace, bool rewrites) {
  Pruned result{.bytes_before = db_.engine().size().stored};
  if (limits.age.count() > 0) result.thinned = store::thin(db_, {now() - limits.age}, pace);
  while (pace.go_on()) {
    if (rewrites) db_.engine().compact();
    const std::int64_t thinned =
        store::thin(db_, thinning_to_fit(db_, limits.bytes, kMostBytesFreed), pace);
    result.thinned += thinned;
    if (thinned > 0) continue;
    result.over_limit = limits.bytes > 0 && db_.engine().size().used > limits.bytes && pace.go_on();
    break;
  }
  static_cast<Census&>(result) = census_of(db_);
  return result;
}

Pruned Upkeep::foresee(const Limits& limits) {
  const Transaction moment(db_, Access::read);
  Pruned result{census_of(db_), thinning_to_fit(db_, limits.bytes, kUsualBytesFreed).most};
  result.bytes_before = result.bytes;
  if (limits.age.count() > 0) {
    result.thinned = std::max(result.thinned, count_thinnable(db_, {now() - limits.age}));
  }
  return result;
}

}  // namespace crashfold::store
