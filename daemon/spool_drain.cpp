#include "daemon/spool_drain.h"

#include <future>

#include "daemon/log.h"
#include "daemon/rest.h"
#include "ingest/source.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto kRound = 1s;
constexpr size_t kEntriesAtOnce = 256;
constexpr size_t kBytesAtOnce = 32 << 20;

}  // namespace

SpoolDrain::SpoolDrain(const Path& folder, Intake& intake)
    : drain_(Spool(folder), [](const std::string& text) { log(Level::warning, text); }),
      intake_(intake),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void SpoolDrain::run(const std::stop_token& stop) {
  std::vector<SpoolEntry> seen_before;
  for (auto pause = kRound; !stop.stop_requested(); rest(pause, stop)) {
    try {
      // A new record is probably on its way through the socket, with its binaries.
      std::vector<SpoolEntry> entries = drain_.due();
      std::vector<SpoolEntry> waiting;
      std::ranges::copy_if(entries, back_inserter(waiting), [&](const SpoolEntry& entry) {
        return std::ranges::binary_search(seen_before, entry) || drain_.holds().contains(entry);
      });
      seen_before = std::move(entries);
      bool is_available = true;
      for (std::span rest = waiting; !rest.empty() && is_available && !stop.stop_requested();) {
        is_available = store_some(rest);
      }
      drain_.sweep();
      pause = is_available ? kRound : std::min(2 * pause, 60s);
    } catch (const Error& error) {
      log(Level::error, error.what());
      pause = std::min(2 * pause, 60s);
    }
  }
}

bool SpoolDrain::store_some(std::span<SpoolEntry>& entries) {
  std::map<uid_t, User> owners;
  std::vector<std::pair<SpoolEntry, std::future<Reply>>> replies;
  for (size_t bytes = 0;
       !entries.empty() && replies.size() < kEntriesAtOnce && bytes < kBytesAtOnce;
       entries = entries.subspan(1)) {
    std::optional<Spooled> spooled = drain_.read(entries.front());
    if (!spooled) continue;
    bytes += spooled->bytes;
    if (!owners.contains(spooled->owner)) owners[spooled->owner] = User::with_id(spooled->owner);
    for (Occurrence& crash : spooled->crashes.occurrences) Source().complete(crash);
    const auto promise = std::make_shared<std::promise<Reply>>();
    intake_.submit({owners[spooled->owner],
                    {.batch = joined({std::move(spooled->crashes)})},
                    [promise](Reply reply) { promise->set_value(std::move(reply)); }});
    replies.emplace_back(entries.front(), promise->get_future());
  }
  bool is_available = true;
  for (auto& [entry, future] : replies) {
    const Reply reply = future.get();
    if (!reply.refused) {
      drain_.remove(entry);
    } else if (reply.is_final) {
      drain_.hold_back(entry, "the store refuses it");
    } else {
      is_available = false;
    }
  }
  return is_available;
}

}  // namespace crashfold::daemon
