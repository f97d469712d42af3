#include "store/engine/postgres/engine.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "proto/text.h"
#include "store/engine/postgres/link.h"

namespace crashfold::store::postgres {
namespace {

/// How many statements are sent before their answers are read.
constexpr size_t kPipelineDepth = 5000;

// The server ends a writer that goes silent, which frees the lock. The lock's number is "CFld".
constexpr const char* kBeginWriting = R"(
  BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '1min';
  SELECT pg_advisory_xact_lock(1128688740))";
constexpr const char* kBeginReading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// Takes rows from the link as they are read, so that a scan needs no memory.
class Answer final : public Cursor {
 public:
  /// `unfinished` points to this one until it has all its rows.
  Answer(Link& link, Answer*& unfinished) : link_(link), unfinished_(unfinished) { fetch(); }
  Answer(const Answer&) = delete;

  ~Answer() override {
    try {
      while (unfinished_ == this) {
        waiting_.clear();
        fetch();
      }
    } catch (const std::exception&) {
      link_.close();  // The next statement finds that out.
    }
  }

  /// Frees the link for another statement.
  void hold_the_rest() {
    while (unfinished_ == this) fetch();
  }

  bool step() override {
    while (waiting_.empty() && unfinished_ == this) fetch();
    if (waiting_.empty()) {
      if (!is_whole_) link_.fail("an answer was cut short");
      return false;
    }
    row_ = std::move(waiting_.front());
    waiting_.pop_front();
    return true;
  }

  [[nodiscard]] bool is_null(int column) const override { return !row_.at(column); }

  [[nodiscard]] std::int64_t integer(int column) const override {
    const std::string_view text = bytes(column);
    return text == "t" ? 1 : parse_number(text).value_or(0);
  }

  [[nodiscard]] std::string_view bytes(int column) const override {
    const std::optional<std::string>& value = row_.at(column);
    return value ? std::string_view(*value) : "";
  }

  [[nodiscard]] std::int64_t changes() const override { return changes_; }

 private:
  void fetch() {
    unfinished_ = nullptr;
    std::optional<Part> part = link_.receive();
    is_whole_ = !part;
    if (!part) return;
    for (Row& row : part->rows) waiting_.push_back(std::move(row));
    changes_ = part->changes;
    unfinished_ = this;
  }

  Link& link_;
  Answer*& unfinished_;
  std::deque<Row> waiting_;
  Row row_;
  std::int64_t changes_ = 0;
  bool is_whole_ = false;
};

class Postgres final : public Engine {
 public:
  Postgres(const std::string& url, Access access) : link_(url, access) { link_.open(); }

  std::unique_ptr<Cursor> query(const char* sql, Arguments arguments) override {
    std::unique_ptr<Cursor> answer;
    on_link([&] {
      link_.send(sql, arguments);
      answer = std::make_unique<Answer>(link_, unfinished_);
    });
    return answer;
  }

  void each(const char* sql, size_t count, const ArgumentsOf& arguments,
            const Read& read) override {
    free_link();
    try {
      for (size_t first = 0; first < count; first += kPipelineDepth) {
        const size_t end = std::min(count, first + kPipelineDepth);
        link_.send_pipeline(sql, first, end, arguments);
        for (size_t i = first; i < end; ++i) {
          Answer answer(link_, unfinished_);
          answer.hold_the_rest();
          read(i, answer);
        }
        link_.end_pipeline();
      }
    } catch (...) {
      link_.close();  // Answers are still on their way.
      throw;
    }
  }

  void script(const std::string& sql) override {
    on_link([&] { link_.script(sql); });
  }

  [[nodiscard]] bool in_transaction() const override { return in_transaction_; }

  void begin(Access access) override {
    script(access == Access::write ? kBeginWriting : kBeginReading);
    in_transaction_ = true;
  }

  // If the link is lost now, the transaction may have been committed or not. It counts as failed,
  // and a crash that is sent again is known by its key.
  void commit() override {
    script("COMMIT");
    in_transaction_ = false;
  }

  void roll_back() noexcept override {
    try {
      if (link_.is_open()) script("ROLLBACK");
    } catch (const std::exception&) {
      link_.close();
    }
    in_transaction_ = false;
  }

  // The planner's statistics quote rows too.
  void wipe() override {
    const auto tables = query(R"(SELECT string_agg(quote_ident(tablename), ', ') FROM pg_tables
                                 WHERE schemaname = current_schema())",
                              {});
    tables->step();
    script(fmt::format("VACUUM (FULL, ANALYZE) {}", tables->bytes(0)));
  }

  void compact() override { wipe(); }

  // Deleting shrinks no table here, so the two that thinning empties are judged by their rows.
  Size size() override {
    const auto row = query(R"(
      SELECT sum(bytes), sum(bytes) FILTER (WHERE relname NOT IN ('occurrences', 'stack_hosts'))
        + 150 * (SELECT count(*) FROM occurrences) + 110 * (SELECT count(*) FROM stack_hosts)
      FROM pg_class, pg_total_relation_size(oid) AS bytes
      WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema())))",
                           {});
    row->step();
    return {row->integer(0), row->integer(1)};
  }

  // The server's own tool for that, pg_amcheck, needs its administrator.
  std::vector<std::string> damage() override { return {}; }

  void back_up(const std::string& /*file*/, const std::function<bool()>& /*go_on*/) override {
    fail("a PostgreSQL database is backed up by its own tools, such as pg_dump");
  }

 private:
  void free_link() {
    if (unfinished_ != nullptr) unfinished_->hold_the_rest();
  }

  /// Only using a connection shows that the server has restarted since it was last used.
  template <typename Attempt>
  void on_link(const Attempt& attempt) {
    free_link();
    if (in_transaction_ || link_.is_open()) {
      try {
        attempt();
        return;
      } catch (const Lost&) {
        if (in_transaction_) throw;
      }
    }
    link_.open();
    attempt();
  }

  Link link_;
  Answer* unfinished_ = nullptr;
  bool in_transaction_ = false;  ///< Stays set when the link is lost, until it is rolled back.
};

}  // namespace

std::unique_ptr<Engine> connect(const std::string& url, Access access) {
  return std::make_unique<Postgres>(url, access);
}

}  // namespace crashfold::store::postgres
