#include "publish/visit.h"

#include <set>

#include "proto/text.h"
#include "proto/triage.h"
#include "report/facts.h"
#include "report/terminal.h"

namespace crashfold::publish {
namespace {

using trackers::Bug;

/// With more of people's text around it, a report moves to a comment.
constexpr size_t kMaxOthers = 20'000;
/// Keeps a bundle within Bugzilla's default limit of 1,000 KB, unless it has very many stacks.
constexpr std::uint32_t kBundledCrashes = 10'000;
constexpr size_t kMessagesShown = 10;

bool regressed_after(const GroupDetail& group, Time time) {
  return group.status == "regressed" &&
         std::ranges::any_of(group.history, [&](const HistoryEntry& entry) {
           return entry.action == "regressed" && entry.time > time;
         });
}

}  // namespace

Publisher::Visit::Visit(Publisher& publisher, GroupDetail group)
    : publisher_(publisher),
      tracker_(*publisher.tracker_),
      group_(std::move(group)),
      link_(std::exchange(group_.link, "")),  // A bug needn't link to itself.
      identity_(identity_of(group_, publisher.store_)),
      is_bugzilla_(publisher.address_.kind == trackers::Kind::bugzilla),
      ink_(is_bugzilla_                                      ? Ink::plain
           : publisher.address_.kind == trackers::Kind::jira ? Ink::bare
                                                             : Ink::hidden),
      title_(publisher.exporter_.report(group_, report::Markup::markdown).title),
      mark_{identity_.ids, group_.count, group_.last_seen, digest(title_), publisher.project_} {}

void Publisher::Visit::run() {
  std::optional<Bug> bug = find_bug(tracker_, identity_, link_, mark_.project);
  if (bug) {
    update(*bug);
  } else {
    bug = file();
  }
  store_link(*bug);
  if (bug->closed) answer_closing(*bug);
  attempt("the bundle wasn't attached", [&] { attach_bundle(*bug); });
}

Bug Publisher::Visit::file() {
  did("filed");
  Bug bug = tracker_.create(title_, report_text(), identity_.ids);
  if (publisher_.options_.dry_run) return bug;
  if (bug.number == 0) throw trackers::Unsettled("the tracker's answer names no bug");
  std::optional<Bug> rival = find_rival(tracker_, identity_, bug);
  if (!rival) return bug;
  tracker_.withdraw(bug, *rival);
  note(fmt::format("it was filed twice at once, so {} was closed as a duplicate", bug.url));
  outcome.action = "updated";
  update(*rival);
  return *rival;
}

void Publisher::Visit::update(const Bug& bug) {
  std::vector<Posted> ours = reports_in(bug);
  std::erase_if(ours, [&](const Posted& posted) { return !identity_.has(posted.ids.front()); });
  if (!ours.empty()) {
    // Another machine may know of a merge or a move that this one doesn't.
    for (const std::string& id : ours.back().ids) {
      const bool is_new = std::ranges::count(mark_.ids, id) == 0 && !identity_.has_parted_from(id);
      if (is_new && mark_.ids.size() < kMaxIds) mark_.ids.push_back(id);
    }
    if (ours.back().count > group_.count) {
      note(fmt::format("the bug last said {} crashes, and this store has {}",
                       report::number(ours.back().count), report::number(group_.count)));
    }
  }
  const bool title_is_ours = std::ranges::count(ours, digest(bug.title), &Mark::title) > 0;
  if (title_is_ours && digest(bug.title) != mark_.title) {
    did("updated");
    tracker_.retitle(bug, title_);
  }
  ink_ == Ink::hidden ? rewrite_report(bug, ours) : append_report(bug, ours);
  attempt("other machines won't find the bug", [&] { tracker_.mark(bug, identity_.ids); });
}

/// Replaces our latest report, unless someone has written inside it.
void Publisher::Visit::rewrite_report(const Bug& bug, const std::vector<Posted>& ours) {
  if (!ours.empty()) {
    const Posted& last = ours.back();
    trackers::Comment comment = last.comment;
    const size_t others = comment.text.size() - (last.end - last.begin);
    if (last.is_intact && others <= kMaxOthers) {
      comment.text.replace(last.begin, last.end - last.begin, report_text(others));
      if (digest(comment.text) == digest(last.comment.text)) return;
      did("updated");
      return tracker_.edit(bug, comment);
    }
    if (last.count == mark_.count && last.last_seen == mark_.last_seen) return;
    note("someone has edited the report, so it is kept, and a comment takes over");
  }
  did("updated");
  tracker_.comment(bug, report_text());
}

/// Each comment is mailed and stays for good, so the whole report is repeated only if it has news.
void Publisher::Visit::append_report(const Bug& bug, const std::vector<Posted>& ours) {
  bool is_described = false;
  for (const Posted& posted : ours) {
    if (posted.title != mark_.title) continue;
    if (posted.count == mark_.count && posted.last_seen == mark_.last_seen) return;
    is_described = true;
  }
  did("updated");
  tracker_.comment(bug, is_described ? marked(figures() + '\n', mark_, ink_) : report_text());
}

void Publisher::Visit::store_link(const Bug& bug) {
  outcome.url = bug.url;
  std::map<std::string, std::string> earlier_links;
  for (const HistoryEntry& entry : group_.history) {
    if (entry.action == "link" && identity_.has(entry.group))
      earlier_links[entry.group] = entry.text;
  }
  for (const auto& [id, url] : earlier_links) {
    if (id == group_.id || url.empty() || url == bug.url || url == link_) continue;
    note(fmt::format("{}, now part of it, was filed as {}, which is no longer updated",
                     report::short_id(id), url));
  }
  if (link_ == bug.url) return;
  if (!link_.empty()) note(fmt::format("this replaces its link to {}", link_));
  if (publisher_.options_.dry_run) return;
  publisher_.store_.ask(Triage{.action = Action::link,
                               .groups = {group_.id},
                               .text = bug.url,
                               .who = publisher_.options_.who});
  link_ = bug.url;
}

/// An old release goes on crashing after a fix, so a crash alone reopens nothing.
void Publisher::Visit::answer_closing(const Bug& bug) {
  outcome.closed = true;
  outcome.recurred = group_.last_seen > *bug.closed;
  const bool is_expected = group_.status == "resolved" || group_.status == "ignored";
  const bool regressed = regressed_after(group_, *bug.closed) && !bug.declined;
  const bool reopens = regressed || (outcome.recurred && publisher_.options_.reopen);
  if (!reopens && (!outcome.recurred || is_expected || bug.declined)) return;

  const std::string mark = recurrence_mark(group_.id, *bug.closed, regressed, ink_);
  if (std::ranges::none_of(bug.texts,
                           [&](const auto& said) { return contains(said.text, mark); })) {
    did("updated");
    tracker_.comment(bug, fmt::format("This has crashed again since it was closed{}. {}\n\n{}",
                                      regressed ? ", in spite of the fix" : "", figures(), mark));
  }
  if (!reopens) {
    return note(
        "it has crashed since it was closed. If the fix doesn't hold, publish with --reopen");
  }
  tracker_.reopen(bug);
  outcome.action = "reopened";
  outcome.closed = false;
}

/// Leaves one bundle, scrubbed as the report is. The new one is there before the old one goes.
void Publisher::Visit::attach_bundle(const Bug& bug) {
  const auto attached = tracker_.attachments(bug);
  if (!attached) return;
  const bool wants_one = publisher_.options_.bundle;
  bool has_one = false;
  std::vector<trackers::Attachment> stale;
  for (const trackers::Attachment& file : *attached) {
    const auto old = publisher_.bundle_names_.read(file.name, identity_.ids);
    if (!old) continue;
    // Bugzilla keeps obsolete files, so there one is replaced only when the count has doubled.
    const std::int64_t most = is_bugzilla_ ? 2 * old->count - 1 : old->count;
    const bool is_current =
        old->group == group_.id && old->count <= group_.count && group_.count <= most;
    if (old->is_scrubbed_alike && (!wants_one || (is_current && !has_one))) {
      has_one = true;
      continue;
    }
    stale.push_back(file);
    if (!old->is_scrubbed_alike && is_bugzilla_) {
      note(fmt::format("{} was scrubbed differently, and can only be marked obsolete", file.name));
    }
  }
  if (wants_one && !has_one) add_bundle(bug);
  for (const trackers::Attachment& file : stale) {
    did("updated");
    attempt("an older bundle stays attached", [&] { tracker_.detach(bug, file); });
  }
}

void Publisher::Visit::add_bundle(const Bug& bug) {
  const Bundle bundle =
      publisher_.store_.ask(BundleGroups{.groups = {group_.id}, .max_crashes = kBundledCrashes});
  const std::string name = publisher_.bundle_names_.of(group_);
  tracker_.attach(bug, name, publisher_.exporter_.bundle(bundle));
  did("updated");
  outcome.attachment = name;
  if (!publisher_.options_.dry_run || bundle.submit.stacks.size() < 2) return;

  // A dry run is read for what would become public, and the report shows one stack only.
  std::set<std::string> messages;
  for (const Sample& sample : publisher_.exporter_.scrubbed(bundle.submit).stacks) {
    messages.insert(report::one_line(sample.symbolized.message));
  }
  messages.erase(report::one_line(publisher_.exporter_.scrubbed(group_).sample.message));
  messages.erase("");
  for (size_t shown = 0; const std::string& message : messages) {
    if (++shown <= kMessagesShown) note("the bundle also holds the message: " + message);
  }
  note(fmt::format(
      "the bundle holds the text of {} stacks. To read it all: crashfold export {} --bundle | zcat",
      bundle.submit.stacks.size(), report::short_id(group_.id)));
}

std::string Publisher::Visit::report_text(size_t others) const {
  const auto markup = is_bugzilla_        ? report::Markup::bugzilla
                      : ink_ == Ink::bare ? report::Markup::jira
                                          : report::Markup::markdown;
  const report::Frames frames = publisher_.options_.frames;
  return marked(publisher_.exporter_.report(group_, markup, frames, kMarkSize + others).body, mark_,
                ink_);
}

std::string Publisher::Visit::figures() const {
  return fmt::format("It now has {}, the latest at {}.",
                     report::counted(group_.count, "crash", "crashes"),
                     format_time(group_.last_seen));
}

/// Called before a write, whose answer may be lost.
void Publisher::Visit::did(std::string_view action) {
  if (outcome.action == "unchanged") outcome.action = action;
}

void Publisher::Visit::note(const std::string& text) {
  if (std::ranges::count(outcome.notes, text) == 0) outcome.notes.push_back(text);
}

void Publisher::Visit::attempt(std::string_view what, const std::function<void()>& step) {
  try {
    step();
  } catch (const trackers::Refused& refused) {
    note(fmt::format("{}: {}", what, refused.what()));
  }
}

}  // namespace crashfold::publish
