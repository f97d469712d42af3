#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/group_options.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "proto/text.h"
#include "service/exporter.h"

namespace crashfold::cli {
namespace {

struct Options : ViewOptions {
  std::vector<std::string> groups;
  std::string format = "markdown";
  std::string bundle;
  bool values = false;

  void declare(Flags& flags) {
    flags.positional("GROUP", groups, "A group's id, or enough of its start");
    flags.choice("-f,--format", {"markdown", "jira", "bugzilla", "text", "html", "json"}, format,
                 "The default is markdown");
    flags.option("--bundle", "FILE", bundle,
                 "Also write the crashes to FILE, for another crashfold to ingest");
    if (flags.take_bare("--bundle")) bundle = '-';
    ViewOptions::declare(flags);
    flags.flag("--values", values, "Include the values of variables, which are the program's data");
    flags.settings(settings, {Topic::store, Topic::paths, Topic::reports});
  }
};

/// The flag's value is optional, so the word after it may have been meant for something else.
void check_bundle_file(const std::string& file) {
  if (file.empty() || file == "-") return;
  if (std::ranges::all_of(file, is_hex)) {
    fail("--bundle {0}: that looks like a group. Put groups first, or name the file ./{0}", file);
  }
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return;
  std::array<char, 2> head{};
  if (std::ifstream(file).read(head.data(), head.size()) && head != std::array{'\x1f', '\x8b'}) {
    fail("--bundle {}: the file exists and is no bundle, so it is left as it is", file);
  }
}

void write_bundle(Client& client, const Exporter& exporter, const Options& options) {
  Bundle bundle = client.ask(BundleGroups{.groups = options.groups});
  const std::int64_t held = std::ssize(bundle.submit.occurrences);
  const std::int64_t total = held + bundle.left_out;
  const std::string bytes = exporter.bundle(std::move(bundle));
  std::string file = options.bundle;
  if (file == "-" && isatty(STDOUT_FILENO) != 0) {
    file = fmt::format("crashfold-{}.bundle.gz", report::short_id(options.groups.front()));
  }
  file == "-" ? print(bytes) : write_file_atomically(file, bytes);
  if (file == "-" && held == total) return;
  warn(fmt::format("{} holds {}{}", file == "-" ? "the bundle" : file,
                   held < total ? fmt::format("the latest {} of ", report::number(held)) : "",
                   report::counted(total, "crash", "crashes")));
}

int run(Flags& flags) {
  auto options = flags.parse<Options>();
  options.settings.values = options.values;
  check_bundle_file(options.bundle);
  if (options.groups.empty()) fail("name a GROUP. See: crashfold list");
  const Exporter exporter(options.settings);
  Client client = open_for_queries(options.settings, warn);
  if (!options.bundle.empty()) write_bundle(client, exporter, options);
  if (options.bundle == "-") return kDone;

  std::vector<GroupDetail> groups;
  for (const std::string& prefix : options.groups) {
    GroupDetail group = fetch_group(client, prefix, options.settings);
    if (std::ranges::count(groups, group.id, &Group::id) == 0) groups.push_back(std::move(group));
  }
  if (options.json || options.format == "json") {
    for (GroupDetail& group : groups) print(to_json(exporter.scrubbed(std::move(group))) + '\n');
    return kDone;
  }
  const auto& names = names_of(report::Markup{});
  const auto markup = report::Markup(std::ranges::find(names, options.format) - names.begin());
  std::vector<report::BugReport> reports;
  reports.reserve(groups.size());
  for (GroupDetail& group : groups) {
    reports.push_back(exporter.report(std::move(group), markup, options.frames()));
  }
  print(report::document(reports, markup));
  return kDone;
}

}  // namespace

const Command kExport{"export", "Write bugs as reports for a tracker, scrubbed and cut to fit", R"(
  crashfold export 9f2c41d07be3 > report.md
  crashfold export 9f2c 03b7 --format html > report.html
  crashfold export 9f2c --bundle > crashes.gz    # for another crashfold to ingest
  crashfold export 9f2c --scrub 'project-[a-z]+' \
      --source-url 'mesh=https://git.example.org/mesh/blob/{release}/{path}#L{line}'
)",
                      run};

}  // namespace crashfold::cli
