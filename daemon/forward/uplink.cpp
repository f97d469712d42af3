#include "daemon/forward/uplink.h"

#include <algorithm>
#include <utility>

#include "daemon/log.h"
#include "daemon/rest.h"
#include "input/bundle.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto kFirstDelay = 250ms;
constexpr std::chrono::milliseconds kLongestDelay = 30s;
constexpr std::chrono::seconds kLongestRetryAfter = 1h;

}  // namespace

Uplink::Uplink(std::vector<Hub> hubs) {
  for (Hub& hub : hubs) links_.push_back({.hub = hub, .state = {.url = std::move(hub.url)}});
}

std::optional<std::string> Uplink::offer(const Submit& crashes, const std::stop_token& stop) {
  static const std::string empty = pack_bundle({});
  std::string bundle;
  try {
    bundle = pack_bundle(crashes);
  } catch (const Error& too_large) {
    return too_large.what();
  }
  while (true) {
    Link& link = *std::ranges::min_element(links_, {}, &Link::free_at);
    rest(link.free_at - Clock::now(), stop);
    bool took_empty = false;
    try {
      if (link.is_doubted) {
        send(link, empty, stop);
        took_empty = true;
      }
      send(link, bundle, stop);
      link.failures = 0;
      return std::nullopt;
    } catch (const Hub::Failure& failure) {
      if (stop.stop_requested()) throw Stopped();
      link.is_doubted = true;
      if (took_empty && failure.was_sent) {
        leave_alone(link, std::min(failure.retry_after, kLongestRetryAfter));
        return failure.what();
      }
      back_off(link, failure);
    }
  }
}

void Uplink::send(Link& link, const std::string& bundle, const std::stop_token& stop) {
  link.hub.submit(bundle, false, stop);
  link.is_doubted = false;
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(link.state.is_up, true)) log(Level::info, link.hub.url + " takes crashes");
  link.state.trouble.clear();
}

void Uplink::back_off(Link& link, const Hub::Failure& failure) {
  const auto own = std::min(kFirstDelay * (1 << std::min(link.failures++, 20)), kLongestDelay);
  leave_alone(link,
              std::max<Clock::duration>(own, std::min(failure.retry_after, kLongestRetryAfter)));
  const std::scoped_lock lock(mutex_);
  if (link.state.trouble.empty() || own == kLongestDelay) {
    log(Level::warning, fmt::format("crashes wait in the queue: {}", failure.what()));
  }
  link.state.is_up = false;
  link.state.trouble = failure.what();
}

void Uplink::leave_alone(Link& link, Clock::duration least) {
  std::uniform_int_distribution ticks(least.count(), 2 * least.count());
  link.free_at = Clock::now() + Clock::duration(ticks(random_));
}

std::vector<HubState> Uplink::states() const {
  const std::scoped_lock lock(mutex_);
  std::vector<HubState> states;
  std::ranges::transform(links_, back_inserter(states), &Link::state);
  return states;
}

}  // namespace crashfold::daemon
