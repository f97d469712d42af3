#include "proto/json_fields.h"
#include "proto/signature.h"

namespace crashfold {
namespace json_fields {

// The parser's own callback could do this, but makes a long array of objects quadratic.
Shape shape_of(std::string_view text) {
  Shape shape;
  int depth = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted) {
      at += c == '\\' ? 1 : 0;
    } else if (c == ',') {
      ++shape.values;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == '[' || c == '{') {
      shape.objects += c == '{' ? 1 : 0;
      shape.depth = std::max(shape.depth, ++depth);
    }
  }
  return shape;
}

void write_string(std::string& json, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    ((json += '"') += text) += '"';
  } else {
    json += print(text);
  }
}

Parsed parse(std::string_view text) {
  if (shape_of(text).depth > kMaxDepth) fail("JSON is nested more than {} deep", kMaxDepth);
  try {
    return Parsed::parse(text);
  } catch (const Parsed::parse_error& error) {
    fail("not valid JSON, at byte {}", error.byte);
  } catch (const Parsed::out_of_range&) {
    fail("a number in the JSON is too large");
  }
}

std::string print(const Parsed& json) {
  return json.dump(-1, ' ', false, Parsed::error_handler_t::replace);
}

}  // namespace json_fields

CRASHFOLD_JSON_PART(, Crash);
CRASHFOLD_JSON_PART(, Place);
CRASHFOLD_JSON_PART(, Signature);

CRASHFOLD_JSON(Crash);
CRASHFOLD_JSON(Labels);
CRASHFOLD_JSON(Place);
CRASHFOLD_JSON(Signature);

}  // namespace crashfold
