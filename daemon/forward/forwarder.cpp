#include "daemon/forward/forwarder.h"

#include <algorithm>

#include "daemon/log.h"
#include "daemon/metrics.h"
#include "daemon/rest.h"
#include "ingest/batch.h"
#include "input/bundle.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "service/hubs.h"
#include "store/errors.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;

/// For a job's other ranks to crash, and share the batch.
constexpr auto kLinger = 200ms;
constexpr auto kGrace = 2s;
/// After this many, the rest of a parcel is held back too, so that newer crashes get their turn.
constexpr int kMostRefusals = 32;

std::vector<Hub> take_hubs(const Settings& settings) {
  std::vector<Hub> hubs = hubs_at(settings.daemon.forward.urls, settings.hub,
                                  [](const std::string& text) { log(Level::warning, text); });
  unsetenv(kHubTokenVariable);
  return hubs;
}

/// By stack if it has several, since what a hub refuses is likely a stack. Otherwise at random, so
/// that each try gets to other crashes.
std::array<Submit, 2> halves_of(Submit whole) {
  std::vector<Occurrence>& crashes = whole.occurrences;
  std::ranges::shuffle(crashes, std::random_device());
  const auto is_early = [&](const Occurrence& c) { return c.stack < whole.stacks.size() / 2; };
  const auto middle = whole.stacks.size() > 1 ? std::ranges::partition(crashes, is_early).begin()
                                              : crashes.begin() + std::ssize(crashes) / 2;
  return {part_of(whole, {crashes.begin(), middle}), part_of(whole, {middle, crashes.end()})};
}

}  // namespace

Forwarder::Forwarder(const Settings& settings)
    : uplink_(take_hubs(settings)),
      queue_(settings.daemon.forward.queue, settings.daemon.forward.queue_bytes,
             [](const std::string& text) { log(Level::warning, text); }),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

Forwarder::~Forwarder() {
  if (std::ranges::any_of(uplink_.states(), &HubState::is_up)) queue_.await_empty(kGrace);
}

void Forwarder::add(const Submit& crashes) {
  validate(crashes);  // What no hub would take must not be acknowledged.
  try {
    queue_.add(crashes);
  } catch (const ForwardQueue::Full& error) {
    throw store::Unavailable(error.what());
  }
  metrics().count_stored(crashes.occurrences.size());
}

std::string Forwarder::handle_json(std::string_view request) {
  Submit crashes;
  try {
    limit_values(request);
    const std::string name = from_json<Greeting>(request).request;
    if (name == kShowForwarding) return to_json(state());
    if (name != crashes.request) refuse_query();
    crashes = read_submit(fmt::format("{}{}", kGreetingPrefix, request));
  } catch (const Error& error) {
    throw BadRequest(error.what());
  }
  add(crashes);
  return to_json(Acknowledgement{.accepted = crashes.occurrences.size()});
}

void Forwarder::refuse_query() const {
  throw BadRequest(fmt::format(
      "this daemon keeps no crashes: it forwards them.\n  Ask its hub, with: --server {}",
      uplink_.states().front().url));
}

Forwarding Forwarder::state() const { return {uplink_.states(), queue_.state(), forwarded_}; }

void Forwarder::run(const std::stop_token& stop) {
  try {
    uplink_.offer({}, stop);  // A wrong token shouldn't wait for a crash to be noticed.
    while (queue_.await_due(stop)) {
      rest(kLinger, stop);
      if (auto parcel = queue_.next(); !parcel.entries.empty()) deliver(std::move(parcel), stop);
    }
  } catch (const Uplink::Stopped&) {
    return;
  }
}

/// What a hub refuses is halved until the crashes at fault stand alone.
void Forwarder::deliver(ForwardQueue::Parcel parcel, const std::stop_token& stop) {
  std::vector<Submit> untried{joined(std::move(parcel.crashes)).submit};
  std::vector<Submit> refused;
  std::string why;
  for (int refusals = 0; !untried.empty() && refusals < kMostRefusals;) {
    // The piece with most stacks, and of those the latest.
    const auto next = std::ranges::max_element(
        untried, {}, [](const Submit& piece) { return std::pair(piece.stacks.size(), &piece); });
    Submit piece = std::move(*next);
    untried.erase(next);
    const std::optional<std::string> refusal = uplink_.offer(piece, stop);
    if (!refusal) {
      forwarded_ += piece.occurrences.size();
      continue;
    }
    ++refusals;
    why = *refusal;
    if (piece.occurrences.size() > 1) {
      std::ranges::move(halves_of(std::move(piece)), back_inserter(untried));
    } else {
      refused.push_back(std::move(piece));
    }
  }
  std::ranges::move(refused, back_inserter(untried));
  queue_.settle(parcel, joined(std::move(untried)).submit, why);
}

}  // namespace crashfold::daemon
