#include "parser/sequels.h"

#include <algorithm>

#include "correlate/sequels.h"
#include "parser/limits.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// A logged error, the Python traceback that it caused and that exception's own copy of the stack.
constexpr int kLongestChain = 3;

void absorb_sequels(Draft& draft, int depth) {
  while (const DraftPtr next = draft.sequel.lock()) {
    if (!next->is_closed || next->is_dropped || next->crash.frames.empty() ||
        draft.crash.other_stacks.size() > limits::kFrames) {
      return;
    }
    if (depth < kLongestChain && next->format != draft.format) absorb_sequels(*next, depth + 1);
    const Sequel sequel = sequel_of(draft.crash, next->crash,
                                    {next->writer == draft.writer, next->strays_above,
                                     next->follows_directly, next->has_head, next->is_announced});
    if (sequel == Sequel::none) return;
    join(draft.crash, std::move(next->crash), sequel);
    draft.crash.text.resize(std::min(draft.crash.text.size(), limits::kSampleBytes));
    if (sequel == Sequel::inside) draft.position = next->position;
    draft.ends_input = next->ends_input;
    draft.sequel = next->sequel;
    next->is_dropped = true;
  }
}

}  // namespace

bool has_open_sequel(const Draft& draft) {
  DraftPtr next = draft.sequel.lock();
  for (int depth = 0; next && depth < kLongestChain; ++depth, next = next->sequel.lock()) {
    if (!next->is_closed) return next->has_frames();
  }
  return false;
}

void absorb_sequels(Draft& draft) { absorb_sequels(draft, 1); }

}  // namespace crashfold
