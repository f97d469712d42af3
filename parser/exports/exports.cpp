#include "parser/exports/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "parser/exports/records.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using exports::Record;
using exports::Table;

constexpr size_t npos = std::string_view::npos;
/// A command or a greeting may stand above an export.
constexpr size_t kLinesAboveExport = 5;
constexpr size_t kHeadBytes = 16 << 10;
constexpr size_t kRecordsAboveMarker = 24;

struct Kind {
  bool (*begins)(std::string_view line, std::string_view next);
  Table (*read)(std::string_view text, bool has_ended);
};
constexpr std::array kKinds{Kind{exports::begins_json, exports::read_json},
                            Kind{exports::begins_xml, exports::read_xml},
                            Kind{exports::begins_journal, exports::read_journal},
                            Kind{exports::begins_csv, exports::read_csv}};

/// For each record, where the export's lines end that spell it. A trace is known by its place in
/// the input's own bytes, so it is the same event as when those were read as plain text.
std::vector<std::vector<Position>> positions_of(const std::vector<Record>& records,
                                                std::string_view text, size_t passed,
                                                Scanner& scanner) {
  std::vector<size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(records[i].text->start, i); });
  std::vector<std::vector<Position>> positions(records.size());
  std::optional<Position> last;
  for (const size_t i : order) {
    for (size_t from = records[i].text->start;
         positions[i].empty() || passed < std::min(records[i].text->end, text.size());
         from = passed + 1) {
      if (!last || from > passed) {
        const size_t end = std::max(passed, std::min(text.find('\n', from), text.size()));
        last = scanner.pass(text.substr(passed, end - passed));
        passed = end;
      }
      positions[i].push_back(*last);
    }
  }
  scanner.pass(text.substr(passed));
  return positions;
}

}  // namespace

void Exports::feed(std::string_view bytes) {
  if (!is_text_ && read_ == nullptr && held_.empty()) tell_kind(bytes, false);
  if (is_text_) return scanner_.feed(bytes);
  const bool ends_line = contains(bytes, "\n");
  held_ += bytes;
  if (read_ == nullptr && (ends_line || held_.size() >= kHeadBytes)) tell_kind(held_, false);
  while (read_ != nullptr && held_.size() >= std::min(batch_, most_held_)) {
    const bool is_too_large = batch_ >= most_held_;
    read_held(std::min(batch_, most_held_), is_too_large);
    if (!is_too_large || is_text_) continue;
    problem_ = fmt::format(
        "is an export of more than {} MB that can't be read in parts; the rest was read as plain "
        "text",
        most_held_ >> 20);
    go_on_as_text();
  }
}

void Exports::catch_up() {
  if (read_ == nullptr && !is_text_ && contains(held_, "\n")) tell_kind(held_, true);
  // Reading an unfinished document again at every pause would take quadratic time.
  if (read_ != nullptr && held_.size() > size_when_read_ + size_when_read_ / 4)
    read_held(held_.size(), false);
}

void Exports::finish() {
  if (read_ == nullptr && !is_text_) tell_kind(held_, true);
  if (read_ != nullptr) read_held(held_.size(), true);
}

void Exports::tell_kind(std::string_view head, bool must_decide) {
  head = head.substr(0, kHeadBytes);
  std::vector<std::string_view> lines;
  for (std::string_view rest = head; lines.size() < kLinesAboveExport + 3;) {
    const size_t end = rest.find('\n');
    lines.push_back(
        rest.substr(0, end - static_cast<size_t>(end != npos && end > 0 && rest[end - 1] == '\r')));
    if (end == npos) break;
    rest.remove_prefix(end + 1);
  }
  if (lines.size() < kLinesAboveExport + 3 && head.size() < kHeadBytes && !must_decide &&
      most_held_ > 0)
    return;
  lines.resize(kLinesAboveExport + 2);
  for (size_t i = 0; i <= kLinesAboveExport && most_held_ > 0; ++i) {
    const auto* kind = std::ranges::find_if(
        kKinds, [&](const Kind& k) { return k.begins(lines[i], lines[i + 1]); });
    if (kind != kKinds.end()) read_ = kind->read;
    if (read_ != nullptr) return;
    if (find_markers(lines[i]) || lines[i].starts_with('{')) break;
  }
  go_on_as_text();
}

void Exports::read_held(size_t size, bool has_ended) {
  const std::string_view text = std::string_view(held_).substr(0, size);
  const Table table = read_(text, has_ended);
  const bool is_plain =
      table.plain_bytes > table.size / 2 && !find_markers(text.substr(0, table.size)).count;
  if (!is_confirmed_ && (is_plain || table.plain_bytes > table.size - table.size / 8))
    return go_on_as_text();
  if (has_ended || (table.size > header_ && (size < batch_ || !exports::is_newest_first(table)))) {
    is_confirmed_ = true;
    give(table);
    const auto first = std::ranges::find_if(
        table.rows, [](const exports::Row& row) { return row.fields.size() > 1; });
    if (read_ == exports::read_csv && header_ == 0 && first != table.rows.end() &&
        !parse_number(table.columns.back()))
      header_ = first->fields[0].start;
    held_.erase(header_, table.size - header_);
    batch_ = kBatchBytes;
  } else if (size >= batch_) {
    batch_ *= 2;
  }
  size_when_read_ = held_.size();
}

void Exports::give(const Table& table) {
  std::vector<Record> records = exports::records_of(table, text_column_);
  std::erase_if(records, [&](const Record& record) { return record.text->end < header_; });
  std::uint64_t offset = scanner_.offset();
  const auto positions =
      positions_of(records, std::string_view(held_).substr(0, table.size), header_, scanner_);
  const auto has_marker = [](const Record& record) {
    return find_markers(record.text->value).readers.any();
  };
  for (size_t i = 0; i < records.size(); ++i) {
    if (lines_wanted_ == 0) {
      const size_t marked = std::ranges::find_if(std::span(records).subspan(i), has_marker) -
                            std::span(records).begin();
      if (marked > i + kRecordsAboveMarker) gap_();
      for (; i + kRecordsAboveMarker < marked; ++i) offset += records[i].text->value.size();
      lines_wanted_ = kRecordsAboveMarker + 1;
    }
    unwrapper_.begin_record(records[i].time, records[i].envelope);
    std::string_view text = records[i].text->value;
    if (text.ends_with('\n')) text.remove_suffix(1);
    for (size_t number = 0; const std::string_view line : split(text, '\n')) {
      Position position = positions[i][std::min(number++, positions[i].size() - 1)];
      position.offset = offset += line.size() + 1;
      for (size_t at = 0; at == 0 || at < line.size(); at += limits::kLineBytes)
        lines_wanted_ = std::max(unwrapper_.add(line.substr(at, limits::kLineBytes), position) + 1,
                                 lines_wanted_);
    }
    --lines_wanted_;
  }
}

void Exports::go_on_as_text() {
  is_text_ = true;
  read_ = nullptr;
  unwrapper_.begin_record("", nullptr);
  scanner_.feed(std::string_view(std::exchange(held_, {})).substr(header_));
}

}  // namespace crashfold
