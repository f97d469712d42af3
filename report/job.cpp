#include "report/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "proto/text.h"
#include "report/facts.h"
#include "report/other_stacks.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

constexpr size_t kMostFates = 5;
constexpr size_t kLongestLine = 300;

std::string subject(const Event& event, std::string_view otherwise) {
  std::string text = event.rank  ? fmt::format("rank {}", *event.rank)
                     : event.pid ? fmt::format("process {}", *event.pid)
                                 : std::string(otherwise);
  return event.host.empty() ? text : fmt::format("{} on {}", text, event.host);
}

std::string where(const Place& culprit) {
  std::string text = culprit.name.empty() ? "" : " in " + culprit.name;
  return culprit.file.empty() ? text : text + " at " + short_location(culprit);
}

std::string deed(const Crash& crash) {
  if (!crash.assertion.empty()) return "failed a check";
  if (!crash.exception.empty()) return "raised " + crash.exception;
  if (crash.fault == "MPI_Abort") return "called MPI_Abort";
  if (!crash.signal.empty()) return "died of " + crash.signal;
  if (!crash.fault.empty()) return "stopped with " + crash.fault;
  return crash.code.empty() || !crash.frames.empty() ? "stopped with an error"
                                                     : "ended with " + crash.code;
}

std::string who(const Fate& fate) {
  if (fate.ranks.empty()) return counted(fate.count, "process", "processes");
  return fate.count == 1
             ? "rank " + fate.ranks
             : fmt::format("{} ranks ({})", number(fate.count), short_ranges(fate.ranks));
}

std::string sequel(const Fate& fate) {
  const std::string place = fate.culprit.name.empty() ? "" : " in " + fate.culprit.name;
  switch (fate.aftermath) {
    case Aftermath::lost_peer:
      return fmt::format("{} lost {} peer and stopped{}", who(fate),
                         fate.count == 1 ? "its" : "their", place);
    case Aftermath::waited:
      return fmt::format("{} timed out waiting{}", who(fate), place);
    case Aftermath::launcher:
      return "the launcher reported the failure";
    default:
      if (fate.signal == "SIGTERM" || fate.signal == "SIGKILL")
        return fmt::format("{} {} ended with {}{}", who(fate), fate.count == 1 ? "was" : "were",
                           fate.signal, place);
      if (fate.signature.starts_with("the job")) return "the scheduler ended the job: " + fate.kind;
      return fate.culprit.name.empty() ? who(fate) + " exited"
                                       : fmt::format("{} stopped{}", who(fate), place);
  }
}

std::string precedent(const Precedent& known) {
  std::string text =
      fmt::format("A known bug, {}: {}", short_id(known.group),
                  known.other_jobs > 0 ? counted(known.other_jobs, "other job", "other jobs")
                                       : counted(known.crashes, "crash", "crashes"));
  if (known.hosts > 0) text += ", on " + counted(known.hosts, "host", "hosts");
  if (!known.first_release.empty()) text += ", since release " + known.first_release;
  if (known.status != "open") text += ", " + known.status;
  return known.link.empty() ? text : text + ", " + known.link;
}

std::string indented(std::string_view text) {
  return fmt::format("  {}\n", clip(one_line(text), kLongestLine));
}

std::string cause_text(const JobVerdict& verdict, const Style& style) {
  if (!verdict.cause) return "";
  const auto& [crash, signature] = *verdict.cause;
  std::string text;
  if (const std::string said = last_words(crash); !said.empty())
    text += indented(split(said, '\n').front());
  if (verdict.alike && verdict.alike->count > 1 && verdict.outcome == Outcome::failure)
    text += indented(fmt::format("In all, {} ended that way.", who(*verdict.alike)));
  if (verdict.known) text += indented(precedent(*verdict.known));
  if (crash.frames.empty()) return text;
  GroupDetail detail{
      .sample = crash, .verdicts = signature.verdicts, .other_verdicts = signature.other_verdicts};
  const bool is_waiters = verdict.outcome == Outcome::hang && crash.unwinder != Unwinder::snapshot;
  if (is_waiters) text += "\n  " + style.paint(Tone::dim, "── where they waited");
  return text + '\n' + leading_stacks(detail, Frames::folded, style);
}

/// The call paths of captured ranks as one tree, in which the fewest ranks come first.
std::string tree_text(const JobVerdict& verdict) {
  std::vector<const Fate*> places;
  if (verdict.alike) places.push_back(&*verdict.alike);
  for (const auto* list : {&verdict.others, &verdict.secondary}) {
    for (const Fate& fate : *list) places.push_back(&fate);
  }
  std::erase_if(places, [](const Fate* fate) { return fate->path.empty(); });
  std::ranges::sort(places, {}, [](const Fate* fate) { return std::tie(fate->count, fate->path); });
  std::string text;
  std::span<const std::string> above;
  for (const Fate* fate : places) {
    const std::vector<std::string>& path = fate->path;
    const auto shared =
        std::min<size_t>(std::ranges::mismatch(path, above).in1 - path.begin(), path.size() - 1);
    for (size_t depth = shared; depth < path.size(); ++depth) {
      text += indented(
          fmt::format("{:{}}{}{}", "", 2 * depth, path[depth],
                      depth + 1 < path.size()
                          ? ""
                          : fmt::format("  {}  ← {}", short_location(fate->culprit), who(*fate))));
    }
    above = path;
  }
  return text;
}

std::string fates_text(std::span<const Fate> fates, const auto& sentence) {
  std::string text;
  for (const Fate& fate : fates.first(std::min(fates.size(), kMostFates)))
    text += indented(sentence(fate) +
                     (fate.step.empty() ? "." : fmt::format(", in step {}.", fate.step)));
  if (fates.size() > kMostFates)
    text += fmt::format("  … and {} more; --json has all.\n", fates.size() - kMostFates);
  return text;
}

}  // namespace

std::string reason_text(const JobVerdict& verdict) {
  const JobCause none;
  const auto& [crash, signature] = verdict.cause ? *verdict.cause : none;
  const Event& event = crash.event;
  switch (verdict.outcome) {
    case Outcome::none:
      return "shows no sign of failure";
    case Outcome::failure:
      return fmt::format(
          "failed: {} {}{}",
          subject(event, crash.program.empty() ? "a process" : file_name(crash.program)),
          deed(crash), where(signature.culprit));
    case Outcome::killed:
      return fmt::format(
          "was killed: {} got SIGKILL, and no reason is stated. Most often memory ran out",
          subject(event, "a process"));
    case Outcome::out_of_memory:
      return event.rank || event.pid || !event.host.empty()
                 ? fmt::format("ran out of memory: {} was killed", subject(event, "a process"))
                 : "ran out of memory";
    case Outcome::time_limit:
      return "reached its time limit";
    case Outcome::cancelled:
      return "was cancelled";
    case Outcome::node_failure:
      return event.host.empty() ? "lost a node" : "lost node " + event.host;
    case Outcome::hang:
      if (!event.rank)
        return crash.unwinder == Unwinder::snapshot
                   ? "hung" + where(signature.culprit)
                   : "hung: its ranks timed out, and nothing shows which one they waited for";
      return fmt::format(
          "hung: the others waited for {}{}", subject(event, ""),
          crash.unwinder == Unwinder::snapshot ? ", which was" + where(signature.culprit) : "");
    default:
      return "failed for an unknown reason: only its victims spoke. See the other nodes' logs, and "
             "dmesg there";
  }
}

std::string verdict_text(const JobVerdict& verdict, const Style& style) {
  const bool is_stream = verdict.source.empty() || verdict.source == "-";
  const std::string name = !verdict.job.empty() ? "Job " + verdict.job
                           : is_stream          ? "The job"
                                                : "The job of " + verdict.source;
  std::string text = style.paint(verdict.outcome == Outcome::none ? Tone::strong : Tone::alert,
                                 one_line(name + ' ' + verdict.reason)) +
                     '\n' + cause_text(verdict, style);
  std::string after = tree_text(verdict);
  if (after.empty())
    after = fates_text(verdict.others,
                       [](const Fate& fate) {
                         return fmt::format("Also, {} failed: {}", who(fate), fate.signature);
                       }) +
            fates_text(verdict.secondary, [&](const Fate& fate) {
              return (verdict.outcome == Outcome::unknown ? "Only this is known: " : "Then ") +
                     sequel(fate);
            });
  if (!after.empty()) text += '\n' + after;
  if (!verdict.evidence.empty()) text += '\n';
  for (const std::string& quoted : verdict.evidence) {
    std::string_view rest = quoted;
    const bool has_place = !is_stream && consume(rest, "line ");
    const size_t colon = rest.find(": ");
    text += style.paint(
        Tone::dim, has_place ? indented(fmt::format("{}:{}  {}", verdict.source,
                                                    rest.substr(0, colon), rest.substr(colon + 2)))
                             : indented(quoted));
  }
  return text;
}

std::string timeline_text(const JobVerdict& verdict, const Style& style) {
  std::map<std::int64_t, Row> rows;
  const auto add = [&](const Fate& fate, Cell part) {
    rows[fate.order] = {{fate.time ? format_time(*fate.time) : ""},
                        {fate.step},
                        std::move(part),
                        {short_id(fate.group)},
                        {who(fate)},
                        {fate.signature}};
  };
  if (verdict.alike) add(*verdict.alike, {"cause", Tone::alert});
  for (const Fate& fate : verdict.others) add(fate, {"also"});
  for (const Fate& fate : verdict.secondary) add(fate, {"secondary", Tone::dim});
  std::vector<Row> in_order;
  in_order.reserve(rows.size());
  for (auto& [order, row] : rows) in_order.push_back(std::move(row));
  return table(
      {{"FIRST"}, {"STEP"}, {"PART"}, {"GROUP"}, {"WHO", Cut::end}, {"SIGNATURE", Cut::end}},
      std::move(in_order), style);
}

}  // namespace crashfold::report
