#pragma once

#include "correlate/second_handlers.h"
#include "correlate/witnesses.h"
#include "parser/closing_words.h"
#include "parser/draft.h"
#include "parser/event_keys.h"
#include "parser/parser.h"

namespace crashfold {

/// Makes crashes of finished drafts: says whose they are, gives them keys, and counts each death
/// once.
class Outlet {
 public:
  Outlet(Parser::Sink sink, Parser::Identity identity);

  void add(Draft& draft);

  /// See `Parser::keep_printings_apart`.
  void keep_printings_apart() { keeps_apart_ = true; }

  /// Empty until it is made, which only a reader of one job's log does.
  std::optional<ClosingWords>& closing_words() { return closing_words_; }
  /// At the log's end, before the witnesses settle.
  void read_closing_words();

  Witnesses& witnesses() { return witnesses_; }
  [[nodiscard]] size_t held_bytes() const { return witnesses_.held_bytes(); }
  ParseSummary& summary() { return summary_; }

 private:
  void add_one(Draft& draft);

  Parser::Sink sink_;
  EventKeys keys_;
  SecondHandlers handlers_;
  Witnesses witnesses_;
  std::optional<ClosingWords> closing_words_;
  ParseSummary summary_;
  bool keeps_apart_ = false;
};

}  // namespace crashfold
