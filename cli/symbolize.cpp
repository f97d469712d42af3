#include <fmt/format.h>

#include <algorithm>

#include "cli/annotate.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "correlate/repeats.h"
#include "proto/error.h"
#include "report/group.h"
#include "report/summary.h"
#include "service/baseline.h"
#include "service/service.h"
#include "service/source.h"
#include "settings/user_rules.h"

namespace crashfold::cli {
namespace {

struct Options : InputOptions {
  bool all_frames = false;
  bool annotate = false;
  std::string baseline;
  bool update_baseline = false;
  bool values = false;

  void declare(Flags& flags) {
    InputOptions::declare(flags);
    flags.flag("--all-frames", all_frames, "Don't fold handler, runtime and recursive frames");
    flags.flag("--annotate", annotate, "Pass the input through, and add the lines to its frames");
    flags.option("--baseline", "FILE", baseline,
                 "Exit with 1 on a crash that this file doesn't know");
    flags.flag("--update-baseline", update_baseline, "Add the crashes to that file instead");
    flags.flag("--values", values,
               "Read the arguments and locals of the innermost frames from cores");
    flags.settings(settings, {Topic::symbols});
  }
};

/// The groups of the inputs, each with its best sample.
class Groups {
 public:
  void add(const Batch& batch, const std::vector<Signature>& signatures) {
    std::vector<size_t> positions;
    positions.reserve(signatures.size());
    for (size_t i = 0; i < signatures.size(); ++i) {
      positions.push_back(add_stack(batch.submit.stacks[i], signatures[i]));
    }
    for (const Occurrence& event : batch.submit.occurrences) {
      if (!events_.add(event)) continue;  // The same report, pasted again.
      groups_[positions[event.stack]].add({1, *event.time, *event.time});
    }
  }

  void print_all(const Options& options) {
    std::erase_if(groups_, [](const Group& group) { return group.count == 0; });
    if (groups_.empty()) return;
    const report::Style style = output_style();
    const auto frames = options.all_frames ? report::Frames::all : report::Frames::folded;
    std::ranges::sort(groups_, {},
                      [](const Group& group) { return std::pair(-group.count, group.id); });
    print(report::crashes_in_groups(std::ssize(events_), std::ssize(groups_)) + '\n');
    for (GroupDetail& group : groups_) {
      group.source = find_source(group, options.settings.symbols);
      const std::string heading = fmt::format("── {}: {}", report::short_id(group.id),
                                              report::counted(group.count, "crash", "crashes"));
      print(fmt::format("\n{}\n{}", style.paint(report::Tone::dim, heading),
                        report::crash_text(group, frames, style)));
    }
  }

 private:
  size_t add_stack(const Sample& sample, const Signature& signature) {
    const auto [entry, unseen] = positions_.try_emplace(signature.group, groups_.size());
    if (unseen) groups_.emplace_back();
    GroupDetail& group = groups_[entry->second];
    if (unseen || (group.culprit.line == 0 && signature.culprit.line > 0)) {
      const Totals totals = group;
      group = describe_stack(sample, signature);
      static_cast<Totals&>(group) = totals;
    }
    return entry->second;
  }

  std::vector<GroupDetail> groups_;
  std::unordered_map<std::string, size_t> positions_;
  EventSet events_;
};

/// Returns whether the crashes pass.
bool hold_against(const Baseline& baseline, const Options& options, Signer& signer) {
  const auto unknown = baseline.unknown(signer);
  const std::string count = report::counted(std::ssize(unknown), "group", "groups");
  if (options.update_baseline) {
    baseline.write(signer);
    warn(fmt::format("added {} to {}", count, options.baseline));
    return true;
  }
  if (unknown.empty()) return true;
  std::string text = fmt::format("{} that {} doesn't know:", count, options.baseline);
  for (const auto& [id, signature] : unknown)
    text += fmt::format("\n  {}  {}", report::short_id(id), signature);
  warn(text + "\nTo accept them, add --update-baseline.");
  return false;
}

int run(Flags& flags) {
  auto options = flags.parse<Options>();
  options.settings.values = options.values;
  if (options.annotate && options.json)
    fail("--annotate prints the log itself, so leave out --json");
  if (options.update_baseline && options.baseline.empty())
    fail("--update-baseline needs --baseline FILE");
  if (options.annotate && !options.baseline.empty())
    fail("--annotate groups nothing, so leave out --baseline");
  if (options.annotate) return annotate(options.names, options.settings.symbols);
  Signer signer(current_rule_texts(options.settings));
  if (!options.settings.rules.empty())
    signer.rules();  // Refuses a bad one before any input is read.
  std::optional<Baseline> baseline;
  if (!options.baseline.empty()) baseline.emplace(options.baseline, options.update_baseline);
  // A gate gives its verdict even if nobody reads the output.
  const auto show = [&](const auto& printing) {
    try {
      printing();
    } catch (const OutputClosed&) {
      if (!baseline) throw;
    }
  };
  Groups groups;
  const int status = for_each_batch(options, [&](const Batch& batch) {
    const std::vector<Signature> signatures = signer.sign_all(batch.submit.stacks);
    if (baseline) {
      for (const Sample& sample : batch.submit.stacks) baseline->add(sample.symbolized);
    }
    show([&] {
      options.json ? print_crashes(batch, signatures, {}) : groups.add(batch, signatures);
    });
  });
  show([&] { groups.print_all(options); });
  const bool passes = !baseline || hold_against(*baseline, options, signer);
  return status == kDone && !passes ? kCheckFailed : status;
}

}  // namespace

const Command kSymbolize{"symbolize", "Print the crashes in logs with their lines; store nothing",
                         R"(
  crashfold symbolize job.log
  ./app 2>&1 | crashfold symbolize --exe ./app
  ./job 2>&1 | crashfold symbolize --annotate
  crashfold symbolize --map /opt/app=$HOME/app/build node*.log
  crashfold symbolize --json job.log | jq -r .culprit.name
  crashfold symbolize --baseline known-crashes.txt logs/
)",
                         run};

}  // namespace crashfold::cli
