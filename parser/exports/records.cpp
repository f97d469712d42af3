#include "parser/exports/records.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <ranges>
#include <span>

#include "parser/markers.h"
#include "parser/stamp.h"
#include "proto/key.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::exports {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;
constexpr size_t kLongestTime = 40;
constexpr size_t kLongestName = 256;

enum class Meaning : std::uint8_t { other, host, pid, test, stream };

Meaning meaning_of(std::string_view column) {
  static const Pattern host(
      R"((?i)(?:^|[._@])(?:host(?:[._]?name)?|node(?:[._]?name)?|computer)$)");
  static const Pattern pid(R"((?i)^_?(?:process\.)?pid$)");
  static const Pattern stream(
      R"((?i)(?:^|[._@])(?:pod|container|instance|log_?stream|labels|filename|source|systemd_unit)(?:[._]?(?:name|id))?$|^stream\.)");
  return host.occurs_in(column)     ? Meaning::host
         : pid.occurs_in(column)    ? Meaning::pid
         : column == "test"         ? Meaning::test
         : stream.occurs_in(column) ? Meaning::stream
                                    : Meaning::other;
}

/// Visits a row's fields, and then those of the rows around it.
void for_each_field(const Table& table, const Row& row, const auto& visit) {
  constexpr size_t kMostShared = 64;
  for (const Field& field : row.fields) visit(field);
  for (auto parent = row.parent; parent; parent = table.rows[*parent].parent) {
    for (const Field& field : table.rows[*parent].fields | std::views::take(kMostShared))
      visit(field);
  }
}

/// Of the columns that hold times, the one in most rows; of those, the finest.
std::optional<size_t> time_column(const Table& table) {
  std::vector<std::pair<size_t, size_t>> merits(table.columns.size());
  std::vector<bool> is_tried(table.columns.size());
  for (const Row& row : table.rows) {
    for (const Field& field : row.fields) {
      auto& [rows, digits] = merits[field.column];
      if (rows == 0 && (field.column == Table::kPlain || is_tried[field.column])) continue;
      is_tried[field.column] = true;
      const std::string& name = table.columns[field.column];
      if (rows == 0 && (!nanoseconds_in(field.value) ||
                        (parse_number(field.value) && !names_time(name) && !parse_number(name))))
        continue;
      ++rows;
      // When a log system took a record in says less than when it was written.
      if (digits == 0 && !contains(lower_case(name), "ingest"))
        digits = std::ranges::count_if(field.value, is_digit) + (parse_number(field.value) ? 4 : 0);
    }
  }
  const auto best = std::ranges::max_element(merits);
  return best->first == 0 ? std::nullopt : std::optional<size_t>(best - merits.begin());
}

std::string_view value_in(const Table& table, const Row& row, std::optional<size_t> column) {
  std::string_view value;
  for_each_field(table, row, [&](const Field& field) {
    if (field.column == column && value.empty()) value = field.value;
  });
  return value;
}

std::string as_prefix(std::string_view time) {
  const std::optional<std::int64_t> nanoseconds =
      time.empty() || find_stamp(time) ? std::nullopt : nanoseconds_in(time);
  if (!nanoseconds) return time.empty() ? "" : std::string(time) + ' ';
  std::string text = format_time(Time(std::chrono::seconds(*nanoseconds / kBillion)));
  return text.insert(text.size() - 1, fmt::format(".{:09}", *nanoseconds % kBillion)) + ' ';
}

bool has_lines(const Field& field) { return field.value.find('\n') < field.value.size() - 1; }

/// The column with most markers. A message beside a whole trace in another column comes first.
size_t choose_text_column(const Table& table, const std::string& before) {
  std::vector<std::tuple<size_t, size_t, bool, bool>> merits(table.columns.size());
  for (size_t i = 1; i < merits.size(); ++i)
    merits[i] = {0, 0, table.columns[i] == before, names_text(table.columns[i])};
  for (const Row& row : table.rows) {
    for (const Field& field : row.fields) {
      if (field.column == Table::kPlain || has_lines(field)) continue;
      const MarkerHits markers = find_markers(field.value);
      std::get<0>(merits[field.column]) += static_cast<size_t>(markers.count > 0);
      std::get<1>(merits[field.column]) +=
          static_cast<size_t>(markers.readers.any() && contains(field.value, " "));
    }
  }
  return std::ranges::max_element(merits) - merits.begin();
}

std::shared_ptr<const Envelope> envelope_of(const Table& table, const Row& row,
                                            std::span<const Meaning> meanings,
                                            const std::shared_ptr<const Envelope>& previous) {
  Envelope envelope;
  KeyBuilder stream;
  bool has_stream = false;
  for_each_field(table, row, [&](const Field& field) {
    const Meaning meaning = meanings[field.column];
    if (meaning == Meaning::other) return;
    has_stream = true;
    stream.add(std::string_view(field.value).substr(0, kLongestName));
    if (meaning == Meaning::host && envelope.host.empty())
      envelope.host = field.value.substr(0, kLongestName);
    if (meaning == Meaning::test && envelope.test.empty())
      envelope.test = field.value.substr(0, kLongestName);
    if (meaning == Meaning::pid && !envelope.pid) envelope.pid = parse_number(field.value);
  });
  if (has_stream) envelope.stream = fmt::format("[{}.]", stream.take().hex());
  return previous && previous->stream == envelope.stream
             ? previous
             : std::make_shared<const Envelope>(std::move(envelope));
}

}  // namespace

bool names_text(std::string_view column) {
  static const Pattern name(
      R"((?i)(?:^|[._@])(?:log|msg|message|text|textPayload|line|body|output|raw|content|stringValue)$)");
  return name.occurs_in(column);
}

bool names_time(std::string_view column) {
  static const Pattern name(R"((?i)time|date|(?:^|[._@])ts)");
  return name.occurs_in(column);
}

std::optional<std::int64_t> nanoseconds_in(std::string_view text) {
  static const Pattern count(R"(^([12]\d{9})(?:\.(\d{1,9})\d*|(\d{3}|\d{6}|\d{9}))?$)");
  static const Pattern fraction(R"(:\d\d[.,](\d{1,9}))");
  const auto in_nanoseconds = [](std::int64_t seconds, std::string_view digits) {
    return seconds * kBillion + *parse_number(fmt::format("{:0<9}", digits));
  };
  if (text.size() > kLongestTime) return std::nullopt;
  if (const Match found = count.search(text))
    return in_nanoseconds(*parse_number(found[1]), std::max(found[2], found[3]));
  const std::optional<Stamp> stamp = find_stamp(text);
  if (!stamp || stamp->text.data() != text.data() || std::abs(stamp->seconds()) > 8 * kBillion)
    return std::nullopt;
  return in_nanoseconds(stamp->seconds(), fraction.search(text)[1]);
}

bool is_newest_first(const Table& table) {
  constexpr int kEnough = 64;
  const std::optional<size_t> column = time_column(table);
  int falls = 0;
  std::optional<std::int64_t> before;
  for (const Row& row : table.rows) {
    const auto field = std::ranges::find(row.fields, column, &Field::column);
    const std::optional<std::int64_t> time =
        field == row.fields.end() ? std::nullopt : nanoseconds_in(field->value);
    if (!time) continue;
    if (before) falls += static_cast<int>(time < before) - static_cast<int>(time > before);
    before = time;
    if (std::abs(falls) == kEnough) break;
  }
  return falls > 0;
}

std::vector<Record> records_of(const Table& table, std::string& text_column) {
  const size_t text = choose_text_column(table, text_column);
  text_column = table.columns[text];
  const std::optional<size_t> time = time_column(table);
  std::vector<Meaning> meanings;
  std::ranges::transform(table.columns, std::back_inserter(meanings), meaning_of);
  meanings[text] = Meaning::other;
  std::vector<size_t> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  if (is_newest_first(table)) std::ranges::reverse(order);

  std::vector<Record> records;
  std::shared_ptr<const Envelope> envelope;
  for (const size_t index : order) {
    const Row& row = table.rows[index];
    const size_t first = records.size();
    for (const Field& field : row.fields) {
      const bool is_text = field.column == text || field.column == Table::kPlain;
      const auto repeats = [&](const Record& other) {
        return contains(other.text->value, field.value);
      };
      if (!is_text &&
          (!has_lines(field) || find_markers(field.value).readers.none() ||
           std::ranges::any_of(std::span(records).subspan(first) | std::views::take(4), repeats))) {
        continue;
      }
      if (records.size() == first) envelope = envelope_of(table, row, meanings, envelope);
      const auto at =
          is_text ? records.begin() + static_cast<std::ptrdiff_t>(first) : records.end();
      records.insert(at, {&field, as_prefix(value_in(table, row, time)), envelope});
    }
  }
  return records;
}

}  // namespace crashfold::exports
