#pragma once

#include "report/chat.h"
#include "service/exporter.h"
#include "service/service.h"
#include "store/triage/outbox.h"

namespace crashfold {

/// A notice as its recipient gets it, scrubbed. docs/notifications.md has its JSON.
struct Announcement {
  std::string id;
  std::string event;  ///< "new", "regressed", or "summary" for several at once.
  std::string text;   ///< For a chat.
  std::int64_t new_count = 0;
  std::int64_t regressed_count = 0;
  std::vector<report::News> groups;  ///< One, or the first few of a summary's.

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("event", self.event);
    field("text", self.text);
    field.always("new", self.new_count);
    field.always("regressed", self.regressed_count);
    field("groups", self.groups);
  }
};

/// Describes the notice's groups as they are now.
Announcement announcement_of(const store::Notice& notice, Service& service,
                             const Exporter& exporter);

}  // namespace crashfold
