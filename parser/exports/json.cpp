#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "parser/exports/records.h"
#include "parser/exports/table.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::exports {
namespace {

using Json = nlohmann::json;

constexpr size_t kDeepest = 64;
constexpr size_t kLongestTuple = 8;

/// Lets the handler see how far the parser has read.
struct Cursor {
  // NOLINTBEGIN(readability-identifier-naming): an iterator's.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char** at;

  const char& operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

/// Makes a row of the document and of each list's member. Nested objects are flattened into theirs.
class RowMaker final : public nlohmann::json_sax<Json> {
 public:
  RowMaker(Table& table, const char* start, const char*& cursor)
      : table_(table), start_(start), cursor_(cursor) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& spelt) override { return add(spelt); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool key(string_t& name) override {
    levels_.back().key = name.substr(0, kDeepest);
    return true;
  }
  bool start_object(size_t /*size*/) override { return open(false); }
  bool start_array(size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    while (!levels_.empty()) close();
    return false;
  }

 private:
  struct Level {
    bool is_list = false;
    bool begins_row = false;
    size_t row = 0;
    std::string path;
    std::string key;
    std::vector<Field> items;
  };

  bool add(std::string value) {
    Level& level = levels_.back();
    const auto end = static_cast<size_t>(cursor_ - start_);
    Field field{level.is_list ? 0 : table_.column(level.path + level.key), std::move(value),
                end - 1, end - 1};
    (level.is_list ? level.items : table_.rows[level.row].fields).push_back(std::move(field));
    return true;
  }

  bool open(bool is_list) {
    Level level{.is_list = is_list, .begins_row = levels_.empty() || levels_.back().is_list};
    if (level.begins_row) {
      level.row = table_.rows.size();
      table_.rows.push_back(
          {.parent = levels_.empty() ? std::nullopt : std::optional(levels_.back().row)});
    } else {
      level.row = levels_.back().row;
      level.path = levels_.back().path + levels_.back().key + (is_list ? "" : ".");
    }
    levels_.push_back(std::move(level));
    return levels_.size() < kDeepest;
  }

  bool close() {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    Row& row = table_.rows[level.row];
    if (!level.items.empty()) add_list(level, row);
    if (level.begins_row && row.parent && is_name_and_value(row)) {
      row.fields[1].column = table_.column(row.fields[0].value);
      table_.rows[*row.parent].fields.push_back(std::move(row.fields[1]));
      row.fields.clear();
    }
    if (level.begins_row && row.fields.empty() && level.row + 1 == table_.rows.size())
      table_.rows.pop_back();
    return true;
  }

  /// A time and a line are a record, as Loki has it. Any other list of texts is one text's lines.
  void add_list(Level& level, Row& row) {
    if (level.begins_row && level.items.size() <= kLongestTuple &&
        nanoseconds_in(level.items[0].value)) {
      for (size_t i = 0; i < level.items.size(); ++i)
        level.items[i].column = table_.column(std::to_string(i));
      std::ranges::move(level.items, std::back_inserter(row.fields));
      return;
    }
    Field lines{table_.column(level.path), "", level.items.front().end, level.items.back().end};
    for (const Field& item : level.items)
      lines.value.append(item.value).append(item.value.ends_with('\n') ? "" : "\n");
    row.fields.push_back(std::move(lines));
  }

  /// CloudWatch and OpenTelemetry spell a record as a list of these.
  [[nodiscard]] bool is_name_and_value(const Row& row) const {
    if (row.fields.size() != 2) return false;
    const std::string& name = table_.columns[row.fields[0].column];
    return (name == "field" || name == "key" || name == "name") &&
           table_.columns[row.fields[1].column].starts_with("value");
  }

  Table& table_;
  const char* start_;
  const char*& cursor_;
  std::vector<Level> levels_;
};

bool opens_document(std::string_view text) {
  static const Pattern opening(R"(^[ \t]*(?:\{\s*"|\[\s*[{\["]))");
  return opening.occurs_in(text);
}

}  // namespace

bool begins_json(std::string_view line, std::string_view next) {
  static const Pattern message(
      R"re((?i)"(?:log|_?msg|message|text|textPayload|line|body|output)"\s*:\s*")re");
  static const Pattern source(R"re((?i)"[\w.]*(?:host|pod|node)\w*"\s*:|"\s*:\s*\[)re");
  if (!opens_document(std::string(line) + std::string(next))) return false;
  // Docker's log and its like have one line in each record, in order. Those are read as they come,
  // and many times faster, by decode.cpp.
  if (!line.starts_with('{') || !message.occurs_in(line) || source.occurs_in(line)) return true;
  const std::string both = std::string(line) + '\n' + std::string(next);
  return is_newest_first(read_json(both, true));
}

Table read_json(std::string_view text, bool has_ended) {
  Table table;
  const char* end = text.data() + text.size();
  while (table.size < text.size()) {
    if (opens_document(text.substr(table.size))) {
      const size_t rows_before = table.rows.size();
      const char* cursor = text.data() + table.size;
      RowMaker maker(table, text.data(), cursor);
      const bool is_whole =
          Json::sax_parse(Cursor{&cursor}, Cursor{&end}, &maker, Json::input_format_t::json, false);
      const auto reached = static_cast<size_t>(cursor - text.data());
      const bool is_cut = !is_whole && cursor == end;
      if (is_whole || (is_cut && has_ended)) {
        table.size = reached + static_cast<size_t>(text.substr(reached).starts_with(','));
        continue;
      }
      // The lines before a mistake give what they have.
      const size_t last_line = text.substr(0, reached - 1).rfind('\n') + 1;
      if (is_cut || last_line <= table.size) table.rows.resize(rows_before);
      if (is_cut) break;
      table.size = std::max(table.size, last_line);
    }
    if (!table.add_plain_line(text, has_ended)) break;
  }
  return table;
}

}  // namespace crashfold::exports
