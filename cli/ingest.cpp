#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/gate.h"
#include "cli/inputs.h"
#include "ingest/delivery.h"
#include "input/input.h"
#include "proto/error.h"
#include "report/summary.h"

namespace crashfold::cli {
namespace {

constexpr size_t kMaxGroupsShown = 30;

struct Options : InputOptions {
  std::vector<std::string> fail_on;
  std::string equal;
  bool values = false;

  void declare(Flags& flags) {
    stores = true;
    InputOptions::declare(flags);
    flags.flag("-f,--follow", follows,
               "Go on reading as logs grow, rotate or appear, until Ctrl-C");
    Gate::declare(flags, fail_on);
    flags.option("--job", "ID", job, "The job that wrote the input (default: from slurm-ID.out)");
    flags.option("--equal-logs", "copies|runs", equal,
                 "What logs with the same text are (default: by the evidence)");
    flags.flag("--values", values,
               "Read and store the arguments and locals of the innermost frames");
    flags.settings(settings, {Topic::store, Topic::symbols, Topic::labels});
  }
};

class Tally {
 public:
  void add(const Filing& filing, const Signature& signature, const Crash& crash) {
    if (!described_.contains(filing.group)) {
      described_[filing.group] = {{},           filing.group,     signature.text, signature.kind,
                                  crash.signal, signature.culprit};
    }
    Counts& counts = groups_[filing.group];
    ++counts.crashes;
    counts.added += filing.repeat ? 0 : 1;
    counts.is_new |= filing.is_new;
    counts.is_cause |= !crash.secondary;
    if (!filing.repeat) {
      ++news_[filing.group].added;
      news_[filing.group].is_new |= filing.is_new;
    }
    ++summary_.crashes;
    summary_.assumed_copies += filing.assumed == Assumed::copy ? 1 : 0;
    summary_.assumed_runs += filing.assumed == Assumed::another_run ? 1 : 0;
    summary_.repeats += filing.repeat ? 1 : 0;
    summary_.new_groups += filing.is_new ? 1 : 0;
  }

  /// The groups that have gained crashes since the last call.
  std::vector<report::IngestSummary::Entry> take_news() {
    std::vector<report::IngestSummary::Entry> entries;
    for (const auto& [id, counts] : std::exchange(news_, {})) {
      entries.push_back({described_.at(id), counts.added, counts.is_new});
    }
    return entries;
  }

  [[nodiscard]] bool empty() const { return groups_.empty(); }

  /// Causes come first; among them new groups, and then the largest.
  report::IngestSummary summarize(Delivery& delivery) const {
    std::vector<std::pair<std::string, Counts>> shown(groups_.begin(), groups_.end());
    std::ranges::sort(shown, [](const auto& a, const auto& b) {
      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    shown.resize(std::min(shown.size(), kMaxGroupsShown));

    report::IngestSummary summary = summary_;
    summary.group_count = std::ssize(groups_);
    ListGroups request;
    for (const auto& [id, counts] : shown) request.groups.push_back(id);
    if (shown.empty()) return summary;
    GroupList list;
    try {
      Client& client = delivery.client();
      list = client.ask(request);
      for (const auto& [id, counts] : shown) {
        if (counts.is_new) summary.similar[id] = client.ask(FindSimilar{.group = id}).similar;
      }
    } catch (const Error&) {
      // The crashes are stored. A daemon may take them from a user whom it shows nothing.
      for (const auto& [id, counts] : shown)
        list.groups.emplace_back(described_.at(id)).count = counts.added;
    }
    for (size_t i = 0; i < shown.size(); ++i) {
      summary.entries.push_back({list.groups.at(i), shown[i].second.added, shown[i].second.is_new});
    }
    return summary;
  }

 private:
  struct Counts {
    bool is_cause = false;
    bool is_new = false;
    std::int64_t added = 0;
    std::int64_t crashes = 0;

    auto operator<=>(const Counts&) const = default;
  };

  std::map<std::string, Counts> groups_;
  std::map<std::string, Counts> news_;
  std::map<std::string, Group> described_;
  report::IngestSummary summary_;
};

int run(Flags& flags) {
  auto options = flags.parse<Options>();
  options.settings.values = options.values;
  if (!options.equal.empty() && options.equal != "copies" && options.equal != "runs") {
    fail("--equal-logs: \"{}\" is neither copies nor runs", options.equal);
  }
  if (!options.equal.empty())
    options.equal_logs = options.equal == "runs" ? EqualLogs::runs : EqualLogs::copies;
  Gate gate(options.fail_on);
  Delivery delivery(options.settings, warn);
  std::int64_t handed_over = 0;
  bool has_warned = false;
  try {
    delivery.client();
  } catch (const Error& error) {
    // A file can wait until the store is mended. Ending now would break a pipe, and lose its
    // crashes.
    if (list_inputs(options.names).bytes) throw;
    warn(error.what());
    has_warned = true;
  }
  Tally tally;
  std::exception_ptr output_failure;  // It waits: losing the output is no reason to lose crashes.
  const auto show = [&](const auto& printing) {
    try {
      if (!output_failure) printing();
    } catch (...) {
      output_failure = std::current_exception();
    }
  };
  bool is_live = false;
  bool has_shown_news = false;
  const auto show_news = [&] {
    is_live = true;
    for (const auto& entry : tally.take_news()) {
      show([&] { print(report::news_line(entry, now(), output_style())); });
      has_shown_news = true;
    }
  };
  const auto store = [&](Batch& batch) {
    batch.submit.suggest = options.json;
    if (gate.is_set()) batch.submit.gate = "";
    const Delivered receipt = delivery.deliver(batch.submit);
    if (receipt.fate == Delivered::Fate::lost) throw Error(receipt.trouble);
    if (receipt.fate == Delivered::Fate::handed_over) handed_over += std::ssize(batch);
    if (!receipt.trouble.empty() && !std::exchange(has_warned, true)) warn(receipt.trouble);
    gate.add(batch.submit, receipt);
    if (!options.json) {
      for (size_t i = 0; i < receipt.filings.size(); ++i) {
        const size_t stack = batch.submit.occurrences[i].stack;
        tally.add(receipt.filings[i], receipt.signatures[stack],
                  batch.submit.stacks[stack].symbolized);
      }
      if (is_live) show_news();
    } else {
      show([&] { print_crashes(batch, receipt.signatures, receipt.filings); });
    }
  };
  const ReadingSummary read = read_batches(options, store, show_news);
  const std::int64_t waiting = delivery.send_spooled();
  if (waiting > 0) {
    warn(
        fmt::format("{} not stored yet. Nothing is lost: the next query or ingest sends what "
                    "waits, as does\n  {}",
                    report::counted(waiting, "crash is", "crashes are"), delivery.way_out()));
  } else if (gate.is_blind()) {
    warn(handed_over > 0 ? "--fail-on needs the hub itself, with a token that may read"
                         : "--fail-on didn't see the crashes that had to wait. Run it again");
  }
  const int status = read.failures == 0 && waiting == 0 && !gate.is_blind() ? kDone : kFailed;
  const auto verdict = [&] { return gate.passes() || status != kDone ? status : kCheckFailed; };
  try {
    if (output_failure) std::rethrow_exception(output_failure);
    if (!options.json && handed_over > 0) {
      print(fmt::format("{} handed over, for the hub to group\n",
                        report::counted(handed_over, "crash", "crashes")));
    } else if (!options.json && (status == kDone || !tally.empty())) {
      const report::IngestSummary summary = tally.summarize(delivery);
      print((has_shown_news ? "\n" : "") + report::ingest_text(summary, output_style()));
    }
  } catch (const OutputClosed&) {
    return verdict();
  }
  return verdict();
}

}  // namespace

const Command kIngest{"ingest", "Store the crashes in logs, and say which bugs are new", R"(
  crashfold ingest slurm-8812.out
  crashfold ingest --project mesh --release 2.4.1 --tag queue=gpu logs/
  mpirun ./app 2>&1 | crashfold ingest --debug-dir build
  crashfold ingest artifacts.zip old/*.log.gz
  crashfold ingest --fail-on new,regressed logs/
  crashfold ingest --follow /var/log/mesh/
  journalctl -f | crashfold ingest
  crashfold ingest --json job.log | jq 'select(.new)'
  crashfold ingest --server https://hub job.log
  crashfold ingest /scratch/spool    # libcrashfold's records, removed once stored

Reading a log again, renamed or grown, counts no crash twice.
)",
                      run};

}  // namespace crashfold::cli
