#pragma once

// The store's SQL and texts are SQLite's. These give PostgreSQL the same meaning.

#include <string>
#include <string_view>

namespace crashfold::store::postgres {

/// A migration, with 64-bit integers, texts that compare as bytes, and unique names of any length.
std::string schema(std::string sql);
std::string statement(std::string sql);

/// PostgreSQL refuses NUL and what isn't UTF-8, so each such byte is stored as the private-use
/// character U+10FF00 plus its value. So are the bytes of those characters themselves.
std::string escape(std::string_view text);
std::string unescape(std::string_view text);

}  // namespace crashfold::store::postgres
