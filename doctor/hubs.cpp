#include "service/hubs.h"

#include <algorithm>

#include "doctor/checks.h"
#include "input/bundle.h"
#include "report/facts.h"
#include "spool/spool.h"

namespace crashfold {
namespace {

using enum Finding::Level;

std::string crashes(std::uint64_t count) {
  return report::counted(static_cast<std::int64_t>(count), "crash", "crashes");
}

/// While one takes crashes, another's failure loses none.
void add_hubs(Findings& findings, const std::vector<HubState>& hubs) {
  const bool one_is_up = std::ranges::any_of(hubs, &HubState::is_up);
  for (const HubState& hub : hubs) {
    Finding finding{ok, {}, hub.url + (hub.is_up ? " takes crashes" : " hasn't been tried yet")};
    if (!hub.trouble.empty()) finding = finding_of(hub.trouble);
    findings.push_back({one_is_up ? std::min(finding.level, note) : finding.level, "hub",
                        finding.text, finding.fix});
  }
}

Finding check_queue(const QueueState& queue) {
  const std::string text =
      fmt::format("{} holds {}, in {:.1f} of {} MB", queue.folder, crashes(queue.crashes),
                  static_cast<double>(queue.bytes) / kMegabyte,
                  static_cast<double>(queue.limit_bytes) / kMegabyte);
  if (queue.bytes > queue.limit_bytes / 10 * 9) {
    return {problem, "queue", text + ". When it is full, crashes are refused",
            "Mend the way to the hub, or raise --forward-queue-size."};
  }
  if (queue.held_crashes == 0) return {ok, "queue", text};
  return {
      problem, "queue",
      fmt::format("{}. Held back: {}, as {}", text, crashes(queue.held_crashes), queue.why_held),
      "They are tried again, and the daemon's log names their files."};
}

Findings check_store(const Settings& settings) {
  Findings findings;
  const auto warn = [&](const std::string& text) { findings.push_back({note, "hub", text}); };
  std::vector<HubState> states;
  for (const Hub& hub : hubs_at(settings.hub.urls, settings.hub, warn)) {
    HubState& state = states.emplace_back(HubState{.url = hub.url});
    try {
      hub.submit(pack_bundle({}), false);
      state.is_up = true;
    } catch (const Hub::Failure& failure) {
      state.trouble = failure.what();
    }
  }
  add_hubs(findings, states);
  for (const std::string& spool : spools_of_store(settings)) {
    if (Spool(spool).list().empty()) continue;
    findings.push_back({note, "hub", "crashes wait for it in " + spool,
                        "The next query or ingest there sends them."});
  }
  return findings;
}

}  // namespace

Findings check_hubs(const Settings& settings, bool asks_daemon) {
  Findings findings;
  try {
    if (settings.use_hub) return check_store(settings);
    if (!asks_daemon) return {};
    if (const auto node =
            forwarding_at(settings.socket.empty() ? default_socket() : settings.socket)) {
      findings.push_back(check_queue(node->queue));
      add_hubs(findings, node->hubs);
    }
  } catch (const Error& error) {
    findings.emplace_back(finding_of(error.what())).subject = "hub";
  }
  return findings;
}

}  // namespace crashfold
