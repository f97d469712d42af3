#include "proto/job.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/json_fields.h"

namespace crashfold {

const std::vector<std::string_view>& names_of(Outcome /*type*/) {
  static const std::vector<std::string_view> names{"none",          "failure",    "killed",
                                                   "out_of_memory", "time_limit", "cancelled",
                                                   "node_failure",  "hang",       "unknown"};
  return names;
}

std::string range_list(std::vector<std::int64_t> numbers, std::string_view separator) {
  std::ranges::sort(numbers);
  std::string list;
  for (auto next = numbers.begin(); next != numbers.end();) {
    const std::int64_t first = *next;
    std::int64_t last = first;
    for (; next != numbers.end() && *next - last <= 1; ++next) last = *next;
    if (!list.empty()) list += separator;
    list += first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
  }
  return list;
}

CRASHFOLD_JSON(ExplainJob);
CRASHFOLD_JSON(JobVerdict);

}  // namespace crashfold
