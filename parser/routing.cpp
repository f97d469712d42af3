#include "parser/routing.h"

#include <algorithm>
#include <ranges>

#include "parser/untangle.h"

namespace crashfold {
namespace {

constexpr std::uint64_t kLinesBetweenHeaders = 2;

/// The open traces of one format, latest first.
class OpenTraces {
 public:
  OpenTraces(const Format& format, const Drafts& open) : format_(format), open_(open) {}

  template <typename Predicate>
  Draft* latest(Predicate fits) const {
    for (const DraftPtr& draft : std::views::reverse(open_)) {
      if (draft->format == &format_ && fits(*draft)) return draft.get();
    }
    return nullptr;
  }

  [[nodiscard]] Draft* latest() const {
    return latest([](const Draft&) { return true; });
  }

  template <typename Predicate>
  std::vector<Draft*> all(Predicate fits) const {
    std::vector<Draft*> found;
    latest([&](Draft& draft) {
      if (fits(draft)) found.push_back(&draft);
      return false;
    });
    return found;
  }

 private:
  const Format& format_;
  const Drafts& open_;
};

bool is_of_process(const Draft& draft, const Piece& piece) {
  return draft.crash.event.pid == piece.pid &&
         (piece.host.empty() || draft.crash.event.host == piece.host);
}

bool expects_index(const Draft& draft, const Piece& piece) {
  if (!draft.last_index) return false;
  const bool may_descend = piece.counts_down && *draft.last_index <= *draft.first_index;
  const bool may_ascend = *draft.last_index >= *draft.first_index;
  return (may_ascend && *piece.index == *draft.last_index + 1) ||
         (may_descend && *piece.index == *draft.last_index - 1);
}

Draft* route_header(const Piece& piece, const OpenTraces& traces) {
  return traces.latest([&](const Draft& draft) {
    const std::optional<std::int64_t> tid = draft.tid;
    return !draft.has_frames() && !draft.is_announced && (!piece.tid || !tid || tid == piece.tid);
  });
}

/// Which of the headers that wait, latest first, a first frame belongs to. A process prints it
/// right after its header, so an older header's process has stalled, and must not take another's
/// frames. Only where processes plainly write in step are headers that came together served in
/// turn.
Draft* owner_of_first_frame(std::span<Draft* const> waiting, bool tangled) {
  size_t together = 1;
  while (together < waiting.size() &&
         waiting[together]->last_line + kLinesBetweenHeaders >= waiting[together - 1]->last_line) {
    ++together;
  }
  const auto rivals = waiting.first(together);
  Draft* owner = tangled || together > 2 ? rivals.back() : rivals.front();
  const bool causes_differ = std::ranges::any_of(rivals, [&](const Draft* rival) {
    return rival->crash.signal != owner->crash.signal ||
           rival->crash.message_line != owner->crash.message_line;
  });
  if (causes_differ) {
    owner->crash.warnings.emplace_back(
        "processes that failed in different ways printed at once with no tags, so a trace may have "
        "another's cause.\n  Tag the ranks' output with: mpirun --tag-output, or srun --label");
  }
  return owner;
}

Draft* route_numbered(const Format& format, const Piece& piece, const OpenTraces& traces,
                      bool tangled, bool is_alone) {
  Draft* latest = traces.latest();
  if (latest == nullptr) return nullptr;
  if (latest->sections.size() > 1 && latest->frames().empty()) return latest;
  tangled |= latest->is_crowded && !format.line_by_line;
  if ((is_alone || (!tangled && !format.line_by_line)) && expects_index(*latest, piece))
    return latest;

  const auto expecting = traces.all(
      [&](const Draft& draft) { return expects_index(draft, piece) && draft.empty_slots == 0; });
  const bool out_of_turn = !expecting.empty() && expecting.front() != latest;
  if (Draft* owner = owner_of(piece.content, expecting, tangled || out_of_turn)) return owner;

  // Its first frame.
  const auto announced =
      traces.all([](const Draft& draft) { return draft.is_announced && !draft.has_frames(); });
  if (!announced.empty()) {
    return format.line_by_line ? owner_of_first_frame(announced, tangled) : announced.front();
  }
  if (!latest->has_frames()) return latest;

  // Frames were left out.
  const auto behind = traces.all([&](const Draft& draft) {
    return draft.last_index && draft.last_index >= draft.first_index &&
           piece.index > draft.last_index && (&draft == latest || tangled);
  });
  return owner_of(piece.content, behind, tangled);
}

}  // namespace

std::uint64_t process_of(const Format& format, std::string_view host, std::int64_t pid) {
  return hash64(format.name) + 3 * hash64(host) + pid;
}

Draft* route(const Format& format, const Piece& piece, const Channel& channel) {
  const OpenTraces traces(format, channel.open);
  const bool tangled = channel.tangled;
  if (piece.kind == Piece::head || piece.begins) return nullptr;
  if (piece.restarts) return traces.latest();
  if (piece.kind == Piece::header) return route_header(piece, traces);
  if (piece.pid) {
    const auto known = channel.by_process.find(process_of(format, piece.host, *piece.pid));
    Draft* own =
        known != channel.by_process.end()
            ? known->second
            : traces.latest([&](const Draft& draft) { return is_of_process(draft, piece); });
    if (own != nullptr) {
      const bool starts_over = piece.index && own->last_index && piece.index <= own->last_index;
      return starts_over ? nullptr : own;
    }
    // Its first lines may have lost their label.
    const auto nameless = traces.all([&](const Draft& draft) {
      return !draft.crash.event.pid && (!piece.index || expects_index(draft, piece));
    });
    return owner_of(piece.content, nameless, false);
  }
  if (piece.unlabelled) {
    const auto labelled = traces.all([&](const Draft& draft) {
      return draft.last_kind == Piece::filler && piece.index == draft.last_index.value_or(-1) + 1;
    });
    if (!labelled.empty() || piece.index == 0) return owner_of(piece.content, labelled, true);
  }
  if (piece.index) return route_numbered(format, piece, traces, tangled, channel.open.size() == 1);
  if (piece.kind == Piece::frame && piece.content.address && !piece.content.module.empty() &&
      !format.line_by_line) {
    Draft* latest = traces.latest();
    if (latest == nullptr || (!tangled && owner_of(piece.content, {&latest, 1}, false) != nullptr))
      return latest;
    return owner_of(piece.content, traces.all([](const Draft&) { return true; }), true);
  }
  return traces.latest();
}

}  // namespace crashfold
