#pragma once

#include <unordered_map>
#include <vector>

#include "store/engine/engine.h"

struct sqlite3;
struct sqlite3_stmt;

namespace crashfold::store {

class Sqlite final : public Engine {
 public:
  /// The last two only read, and create no file. `immutable` also leaves out the WAL.
  enum class Mode : std::uint8_t { shared, unlocked, immutable };

  /// Opens an existing file, or ":memory:", without reading or locking it.
  explicit Sqlite(std::string path, Mode mode = Mode::shared);

  std::unique_ptr<Cursor> query(const char* sql, Arguments arguments) override;
  void each(const char* sql, size_t count, const ArgumentsOf& arguments, const Read& read) override;
  void script(const std::string& sql) override;
  [[nodiscard]] bool in_transaction() const override;
  void begin(Access access) override;
  void flush() override;
  void commit() override;
  void roll_back() noexcept override;
  void wipe() override;
  void compact() override;
  Size size() override;
  std::vector<std::string> damage() override;
  void back_up(const std::string& file, const std::function<bool()>& go_on) override;

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  /// Throws the last failure.
  [[noreturn]] void fail() const;

 private:
  struct Prepared {
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement;
    std::vector<int> positions;  ///< Of $1, $2…, which SQLite numbers by first appearance.
  };

  void refuse_if_moved();
  const Prepared& prepare(const char* sql);

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::unordered_map<const char*, Prepared> statements_;
  bool has_written_ = false;
  bool is_writing_ = false;
};

}  // namespace crashfold::store
