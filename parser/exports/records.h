#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/exports/table.h"
#include "parser/line.h"

namespace crashfold::exports {

/// A text of an export, with what the export says about it.
struct Record {
  const Field* text = nullptr;
  std::string time;  ///< As a log's prefix would have it.
  std::shared_ptr<const Envelope> envelope;
};

/// The texts of `table`, oldest first. Their column is the one that holds traces, whatever its
/// name. `text_column` is the name of the one that did so far.
std::vector<Record> records_of(const Table& table, std::string& text_column);

bool is_newest_first(const Table& table);

bool names_text(std::string_view column);
bool names_time(std::string_view column);

/// Of a date and time, or of a count since 1970 in any unit.
std::optional<std::int64_t> nanoseconds_in(std::string_view text);

}  // namespace crashfold::exports
