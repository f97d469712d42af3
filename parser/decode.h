#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crashfold {

/// Undoes what carried a line here: JSON logs, backslash and syslog escapes, colour codes,
/// carriage returns, HTML and typography. The result may hold several lines. Nothing if the line
/// needs none of it. A JSON record's time goes to `record_time`.
std::optional<std::string> decode(std::string_view line, std::string* record_time = nullptr);

/// Without the `>` marks that quote it in mail or Markdown.
std::string_view unquoted(std::string_view line);

}  // namespace crashfold
