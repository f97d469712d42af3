#include <unordered_map>
#include <unordered_set>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "ingest/delivery.h"
#include "report/queries.h"

namespace crashfold::cli {
namespace {

struct Options : InputOptions {
  void declare(Flags& flags) {
    InputOptions::declare(flags);
    flags.settings(settings, {Topic::store, Topic::symbols, Topic::labels});
  }
};

MatchStacks question(const Submit& submit, bool with_events) {
  MatchStacks request;
  for (const Sample& sample : submit.stacks) request.stacks.push_back(sample.symbolized);
  if (!with_events) return request;
  request.occurrences = submit.occurrences;
  return request;
}

void print_matches(const Batch& batch, const Matches& answer) {
  std::string lines;
  for (size_t i = 0; i < batch.submit.occurrences.size(); ++i) {
    const Occurrence& event = batch.submit.occurrences[i];
    lines += to_json(MatchedCrash{batch.crash(i), answer.matches.at(event.stack),
                                  std::ranges::binary_search(answer.repeats, i)});
    lines += '\n';
    print_if_long(lines);
  }
  print(lines);
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  Client client = open_for_queries(options.settings, warn);
  std::vector<report::MatchedGroup> groups;
  std::unordered_map<std::string, size_t> indexes;
  const int status = for_each_batch(options, [&](const Batch& batch) {
    const Matches answer = client.ask(question(batch.submit, options.json));
    if (options.json) {
      print_matches(batch, answer);
      return;
    }
    for (const Occurrence& event : batch.submit.occurrences) {
      const StackMatch& match = answer.matches.at(event.stack);
      const auto [index, is_first] =
          indexes.try_emplace(match.known ? match.known->id : match.signature.group, groups.size());
      if (is_first) groups.push_back({match, batch.submit.stacks[event.stack].symbolized.signal});
      ++groups[index->second].crashes;
    }
  });
  if (!options.json && (status == kDone || !groups.empty())) {
    print(report::match_text(groups, now(), output_style()));
  }
  return status;
}

}  // namespace

const Command kMatch{"match", "Say whether a crash is known, or like one that is; store nothing",
                     R"(
  crashfold match                  # then paste a trace
  crashfold match job.log
  crashfold match --json job.log | jq '{new, status, link, similar}'
)",
                     run};

}  // namespace crashfold::cli
