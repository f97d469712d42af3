#include "daemon/http/routes.h"

#include <unistd.h>

#include <array>

#include "daemon/http/api.h"
#include "daemon/http/assets.h"
#include "daemon/http/upload.h"
#include "proto/text.h"

namespace crashfold::daemon::http {
namespace {

constexpr std::array kRoutes{
    Route{"GET", "/", Right::link, send_page},
    Route{"GET", "/groups/{}", Right::link, send_page},
    Route{"GET", "/jobs/{}", Right::link, send_page},
    Route{"GET", "/paste", Right::link, send_page},
    Route{"GET", "/assets/{}", Right::link, send_asset},
    Route{"GET", "/healthz", Right::link, send_health},
    Route{"GET", "/metrics", Right::all, send_metrics},
    Route{"POST", "/api/v1/crashes", Right::submit, store_crashes, limits::kUploadBytes},
    Route{"POST", "/api/v1/batches", Right::submit, store_batch, limits::kUploadBytes},
    Route{"POST", "/api/v1/match", Right::all, match_crashes, limits::kUploadBytes},
    Route{"GET", "/api/v1/groups", Right::all, list_groups},
    Route{"GET", "/api/v1/groups/{}", Right::all, show_group},
    Route{"GET", "/api/v1/groups/{}/breakdown", Right::all, break_down},
    Route{"GET", "/api/v1/groups/{}/similar", Right::all, find_similar},
    Route{"GET", "/api/v1/groups/{}/report", Right::all, write_report},
    Route{"GET", "/api/v1/jobs/{}", Right::all, show_job},
    Route{"POST", "/api/v1/why", Right::all, explain_log, limits::kUploadBytes},
    Route{"POST", "/api/v1/triage", Right::all, triage},
    Route{"POST", "/api/v1/requests", Right::all, any_request, limits::kUploadBytes},
};

/// What stands for the pattern's "{}", if `path` fits it.
std::optional<std::string_view> fit(std::string_view pattern, std::string_view path) {
  const size_t gap = pattern.find("{}");
  if (gap == std::string_view::npos) return path == pattern ? std::optional("") : std::nullopt;
  if (!consume(path, pattern.substr(0, gap))) return std::nullopt;
  const std::string_view part = path.substr(0, path.find('/'));
  if (part.empty() || path.substr(part.size()) != pattern.substr(gap + 2)) return std::nullopt;
  return part;
}

}  // namespace

void Call::answer_with(store::Access access, Job::Task task, std::string_view type) const {
  const auto done = [respond = connection.respond, type](Reply reply) {
    respond(reply.failure ? response_to(reply.failure)
                          : Response{200, std::move(reply.lines), type});
  };
  intake.submit({.sender = {geteuid()},
                 .done = done,
                 .task = std::move(task),
                 .only_reads = access == store::Access::read});
}

Routed route_for(const Request& request, const Guard& guard) {
  std::string path = request.target.path;
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  for (const Route& route : kRoutes) {
    const auto part = fit(route.path, path);
    if (!part) continue;
    const Right right = guard.check(request, route.right);
    if (request.method == route.method) return {route, std::string(*part), right};
    throw Refused(405, fmt::format("{} takes {}, not {}", path, route.method, request.method),
                  {{"Allow", route.method == "GET" ? "GET, HEAD" : std::string(route.method)}});
  }
  throw Refused(404, fmt::format("there is nothing at {}. The API is under /api/v1/, as in "
                                 "/api/v1/groups",
                                 path));
}

}  // namespace crashfold::daemon::http
