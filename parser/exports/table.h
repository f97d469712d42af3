#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace crashfold::exports {

struct Field {
  size_t column = 0;
  std::string value;
  size_t start = 0;  ///< Where it is spelt in the export.
  size_t end = 0;
};

struct Row {
  std::vector<Field> fields;
  std::optional<size_t> parent;  ///< The row around it, whose fields it shares.
};

/// An export, whatever its syntax.
struct Table {
  /// The column of the lines that are no part of a record.
  static constexpr size_t kPlain = 0;

  std::vector<std::string> columns{""};
  std::vector<Row> rows;
  size_t size = 0;  ///< How much of the text it holds. The rest is an unfinished record.
  size_t plain_bytes = 0;

  size_t column(std::string_view name);
  /// Takes the line at `size` as it is. Returns false if it is unfinished.
  bool add_plain_line(std::string_view text, bool has_ended);

 private:
  std::unordered_map<std::string, size_t> places_;
};

// Each reads as many whole records as `text` has. If it `has_ended`, a cut one gives what it can.
Table read_csv(std::string_view text, bool has_ended);
Table read_journal(std::string_view text, bool has_ended);
Table read_json(std::string_view text, bool has_ended);
Table read_xml(std::string_view text, bool has_ended);

// Each says whether this line, with the one below it, begins such an export.
bool begins_csv(std::string_view line, std::string_view next);
bool begins_journal(std::string_view line, std::string_view next);
bool begins_json(std::string_view line, std::string_view next);
bool begins_xml(std::string_view line, std::string_view next);

}  // namespace crashfold::exports
