#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "parser/exports/table.h"
#include "parser/limits.h"
#include "parser/scanner.h"
#include "parser/unwrapper.h"

namespace crashfold {

/// The parser's first stage. It reads the export of a log system as the text that was logged, and
/// hands any other text to the scanner as it is.
class Exports {
 public:
  Exports(Scanner& scanner, Unwrapper& unwrapper, std::function<void()> gap)
      : scanner_(scanner), unwrapper_(unwrapper), gap_(std::move(gap)) {}

  void feed(std::string_view bytes);
  /// Reads the whole records that it holds.
  void catch_up();
  void finish();

  /// With 0, all is taken for plain text.
  void limit(size_t bytes) { most_held_ = bytes / kBytesForByte; }

  [[nodiscard]] size_t held_bytes() const { return held_.size(); }
  [[nodiscard]] bool is_export() const { return is_confirmed_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  /// A table takes this many times its text's size.
  static constexpr size_t kBytesForByte = 4;
  static constexpr size_t kBatchBytes = 4 << 20;

  void tell_kind(std::string_view head, bool must_decide);
  void read_held(size_t size, bool has_ended);
  void give(const exports::Table& table);
  void go_on_as_text();

  Scanner& scanner_;
  Unwrapper& unwrapper_;
  std::function<void()> gap_;
  exports::Table (*read_)(std::string_view text, bool has_ended) = nullptr;
  std::string held_;
  size_t header_ =
      0;  ///< What begins `held_` and has been read, but each batch needs: a CSV's names.
  std::string text_column_;
  std::string problem_;
  size_t batch_ = kBatchBytes;
  size_t most_held_ = limits::kSortedBytes / kBytesForByte;
  size_t size_when_read_ = 0;
  size_t lines_wanted_ = 0;
  bool is_text_ = false;
  bool is_confirmed_ = false;
};

}  // namespace crashfold
