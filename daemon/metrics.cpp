#include "daemon/metrics.h"

#include <fmt/format.h>

namespace crashfold::daemon {

void Metrics::Histogram::add(Duration took) {
  for (size_t i = 0; i < kBounds.size(); ++i) within[i] += took.count() <= kBounds[i] ? 1 : 0;
  ++count;
  sum += took.count();
}

std::string Metrics::Histogram::text(std::string_view name) const {
  std::string lines;
  for (size_t i = 0; i < kBounds.size(); ++i) {
    lines += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, kBounds[i], within[i]);
  }
  return lines + fmt::format("{0}_bucket{{le=\"+Inf\"}} {1}\n{0}_sum {2}\n{0}_count {1}\n", name,
                             count, sum);
}

void Metrics::count_filings(std::span<const Filing> filings) {
  const std::scoped_lock lock(mutex_);
  for (const Filing& filing : filings) {
    ++(filing.repeat ? repeats_ : stored_);
    if (filing.is_new) ++new_groups_;
    if (filing.regressed) ++regressions_;
  }
}

void Metrics::count_stored(size_t crashes) {
  const std::scoped_lock lock(mutex_);
  stored_ += crashes;
}

void Metrics::count_commit(Duration took) {
  const std::scoped_lock lock(mutex_);
  commits_.add(took);
}

void Metrics::count_http(std::string_view route, unsigned status, Duration took) {
  const std::scoped_lock lock(mutex_);
  ++http_requests_[{route, status}];
  http_durations_.add(took);
}

std::string Metrics::text(const std::map<std::string, GroupList>& stored,
                          const std::optional<Forwarding>& node) const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  std::string name;
  const auto family = [&](const char* suffix, const char* type, const char* help) {
    name = fmt::format("crashfold_{}", suffix);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  };
  const auto sample = [&](std::uint64_t value, const std::string& labels = "") {
    text += fmt::format("{}{} {}\n", name, labels.empty() ? "" : '{' + labels + '}', value);
  };

  family("groups", "gauge", "Groups in the store.");
  for (const auto& [status, all] : stored) sample(all.group_count, "status=\"" + status + '"');
  family("stored_crashes", "gauge", "Crashes in the store, by their group's status.");
  for (const auto& [status, all] : stored) sample(all.crash_count, "status=\"" + status + '"');
  family("received_crashes_total", "counter", "Crashes received, by what became of them.");
  sample(stored_, R"(outcome="stored")");
  sample(repeats_, R"(outcome="repeat")");
  sample(refused_crashes, R"(outcome="refused")");
  family("new_groups_total", "counter", "Crashes that opened a group.");
  sample(new_groups_);
  family("regressions_total", "counter", "Crashes that reopened a resolved group.");
  sample(regressions_);
  family("queued_crashes", "gauge", "Crashes that wait to be symbolized or committed.");
  sample(queued_crashes);
  family("commit_duration_seconds", "histogram", "Time to sign and commit one batch of crashes.");
  text += commits_.text(name);
  family("connections", "gauge", "Open connections.");
  sample(socket_connections, R"(via="socket")");
  sample(http_connections, R"(via="http")");
  family("http_requests_total", "counter", "HTTP requests that were answered.");
  for (const auto& [kind, count] : http_requests_) {
    sample(count, fmt::format(R"(route="{}",code="{}")", kind.first, kind.second));
  }
  family("http_request_duration_seconds", "histogram", "Time from a request's head to its answer.");
  text += http_durations_.text(name);
  if (node) {
    family("forward_queue_crashes", "gauge", "Crashes that wait on disk for a hub.");
    sample(node->queue.crashes);
    family("forward_held_crashes", "gauge", "Of those, the ones that are refused or unreadable.");
    sample(node->queue.held_crashes);
    family("forward_queue_bytes", "gauge", "The queue's size.");
    sample(node->queue.bytes);
    family("forward_queue_limit_bytes", "gauge", "The size past which crashes are refused.");
    sample(node->queue.limit_bytes);
    family("forwarded_crashes_total", "counter", "Crashes that a hub has acknowledged.");
    sample(node->forwarded);
    family("forward_hub_up", "gauge", "Whether a hub answered when it was last needed.");
    for (const HubState& hub : node->hubs) {
      if (hub.is_up || !hub.trouble.empty()) sample(hub.is_up ? 1 : 0, "hub=\"" + hub.url + '"');
    }
  }
  family("start_time_seconds", "gauge", "When the daemon started, since the Unix epoch.");
  sample(start_.time_since_epoch().count());
  return text;
}

Metrics& metrics() {
  static Metrics own;
  return own;
}

}  // namespace crashfold::daemon
