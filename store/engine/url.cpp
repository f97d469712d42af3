#include "store/engine/url.h"

#include <fmt/format.h>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::store {
namespace {

/// The scheme, the user, the hosts with the name, and the parameters.
/// libpq's URLs may list several hosts, so a general parser would refuse them.
Match parse(std::string_view url) {
  constexpr std::string_view kHost = R"((?:\[[^@\]]*\]|[^@/?:,]*)(?::\d*)?)";
  static const Pattern form(fmt::format(
      R"(^(\w+://)(?:([^@/?:]*)(?::[^@/?]*)?@)?({0}(?:,{0})*(?:/[^@?]*)?)(?:\?([^@]*))?$)", kHost));
  return form.search(url);
}

}  // namespace

bool is_postgres_url(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

bool is_unambiguous(std::string_view url) { return parse(url).found; }

std::string without_password(std::string_view location) {
  if (!is_postgres_url(location)) return std::string(location);
  static const Pattern telling("^(?:host|hostaddr|port|dbname|user|service|options)=");
  const Match parts = parse(location);
  if (!parts) return "postgresql://…";
  std::string shown(parts[1]);
  if (!parts[2].empty()) (shown += parts[2]) += '@';
  shown += parts[3];
  char separator = '?';
  for (const std::string_view parameter : split(parts[4], '&')) {
    if (!telling.occurs_in(parameter)) continue;
    (shown += separator) += parameter;
    separator = '&';
  }
  return shown;
}

}  // namespace crashfold::store
