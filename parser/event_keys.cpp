#include "parser/event_keys.h"

#include <utility>

#include "correlate/addresses.h"
#include "parser/stamp.h"

namespace crashfold {
namespace {

using Basis = Evidence::Basis;

constexpr size_t kOpeningBytes = 6;
constexpr size_t kTimesRemembered = 4096;

std::int64_t seconds_of(std::optional<Time> time) {
  return time.value_or(Time()).time_since_epoch().count();
}

std::int64_t opening_of(const Key& key) {
  std::int64_t opening = 0;
  for (size_t i = 0; i < kOpeningBytes; ++i) opening = opening << 8 | key.bytes[i];
  return opening;
}

/// The printer's byte, and three of `hash`. Never 0.
std::uint32_t detail_of(std::string_view printer, const Key& hash) {
  return ((hash64(printer) & 0x3f) | 0x40) << 24 | (std::hash<Key>()(hash) & 0xff'ffff);
}

void add_frames(KeyBuilder& key, std::span<const Frame> frames) {
  // Handlers cut a stack at different depths.
  constexpr size_t kFramesInKey = 16;
  for (const Frame& frame : frames.first(std::min(frames.size(), kFramesInKey))) {
    const std::optional<Address> address = frame.address ? frame.address : frame.offset;
    address ? key.add(*address) : key.add(frame.symbol).add(frame.name).add(frame.line);
  }
}

std::optional<Stamp> stamp_of(const Draft& draft) {
  const std::optional<Stamp> own = find_stamp(draft.prefix);
  return own ? own : find_stamp(draft.stamped_line);
}

}  // namespace

void EventKeys::read_time(Draft& draft) const {
  std::optional<Time>& time = draft.crash.event.time;
  draft.prints_time = time.has_value();
  if (const auto stamp = time ? std::nullopt : stamp_of(draft)) {
    time = stamp->time(identity_.written ? *identity_.written : now());
  }
}

/// The same for every handler's trace of one fault, so it leaves the handler's frames out.
Key EventKeys::key_of_process(const Crash& crash, std::int64_t seconds) {
  const Event& event = crash.event;
  add_frames(builder_.add(event.host).add(*event.pid).add(seconds), below_handler(crash));
  Key key = builder_.take();
  // A job's keys then lie side by side in the store's index.
  key.put(0, 3, hash64(event.host));
  key.put(3, 3, *event.pid);
  return key;
}

void EventKeys::identify_process(Crash& crash) {
  Event& event = crash.event;
  event.key = key_of_process(crash, 0);
  event.evidence = {.basis = Basis::process, .opening = opening_of(event.key)};
  if (crash.fault_address) {
    event.evidence.detail = detail_of(crash.format, builder_.add(*crash.fault_address).take());
  }
}

void EventKeys::identify(Draft& draft) {
  Crash& crash = draft.crash;
  Event& event = crash.event;
  Evidence& evidence = event.evidence;
  // A death with no stack must leave the keys of the traces after it as release 0.1 made them.
  const bool is_new_kind =
      crash.frames.empty() || draft.format->leads || draft.format == &guessed_format();
  if (!event.host.empty() && event.pid) {
    count_ += static_cast<int>(!is_new_kind);
    identify_process(crash);
    const std::optional<Stamp> stamp = draft.prints_time ? std::nullopt : find_stamp(draft.prefix);
    if (stamp || draft.prints_time) {
      // Release 0.1 took the reader's local time, and none from syslog or from a JSON record.
      const bool was_read = !stamp || (stamp->has_year && !draft.is_from_record);
      const Key former = key_of_process(crash, was_read ? seconds_of(event.time) : 0);
      event.key = key_of_process(crash, stamp ? stamp->seconds() : seconds_of(event.time));
      if (former != event.key) evidence.former_keys = {former};
    } else if (std::ranges::none_of(crash.frames, [](auto& f) { return f.address.has_value(); })) {
      evidence.basis = Basis::content;  // A container would print the very same again.
    }
  } else if (identity_.by_content) {
    identify_by_content(draft);
  } else if (!identity_.client_id.empty()) {
    builder_.add(identity_.client_id);
    event.key =
        (is_new_kind ? builder_.add(count_).add(new_kinds_++) : builder_.add(count_++)).take();
    builder_.add(draft.position.hash).add(crash.exception).add(crash.message);
    evidence = {.basis = Basis::position,
                .detail = detail_of("", builder_.take()),
                .opening = opening_of(event.key)};
  } else {
    event.key = Key::unique();
    return;
  }
  evidence.may_be_partial = draft.ends_input || crash.head_missing || crash.tail_missing;
}

void EventKeys::identify_by_content(Draft& draft) {
  const Crash& crash = draft.crash;
  Event& event = draft.crash.event;
  Evidence& evidence = event.evidence;
  // One flattened line may hold many traces.
  auto& [position, count] = crash.frames.empty() ? last_death_ : last_trace_;
  count = std::exchange(position, draft.position.hash) == draft.position.hash ? count + 1 : 0;
  builder_.add(draft.position.hash).add(count);
  event.key = (crash.frames.empty() ? builder_.add("no stack") : builder_).take();
  evidence = {.basis = Basis::content, .opening = opening_of(draft.opening.hash)};
  if (!crash.tail_missing) {
    // Python's exception stands below the last frame, where the key ends.
    builder_.add(crash.exception).add(crash.message.substr(0, crash.message.find('\n')));
    evidence.detail = detail_of("", builder_.take());
  }
  const std::optional<Stamp> stamp = stamp_of(draft);
  if (!stamp && !draft.prints_time) return;

  // A time tells the event wherever it stands, so logs may be joined, and cut into windows.
  const std::int64_t seconds = draft.prints_time ? seconds_of(event.time) : stamp->seconds();
  builder_.add(seconds).add(stamp ? stamp->text : "").add(draft.writer);
  add_frames(builder_.add(find_stamp(draft.prefix) ? "" : draft.stamped_line), crash.frames);
  if (crash.frames.empty()) builder_.add(crash.text).add(event.rank.value_or(-1));
  const Key look = builder_.take();
  // Workers may fail alike at one time. Where time goes back, another copy of the log begins.
  constexpr std::int64_t kLongestOverlap = 5;
  if (equals_.size() > kTimesRemembered || seconds < latest_seconds_ - kLongestOverlap)
    equals_.clear();
  latest_seconds_ = seconds;
  evidence.former_keys = {event.key};
  event.key = builder_.add(look).add(equals_[look]++).take();
  event.key.put(0, kOpeningBytes, seconds);
  evidence.basis = Basis::time;
  evidence.opening = opening_of(event.key);
}

}  // namespace crashfold
