#include <unistd.h>

#include <set>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/group_options.h"
#include "ingest/delivery.h"
#include "os/user.h"
#include "proto/text.h"
#include "publish/publisher.h"
#include "report/facts.h"

namespace crashfold::cli {
namespace {

using publish::Outcome;
using trackers::Document;

struct Options : ViewOptions {
  std::vector<std::string> groups;
  bool dry_run = false;
  bool no_bundle = false;
  bool reopen = false;

  void declare(Flags& flags) {
    flags.positional("GROUP", groups, "A group's id, or enough of its start");
    flags.flag("-n,--dry-run", dry_run, "Print what would be sent, and change nothing");
    flags.flag("--no-bundle", no_bundle, "Don't attach the crashes");
    flags.flag("--reopen", reopen, "Reopen a closed bug if it has crashed since");
    ViewOptions::declare(flags);
    flags.settings(settings, {Topic::store, Topic::paths, Topic::reports, Topic::tracker});
  }
};

std::string as_json(const Group& group, const Outcome& outcome, bool dry_run) {
  Document line;
  line.set("group", group.id).set("action", std::string(outcome.action));
  if (!outcome.url.empty()) line.set("link", outcome.url);
  line.set("count", group.count).set("state", outcome.closed ? "closed" : "open");
  if (outcome.recurred) line.set("recurred", true);
  if (!outcome.attachment.empty()) line.set("attachment", outcome.attachment);
  if (!outcome.notes.empty()) line.set("notes", outcome.notes);
  if (!dry_run) return line.json() + '\n';
  std::vector<Document> requests;
  for (const auto& [method, url, body] : outcome.requests) {
    requests.emplace_back().set("method", method).set("url", url);
    if (!body.is_null()) requests.back().set("body", body);
  }
  return line.set("dry_run", true).set("requests", requests).json() + '\n';
}

/// Its texts are laid out to be read, and not escaped as in JSON.
std::string request_text(const trackers::Withheld& request, const report::Style& style) {
  const std::string head = report::one_line(request.method + ' ' + request.url);
  std::string text = style.paint(report::Tone::strong, head) + '\n';
  for (const std::string& name : request.body.keys()) {
    const Document value = request.body[name];
    const std::string shown = report::printable(value.text().empty() ? value.json() : value.text());
    text += fmt::format("  {}:", report::one_line(name));
    if (!contains(shown, "\n")) {
      text += fmt::format(" {}\n", shown);
      continue;
    }
    text += '\n';
    for (const std::string_view line : split(shown, '\n')) {
      text += fmt::format("{}{}\n", line.empty() ? "" : "    ", line);
    }
  }
  return text + '\n';
}

std::string as_text(const Group& group, const Outcome& outcome, bool dry_run) {
  const report::Style style = output_style();
  std::string text;
  for (const auto& request : outcome.requests) text += request_text(request, style);
  const bool changes = outcome.action != "unchanged";
  const auto action = fmt::format("{}{:<9}", dry_run && changes ? "would be " : "", outcome.action);
  return fmt::format("{}{}  {}  {}{}{}{}{}\n", text, report::short_id(group.id),
                     style.paint(changes ? report::Tone::fresh : report::Tone::dim, action),
                     report::one_line(outcome.url), outcome.url.empty() ? "" : "  ",
                     report::counted(group.count, "crash", "crashes"),
                     outcome.attachment.empty() ? "" : ", with a bundle",
                     outcome.closed ? ", closed" : "");
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  if (options.groups.empty()) fail("name a GROUP. See: crashfold list");
  Client client = open_for_queries(options.settings, warn);
  publish::Publisher publisher(options.settings, client,
                               {.frames = options.frames(),
                                .dry_run = options.dry_run,
                                .bundle = !options.no_bundle,
                                .reopen = options.reopen,
                                .who = user_name(getuid()),
                                .warn = warn});
  int status = kDone;
  std::set<std::string> done;
  for (const std::string& prefix : options.groups) {
    std::string subject;
    try {
      const GroupDetail group = fetch_group(client, prefix, options.settings);
      if (!done.insert(group.id).second) continue;
      subject = fmt::format("{}: ", report::short_id(group.id));
      const Outcome outcome = publisher.publish(group);
      print((options.json ? as_json : as_text)(group, outcome, options.dry_run));
      for (const std::string& note : outcome.notes) warn(subject + note);
    } catch (const trackers::Unusable& error) {
      const std::int64_t left = &options.groups.back() - &prefix;
      warn(subject + error.what());
      if (left > 0)
        warn(report::counted(left, "more group wasn't", "more groups weren't") + " tried");
      return kFailed;
    } catch (const Error& error) {
      warn(subject + error.what());
      status = kFailed;
    } catch (const OutputClosed&) {
      if (options.dry_run) throw;  // Otherwise the other bugs are still wanted.
    }
  }
  return status;
}

}  // namespace

const Command kPublish{"publish", "File bugs in GitHub, GitLab, Gitea, Jira or Bugzilla", R"(
  export CRASHFOLD_TRACKER_TOKEN=$(cat ~/.config/crashfold/token)
  crashfold publish 9f2c41d07be3 --tracker github:acme/mesh --dry-run
  crashfold publish 9f2c 03b7 --tracker gitea:https://git.example.org/acme/mesh
  crashfold publish 9f2c --tracker bugzilla:https://bugs.example.org \
      --tracker-field product=Mesh --tracker-field component=Crashes
)",
                       run};

}  // namespace crashfold::cli
