#include "parser/untangle.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace crashfold {
namespace {

/// Linux maps a process's libraries side by side, and randomizes where among 2^40 bytes or more.
constexpr Address kSameRegion = Address{1} << 31;
constexpr Address kUnrelated = std::numeric_limits<Address>::max();
constexpr size_t kFramesCompared = 64;

size_t next_depth(const Draft& draft) { return draft.frames().size() - draft.empty_slots; }

/// How far `frame` is from the draft's nearest one. Nothing if they can't be of one process.
std::optional<Address> distance(const Frame& frame, const Draft& draft) {
  Address nearest = kUnrelated;
  if (!frame.address) return nearest;
  for (const Frame& known :
       std::span(draft.frames()).first(std::min(draft.frames().size(), kFramesCompared))) {
    if (!known.address) continue;
    const Address apart =
        std::max(*frame.address, *known.address) - std::min(*frame.address, *known.address);
    if (!frame.module.empty() && frame.module == known.module) {
      const bool other_bias = frame.offset && known.offset &&
                              *frame.address - *frame.offset != *known.address - *known.offset;
      const bool other_place = frame.symbol_offset && frame.symbol == known.symbol &&
                               frame.symbol_offset == known.symbol_offset && apart != 0;
      if (other_bias || other_place || apart > kSameRegion) return std::nullopt;
      nearest = 0;
    } else if (apart < kSameRegion) {
      nearest = std::min(nearest, apart);
    }
  }
  return nearest;
}

void start_contest(std::span<Draft* const> rivals) {
  const auto is_in_contest = [](const Draft* draft) {
    return !draft->contests.empty() && draft->contests.back().first == next_depth(*draft);
  };
  const auto entered = std::ranges::find_if(rivals, is_in_contest);
  const auto contest =
      entered == rivals.end() ? std::make_shared<Contest>() : (*entered)->contests.back().second;
  for (Draft* rival : rivals) {
    if (!is_in_contest(rival)) rival->contests.emplace_back(next_depth(*rival), contest);
  }
}

}  // namespace

Draft* owner_of(const Frame& frame, std::span<Draft* const> candidates, bool tangled) {
  std::vector<Draft*> nearest;
  Address least = kUnrelated;
  for (Draft* draft : candidates) {
    const std::optional<Address> apart = distance(frame, *draft);
    if (!apart || *apart > least) continue;
    if (*apart < least) nearest.clear();
    least = *apart;
    nearest.push_back(draft);
  }
  if (tangled && nearest.size() > 1) start_contest(nearest);
  return nearest.empty() ? nullptr : nearest.front();
}

void enter_contest(Draft& draft, size_t depth) {
  if (draft.contests.empty() || draft.contests.back().first != depth) return;
  const Frame& frame = draft.frames()[depth];
  const Key look = KeyBuilder()
                       .add(frame.module)
                       .add(frame.symbol)
                       .add(frame.offset.value_or(frame.symbol_offset.value_or(0)))
                       .take();
  Contest& contest = *draft.contests.back().second;
  contest.differs |= contest.first.value_or(look) != look;
  contest.first = look;
  ++contest.frames;
}

void mark_uncertain_frames(Draft& draft) {
  if (draft.crash.frames.empty()) return;
  // Without numbers or addresses, frames and their positions can't be dealt out at all.
  const Frame& top = draft.crash.frames.front();
  bool is_uncertain = draft.is_crowded && (!draft.last_index || (!top.address && !top.offset));
  for (Frame& frame : draft.crash.frames) frame.uncertain = is_uncertain;
  for (const auto& [depth, contest] : draft.contests) {
    if (depth >= draft.crash.frames.size() || (contest->frames > 1 && !contest->differs)) continue;
    draft.crash.frames[depth].uncertain = is_uncertain = true;
  }
  if (!is_uncertain) return;
  draft.crash.warnings.emplace_back(
      "traces were interleaved with no tags, so frames marked uncertain may be another process's.\n"
      "  Tag the ranks' output with: mpirun --tag-output, or srun --label");
}

}  // namespace crashfold
