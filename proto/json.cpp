#include "proto/json_fields.h"
#include "proto/signature.h"

namespace crashfold {
namespace json_fields {

Json parse(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) fail("JSON is nested more than {} deep", kMaxDepth);
    return true;
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::parse_error& error) {
    fail("not valid JSON, at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    fail("a number in the JSON is too large");
  }
}

std::string print(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace json_fields

CRASHFOLD_JSON(Crash);
CRASHFOLD_JSON(Labels);
CRASHFOLD_JSON(Place);
CRASHFOLD_JSON(Signature);

}  // namespace crashfold
