#include "ingest/caught.h"

namespace crashfold {

Caught Caught::from(Batch batch, StackCache& cache, Delivery& delivery) {
  cache.symbolize(batch);
  Caught caught{delivery.deliver(batch.submit), std::move(batch), delivery.signer().texts()};
  if (caught.fate == Fate::spooled && !caught.trouble.empty()) {
    caught.trouble += "\n  Nothing is lost. Store it later with: " + delivery.way_out();
  }
  return caught;
}

std::vector<report::CaughtThread> Caught::threads() const {
  std::vector<report::CaughtThread> threads;
  Signer signer(rules);
  const auto add = [&](const Sample& sample, bool is_first) {
    threads.push_back({.detail = describe_stack(sample, signer.sign_all({sample}).front()),
                       .is_first = is_first});
  };
  for (size_t i = 0; i < batch.size(); ++i) {
    const Sample sample{batch.submit.stacks[batch.submit.occurrences[i].stack].received,
                        batch.crash(i)};
    add(sample, true);
    threads.back().detail.sample.other_stacks.clear();  // The command has printed the rest itself.
    if (!filings.empty()) {
      threads.back().detail.id = filings[i].group;
      threads.back().is_new = filings[i].is_new;
    }
    for (const Stack& stack : sample.symbolized.other_stacks) {
      if (stack.role != StackRole::thread || !stack.label.starts_with("thread ")) continue;
      add({.symbolized = {.event = sample.symbolized.event,
                          .format = "capture",
                          .thread = stack.label,
                          .frames = stack.frames,
                          .unwinder = Unwinder::snapshot}},
          false);
    }
  }
  return threads;
}

}  // namespace crashfold
