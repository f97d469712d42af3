#include <algorithm>

#include "proto/error.h"
#include "proto/text.h"
#include "service/service.h"

namespace crashfold {
namespace {

constexpr size_t kMaxTextBytes = 64 << 10;

/// Pages and reports make a link clickable, so it may not be a script.
bool is_web_address(std::string_view text) {
  return (consume(text, "https://") || consume(text, "http://")) && !text.empty() &&
         std::ranges::none_of(text, [](unsigned char c) { return c <= ' ' || c == 0x7f; });
}

void validate(const Triage& request) {
  if ((request.action == Action::undo) == request.entries.empty())
    fail("\"undo\" takes the history's entries, and no other action does");
  if (request.groups.empty() && request.entries.empty()) fail("name a group. See: crashfold list");
  if (request.text.size() > kMaxTextBytes) {
    fail("that text has {} bytes, and the limit is {}", request.text.size(), kMaxTextBytes);
  }
  if (request.action == Action::note && trim(request.text).empty()) fail("the note is empty");
  if (request.action == Action::link && !request.text.empty() && !is_web_address(request.text)) {
    fail("\"{}\" is not a link: it must start with https:// or http://, and have no spaces",
         request.text);
  }
  if (request.action == Action::merge && request.groups.size() < 2) {
    fail("name the group that stays, and then those to merge into it");
  }
  if (request.action == Action::split && request.variants.empty()) {
    fail("name the variants to split off. See: crashfold show {}", request.groups.front());
  }
}

}  // namespace

Triaged Service::handle(const Triage& request) {
  validate(request);
  return store_.triage(request);
}

Forgotten Service::handle(const Forget& request) {
  if (request.groups.empty() && static_cast<const Labels&>(request) == Labels{} &&
      request.job.empty() && request.host.empty() && !request.since && !request.until) {
    fail("say what to forget: a group, or --release, --tag, --job, --host, --since or --until");
  }
  return store_.forget(request);
}

}  // namespace crashfold
