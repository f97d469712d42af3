#include "ingest/decoder.h"

#include <utility>

#include "input/bundle.h"
#include "input/encoding.h"
#include "input/unpack.h"
#include "proto/record.h"
#include "proto/text.h"
#include "unwind/dump.h"

namespace crashfold {
namespace {

struct Opening {
  std::string_view head;
  const Decoder::Sinks& sinks;
  const Parser::Identity& identity;
  bool is_named;  ///< A failure will follow the input's name.
  const std::function<void(Parser&)>& set_up;
};

class TextReader final : public Decoder::Reader {
 public:
  explicit TextReader(const Opening& opening)
      : transcoder_(opening.head), parser_(opening.sinks.crash, opening.identity) {
    if (opening.set_up) opening.set_up(parser_);
  }

  void feed(std::string_view bytes) override { parser_.feed(transcoder_.convert(bytes)); }
  void pause() override { parser_.pause(std::chrono::steady_clock::now()); }
  ParseSummary finish(bool /*is_cut*/) override { return parser_.finish(); }
  ParseSummary leave() override { return parser_.leave(); }
  [[nodiscard]] size_t held_bytes() const override { return parser_.held_bytes(); }

 private:
  Transcoder transcoder_;
  Parser parser_;
};

class RecordReader final : public Decoder::Reader {
 public:
  explicit RecordReader(const Opening& opening)
      : sinks_(opening.sinks), is_named_(opening.is_named) {}

  void feed(std::string_view bytes) override {
    try {
      if (records_) records_->feed(bytes, sinks_.crash);
    } catch (const Error& error) {
      records_.reset();
      sinks_.failure(error.what());
    }
  }

  ParseSummary finish(bool is_cut) override {
    if (held_bytes() > 0 && !is_cut)
      sinks_.failure(is_named_ ? "its last crash record is cut short"
                               : "the last record is cut off");
    return {};
  }

  [[nodiscard]] size_t held_bytes() const override { return records_ ? records_->held_bytes() : 0; }

 private:
  const Decoder::Sinks& sinks_;
  bool is_named_;
  std::optional<RecordStream> records_{std::in_place};
};

/// One a line, as joining their files leaves them.
class BundleReader final : public Decoder::Reader {
 public:
  explicit BundleReader(const Opening& opening) : sinks_(opening.sinks) {}

  void feed(std::string_view bytes) override {
    for (size_t end = 0; !is_refused_ && end != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      end = bytes.find('\n');
      is_refused_ = line_.append(bytes.substr(0, end)).size() > kMaxBundleBytes;
      if (is_refused_) {
        line_ = {};
        sinks_.failure(fmt::format("a bundle may unpack to at most {} MB", kMaxBundleBytes >> 20));
      } else if (end != std::string_view::npos) {
        end_line();
      }
    }
  }

  ParseSummary finish(bool is_cut) override {
    if (!is_cut) end_line();
    return {};
  }

  [[nodiscard]] size_t held_bytes() const override { return line_.size(); }

 private:
  void end_line() {
    const std::string line = std::exchange(line_, {});
    if (line.find_first_not_of("\xef\xbb\xbf \t\r") == std::string::npos) return;
    Submit crashes;
    try {
      crashes = read_bundle(line);
    } catch (const Error& error) {
      return sinks_.failure(fmt::format("a damaged bundle: {}", error.what()));
    }
    sinks_.bundle(std::move(crashes));
  }

  const Decoder::Sinks& sinks_;
  std::string line_;
  bool is_refused_ = false;
};

/// Unwinding takes the crashed machine's files and its time, which a daemon has for nobody.
class DumpRefuser final : public Decoder::Reader {
 public:
  explicit DumpRefuser(const Opening& opening) {
    opening.sinks.failure(
        "a core or minidump can't be streamed. Name its file to: crashfold ingest");
  }

  void feed(std::string_view /*bytes*/) override {}
  ParseSummary finish(bool /*is_cut*/) override { return {}; }
  [[nodiscard]] size_t held_bytes() const override { return 0; }
};

template <typename Reader>
std::unique_ptr<Decoder::Reader> open(const Opening& opening) {
  return std::make_unique<Reader>(opening);
}

/// UTF-16's mark has the same first byte.
bool begins_records(std::string_view head) { return head.size() > 1 && begins_record(head); }

struct Kind {
  bool (*begins)(std::string_view head);
  std::unique_ptr<Decoder::Reader> (*open)(const Opening&);
};

/// Whatever is none of these is text.
constexpr std::array kKinds{Kind{begins_records, open<RecordReader>},
                            Kind{begins_bundle, open<BundleReader>},
                            Kind{unwind::begins_dump, open<DumpRefuser>}};

const Kind* find_kind(std::string_view head) {
  const auto* kind = std::ranges::find_if(kKinds, [&](const Kind& k) { return k.begins(head); });
  return kind == kKinds.end() ? nullptr : kind;
}

}  // namespace

Decoder::Decoder(Source source, Sinks sinks, Parser::Identity identity)
    : source_(std::move(source)),
      sinks_{.failure = std::move(sinks.failure)},
      identity_(std::move(identity)) {
  sinks_.crash = [this, next = std::move(sinks.crash)](Crash&& crash) {
    source_.complete(crash.event);
    next(std::move(crash));
  };
  if (!sinks.bundle) return;
  sinks_.bundle = [this, next = std::move(sinks.bundle)](Submit&& crashes) {
    for (Occurrence& crash : crashes.occurrences) {
      crash.source = source_.name;
      Source{.labels = source_.labels}.complete(crash);
    }
    next(std::move(crashes));
  };
}

bool Decoder::is_text(std::string_view head) { return find_kind(head) == nullptr; }

void Decoder::feed(std::string_view bytes) {
  if (reader_) return reader_->feed(bytes);
  const std::string_view head = head_.empty() ? bytes : head_.append(bytes);
  if (is_telling(head) || !is_text(head)) return begin(head);
  if (head_.empty()) head_ = bytes;
}

void Decoder::begin(std::string_view head) {
  // A log that is followed grows past the time that it had at first.
  if (source_.modified < now() - std::chrono::days(30)) identity_.written = source_.modified;
  const Opening opening{head, sinks_, identity_, !source_.name.empty(), set_up_};
  const Kind* kind = sinks_.bundle ? find_kind(head) : nullptr;
  reader_ = kind != nullptr ? kind->open(opening) : open<TextReader>(opening);
  reader_->feed(head);
  head_ = std::string();
}

void Decoder::pause() {
  if (reader_) reader_->pause();
}

ParseSummary Decoder::finish(bool is_cut) {
  if (!reader_) begin(head_);
  return std::exchange(reader_, nullptr)->finish(is_cut);
}

ParseSummary Decoder::leave() { return reader_ ? reader_->leave() : ParseSummary(); }

}  // namespace crashfold
