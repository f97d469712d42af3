#include "proto/requests.h"

#include <unordered_map>

#include "proto/http_results.h"
#include "proto/json_fields.h"
#include "proto/messages.h"

namespace crashfold {

void validate(const Submit& request) {
  for (const Occurrence& occurrence : request.occurrences) {
    if (occurrence.stack >= request.stacks.size()) {
      fail("an occurrence points to stack {} of {}", occurrence.stack, request.stacks.size());
    }
    if (occurrence.key.empty() || !occurrence.time) fail("an occurrence needs a key and a time");
  }
}

void attribute(Submit& crashes, const std::string& user) {
  for (Occurrence& occurrence : crashes.occurrences) occurrence.user = user;
  for (Sample& sample : crashes.stacks)
    sample.received.event.user = sample.symbolized.event.user = user;
}

Submit part_of(const Submit& whole, std::span<const Occurrence> occurrences) {
  Submit part;
  std::unordered_map<std::uint32_t, std::uint32_t> positions;
  for (const Occurrence& occurrence : occurrences) {
    const auto [entry, is_new] = positions.try_emplace(occurrence.stack, positions.size());
    if (is_new) part.stacks.push_back(whole.stacks.at(occurrence.stack));
    part.occurrences.emplace_back(occurrence).stack = entry->second;
  }
  return part;
}

void limit_values(std::string_view request) {
  // An object becomes a frame or a crash of several hundred bytes, however little it says.
  constexpr size_t kFree = 50'000;
  constexpr size_t kLeastBytesAnObject = 24;
  constexpr size_t kLeastBytesAValue = 6;
  constexpr size_t kMostObjects = 600'000;
  const auto [depth, objects, values] = json_fields::shape_of(request);
  const size_t most = std::min(kFree + request.size() / kLeastBytesAnObject, kMostObjects);
  if (objects > most || values > kFree + request.size() / kLeastBytesAValue) {
    fail(
        "a request of {} bytes may hold {} objects, and one value for every {} bytes. Send fewer "
        "crashes or frames at once",
        request.size(), most, kLeastBytesAValue);
  }
}

CRASHFOLD_JSON_PART(, Group);
CRASHFOLD_JSON_PART(, GroupDetail);

CRASHFOLD_JSON(Submit);
CRASHFOLD_JSON(Receipt);
CRASHFOLD_JSON(ListGroups);
CRASHFOLD_JSON(GroupList);
CRASHFOLD_JSON(ShowGroup);
CRASHFOLD_JSON(GroupDetail);

CRASHFOLD_JSON(Group);
CRASHFOLD_JSON(Circumstances);
CRASHFOLD_JSON(Greeting);
CRASHFOLD_JSON(Refusal);
CRASHFOLD_JSON(Done);
// These are only ever written.
template std::string to_json(const Answer&);
template std::string to_json(const AnsweredCrash&);
template std::string to_json(const JudgedMatch&);
template std::string to_json(const LinkedGroup&);
template std::string to_json(const WrittenReport&);

}  // namespace crashfold
