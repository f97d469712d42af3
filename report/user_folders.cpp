#include "report/user_folders.h"

#include <fmt/format.h>

#include "proto/pattern.h"
#include "report/secrets.h"

namespace crashfold::report {
namespace {

using Text = std::string_view;

constexpr Text kPathStart = R"((?:^|[^\w.~+-]))";
constexpr Text kName = R"([A-Za-z_][\w.@\x80-\xff-]*[\w\x80-\xff])";

/// What stands before and after `home` shows it to be part of a program or of a site.
bool is_no_home(Text text, const Home& home) {
  static const Pattern in_project(
      "/(?:api|apps?|assets|components|controllers|features|lib|modules|pages|public|routes|src|"
      "static|templates|v[0-9]+|views|www)/(?:.*/)?(?:home|users?)/");
  static const Pattern source_file(R"(\.(?:[cm]?[jt]sx?|py|go|rs|java|cc?|cpp|h|hpp|html|php)$)");
  const Text before(text.data(), home.folder.data());
  const bool goes_on = text.substr(before.size() + home.folder.size()).starts_with('/');
  return in_project.occurs_in(home.folder) || (!goes_on && source_file.occurs_in(home.user)) ||
         (before.ends_with(":/") && !before.ends_with("file:/"));
}

}  // namespace

std::vector<Home> homes_in(Text text) {
  // Sites with many users put a group, a domain, a letter or a number before the name.
  static const Pattern pattern(
      fmt::format(R"({0}((?:/mnt/\w|[A-Z]:)?[\\/]+Users[\\/]+({1}(?: [A-Z][\w\x80-\xff]+)+))[\\/]|)"
                  R"({0}((?:(?:/[\w.-]+){{0,3}}?/(?:[a-z]*home[s\d]*|Users|users?\d*)|/u\d*))"
                  R"((?:/(?:\w?users|staff|people|students|[A-Z]{{2,}}))?(?:/[a-z]|/\d+)?/({1})|)"
                  R"(/(root)\b|[A-Z]:[\\/]+Users[\\/]+({1})))",
                  kPathStart, kName));
  std::vector<Home> homes;
  for (Match found; (found = pattern.search(text, found.end));) {
    Home home{found[1].empty() ? found[3] : found[1]};
    for (const size_t group : {2, 4, 5, 6}) {
      if (!found[group].empty()) home.user = found[group];
    }
    if (!is_no_home(text, home)) homes.push_back(home);
  }
  return homes;
}

std::string without_user_folders(Text text) {
  std::string homeless;
  const char* done = text.data();
  for (const Home& home : homes_in(text)) {
    homeless.append(done, home.folder.data()) += '~';
    done = home.folder.data() + home.folder.size();
  }
  homeless.append(done, text.data() + text.size());
  // Often it is a project's name, which is why no other text loses that word.
  static const Pattern scratch(fmt::format(
      R"(/\w*(?:scratch|nobackup)\w*(?:/\w\w?|/\d+|/\w*scratch\w*)*/({0})/|pytest-of-({0}))",
      kName));
  return rewrite(homeless, scratch, [](Text name) {
    return is_anyones(name) ? std::nullopt : std::optional<std::string>("<user>");
  });
}

bool is_anyones(Text name) {
  static const Pattern common(
      "(?i)^(.?.?|[0-9]+|0x[0-9a-f]+|root|user|admin|build|builder|runner|test|dev|app|main|data|"
      "node|host|work|src|tmp|worker|master|server|docker|ubuntu|debian|jenkins|nobody|local|"
      "localhost|shared|crashfold|none|null|nil|true|false|unknown|default|cpu|gpu|cuda)$");
  return common.occurs_in(name);
}

}  // namespace crashfold::report
