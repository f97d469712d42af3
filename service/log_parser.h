#pragma once

#include <functional>

#include "input/encoding.h"
#include "parser/parser.h"

namespace crashfold {

/// Parses one log, in the encoding that `head` shows, and gives its crashes their source and time.
class LogParser {
 public:
  using Sink =
      std::function<void(Crash&&, const std::string& source, std::optional<Time> modified)>;

  LogParser(std::string source, std::string_view head, Sink sink)
      : source_(std::move(source)),
        transcoder_(head),
        parser_([this, sink = std::move(sink)](Crash&& crash) {
          sink(std::move(crash), source_, modified_);
        }) {}

  void feed(std::string_view bytes, std::optional<Time> modified) {
    modified_ = modified;
    parser_.feed(transcoder_.convert(bytes));
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  Parser& parser() { return parser_; }

 private:
  std::string source_;
  std::optional<Time> modified_;
  Transcoder transcoder_;
  Parser parser_;
};

}  // namespace crashfold
