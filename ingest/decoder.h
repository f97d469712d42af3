#pragma once

#include <functional>
#include <memory>

#include "ingest/source.h"
#include "input/stream.h"
#include "parser/parser.h"
#include "proto/requests.h"

namespace crashfold {

/// Turns one input's bytes into crashes, whichever way they came. It tells their kind from the
/// first of them: text, the handler's records, or bundles. No bytes make it throw.
class Decoder {
 public:
  struct Sinks {
    std::function<void(Crash&&)> crash;
    std::function<void(Submit&&)> bundle;  ///< If there is none, all is taken for text.
    FailureSink failure;                   ///< The message doesn't name the input.
  };

  /// Reads one kind of input.
  class Reader {
   public:
    virtual ~Reader() = default;
    virtual void feed(std::string_view bytes) = 0;
    virtual void pause() {}
    virtual ParseSummary finish(bool is_cut) = 0;
    virtual ParseSummary leave() { return finish(true); }
    [[nodiscard]] virtual size_t held_bytes() const = 0;
  };

  Decoder(Source source, Sinks sinks, Parser::Identity identity = {});
  Decoder(const Decoder&) = delete;

  static bool is_text(std::string_view head);

  /// If the input is text, `set_up` gets its parser before any of it.
  void on_text(std::function<void(Parser&)> set_up) { set_up_ = std::move(set_up); }

  /// The bytes may be cut anywhere.
  void feed(std::string_view bytes);
  /// For a caller that has read the input itself, as a dump must be.
  void add(Crash&& crash) const { sinks_.crash(std::move(crash)); }
  /// See `Parser::pause`.
  void pause();
  /// The input has ended. If it `is_cut`, that has been reported, and a last part is no failure.
  ParseSummary finish(bool is_cut = false);
  /// See `Parser::leave`.
  ParseSummary leave();

  [[nodiscard]] size_t held_bytes() const {
    return head_.size() + (reader_ ? reader_->held_bytes() : 0);
  }
  /// A file that is followed changes as it is read.
  Source& source() { return source_; }

 private:
  void begin(std::string_view head);

  Source source_;
  Sinks sinks_;
  Parser::Identity identity_;
  std::function<void(Parser&)> set_up_;
  std::string head_;  ///< Until it is enough to tell the kind by.
  std::unique_ptr<Reader> reader_;
};

}  // namespace crashfold
