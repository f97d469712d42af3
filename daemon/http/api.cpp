#include "daemon/http/api.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "daemon/forward/forwarder.h"
#include "daemon/log.h"
#include "daemon/metrics.h"
#include "input/encoding.h"
#include "proto/http_results.h"
#include "proto/json.h"
#include "proto/text.h"
#include "remote/trackers/document.h"
#include "settings/durations.h"

namespace crashfold::daemon::http {
namespace {

constexpr const char* kDefaultLimit = "50";

void ask(Call& call, std::string request) {
  call.request.target.query.expect_no_more();
  const auto access = is_query(request) ? store::Access::read : store::Access::write;
  call.answer_with(access,
                   [request = std::move(request)](Service& service, Caller caller, const Work&) {
                     caller.via = "http";
                     return service.handle_json(request, caller) + '\n';
                   });
}

/// Responds with what `write` makes of the group, which has the source that the caller may see.
void describe(Call& call, std::function<std::string(GroupDetail)> write) {
  Query& query = call.request.target.query;
  const ShowGroup show{.group = call.part, .all_variants = query.take_switch("all_variants")};
  query.expect_no_more();
  call.answer_with(store::Access::read, [request = to_json(show), write = std::move(write)](
                                            Service& service, const Caller& caller, const Work&) {
    return write(from_json<GroupDetail>(service.handle_json(request, caller))) + '\n';
  });
}

report::Markup markup_named(const std::string& name) {
  const auto& names = names_of(report::Markup());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("format: \"{}\" is none of {}", name, fmt::join(names, ", "));
  return static_cast<report::Markup>(found - names.begin());
}

Filter take_filter(Query& query) {
  Filter filter{.statuses = query.take_all("status"),
                .projects = query.take_all("project"),
                .releases = query.take_all("release"),
                .hosts = query.take_all("host"),
                .jobs = query.take_all("job"),
                .tags = query.take_all("tag"),
                .signals = query.take_all("signal"),
                .modules = query.take_all("module"),
                .frames = query.take_all("frame"),
                .new_in = query.take("new_in"),
                .users = query.take_all("user"),
                .programs = query.take_all("program"),
                .tests = query.take_all("test"),
                .builds = query.take_all("build"),
                .steps = query.take_all("step"),
                .words = query.take_all("word")};
  if (const std::string since = query.take("since"); !since.empty()) {
    filter.since = parse_when("since", since);
  }
  return filter;
}

}  // namespace

void list_groups(Call& call) {
  Query& query = call.request.target.query;
  const std::string given = query.take("limit", kDefaultLimit);
  const auto limit = parse_number<std::uint32_t>(given);
  if (!limit) fail("limit: expected a whole number, or 0 for all, not \"{}\"", given);
  ask(call, to_json(ListGroups{.limit = *limit,
                               .groups = query.take_all("group"),
                               .filter = take_filter(query),
                               .sort = query.take("sort", ListGroups().sort)}));
}

void show_group(Call& call) {
  describe(call, [&exporter = call.exporter](GroupDetail group) {
    std::vector<std::string> links = exporter.source_links(group);
    if (std::ranges::all_of(links, &std::string::empty)) links.clear();
    return to_json(LinkedGroup{std::move(group), std::move(links)});
  });
}

void write_report(Call& call) {
  const report::Markup markup = markup_named(call.request.target.query.take("format", "markdown"));
  describe(call, [&exporter = call.exporter, markup](GroupDetail group) {
    const report::BugReport written = exporter.report(std::move(group), markup);
    return to_json(WrittenReport{written.title, report::document({&written, 1}, markup)});
  });
}

void break_down(Call& call) {
  ask(call, to_json(BreakDown{.group = call.part, .by = call.request.target.query.take("by")}));
}

void show_job(Call& call) { ask(call, to_json(ExplainJob{.job = call.part})); }

void find_similar(Call& call) { ask(call, to_json(FindSimilar{.group = call.part})); }

void triage(Call& call) {
  const std::string body(Transcoder(call.request.body).convert(call.request.body));
  auto request = from_json<Triage>(body);
  // A misnamed release would be dropped, and every later crash taken for a regression.
  constexpr std::array kFields{"action", "groups",  "text",    "variants",
                               "who",    "request", "entries", "as_seen"};
  const std::vector<std::string> given = trackers::Document::parse(body).value().keys();
  for (const std::string& name : given) {
    if (std::ranges::count(kFields, name) > 0) continue;
    fail("\"{}\" is none of the fields {}", name, fmt::join(kFields, ", "));
  }
  request.request = Triage().request;
  ask(call, to_json(request));
}

void any_request(Call& call) { ask(call, std::move(call.request.body)); }

void send_health(Call& call) {
  static constexpr const char* kHealthy = "{\"status\":\"ok\"}\n";
  if (call.intake.is_stuck()) throw Refused(503, "the database has been at one task for too long");
  if (const Forwarder* node = call.intake.forwarder()) {
    if (!node->has_room()) throw Refused(503, "the queue for the hub, or its disk, is full");
    return call.connection.respond({.body = kHealthy});
  }
  call.answer_with(
      store::Access::write, [&intake = call.intake](Service& service, const Caller&, const Work&) {
        try {
          intake.check_health(service);
        } catch (const Error& error) {
          log(Level::warning, error.what());  // Anyone may ask, so only the log names the server.
          throw Refused(503, "the database can't be written now. The daemon's log says why");
        }
        return std::string(kHealthy);
      });
}

void send_metrics(Call& call) {
  constexpr std::string_view kType = "text/plain; version=0.0.4; charset=utf-8";
  if (const Forwarder* node = call.intake.forwarder()) {
    return call.connection.respond({200, metrics().text({}, node->state()), kType});
  }
  const auto task = [](Service& service, const Caller&, const Work&) {
    std::map<std::string, GroupList> stored;
    for (const char* status : {"open", "regressed", "resolved", "ignored"}) {
      stored[status] = service.handle(ListGroups{.limit = 1, .filter = {.statuses = {status}}});
    }
    return metrics().text(stored);
  };
  call.answer_with(store::Access::read, task, kType);
}

}  // namespace crashfold::daemon::http
