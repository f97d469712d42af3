#pragma once

// What a database engine gives to store/engine/connection.h, which is what the rest of the store
// uses.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace crashfold::store {

enum class Access : std::uint8_t { read, write };

/// Bytes that aren't text. Only these go in a BLOB column, and they go in no other.
struct Blob {
  std::string_view bytes;
};

/// A value for $1, $2… Only an integer may be null. It owns nothing.
using Argument = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;
using Arguments = std::span<const Argument>;

/// The answer to a statement. A null reads as 0, or as no bytes.
class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Moves to the next row. False after the last.
  virtual bool step() = 0;
  [[nodiscard]] virtual bool is_null(int column) const = 0;
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  /// Of a text or a blob, until the next step.
  [[nodiscard]] virtual std::string_view bytes(int column) const = 0;
  /// How many rows the statement changed, once it has been stepped.
  [[nodiscard]] virtual std::int64_t changes() const = 0;
};

/// In bytes.
struct Size {
  std::int64_t stored = 0;
  std::int64_t used = 0;  ///< Without the room that new rows can have.
};

/// One session with a database. Failures throw `Unavailable`.
class Engine {
 public:
  using ArgumentsOf = std::function<Arguments(size_t)>;
  using Read = std::function<void(size_t, Cursor&)>;

  virtual ~Engine() = default;

  virtual std::unique_ptr<Cursor> query(const char* sql, Arguments arguments) = 0;
  /// Runs `sql` `count` times within a transaction. The callbacks can't use the database.
  virtual void each(const char* sql, size_t count, const ArgumentsOf& arguments,
                    const Read& read) = 0;
  virtual void script(const std::string& sql) = 0;

  [[nodiscard]] virtual bool in_transaction() const = 0;
  virtual void begin(Access access) = 0;
  /// Writes out what the transaction has changed so far, where the engine would hold it back.
  virtual void flush() {}
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;

  /// Removes what is left of deleted rows. Can't be part of a transaction.
  virtual void wipe() = 0;
  /// Gives unused room back to the file system. Can't be part of a transaction.
  virtual void compact() = 0;
  virtual Size size() = 0;
  /// What the engine finds wrong with its own pages and indexes, a line each.
  virtual std::vector<std::string> damage() = 0;
  /// Fills an empty file with a SQLite database of one moment, unless `go_on` turns false.
  virtual void back_up(const std::string& file, const std::function<bool()>& go_on) = 0;
};

}  // namespace crashfold::store
