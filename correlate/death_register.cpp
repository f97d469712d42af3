#include "correlate/death_register.h"

#include <algorithm>
#include <ranges>

#include "correlate/addresses.h"

namespace crashfold {
namespace {

constexpr size_t kMostEntries = 1 << 18;
constexpr size_t kMostCompared = 2048;

// How a process ended, where neither a signal nor a fault says so.
constexpr std::string_view kNativeStack = "native";
constexpr std::string_view kException = "exception";
constexpr std::string_view kHandled = "handled";
constexpr std::string_view kExit = "exit";
constexpr std::string_view kOutOfMemory = "out of memory";

std::uint32_t hash_of(std::string_view text) {
  return text.empty() ? 0 : static_cast<std::uint32_t>(hash64(text));
}

std::string_view ending_of(const Crash& crash) {
  if (crash.ended_from_outside()) return crash.fault;
  if (crash.handled) return kHandled;
  if (!crash.signal.empty()) return crash.signal;
  if (crash.frames.empty()) return kExit;
  return crash.language() == Language::native || crash.language() == Language::rust ? kNativeStack
                                                                                    : kException;
}

/// The endings of the deaths that this may be told of, the most likely first.
std::vector<std::string_view> endings_told_by(const Crash& crash, DeathRegister::Account account) {
  const std::string_view ending = ending_of(crash);
  if (account == DeathRegister::own_reason) return {};
  if (ending == kOutOfMemory) return {ending, "SIGKILL"};
  if (ending == "SIGKILL") return {ending, kOutOfMemory};
  if (ending == "SIGTERM" || crash.ended_from_outside()) return {ending};
  if (ending == "SIGABRT") return {ending, kNativeStack, kException, kExit, "SIGFPE", "SIGSEGV"};
  if (crash.signal.empty() && !crash.frames.empty()) return {kException, kHandled, kNativeStack};
  if (crash.signal.empty())
    return {kException, kNativeStack, kExit, "SIGABRT", "SIGSEGV", "SIGFPE", "SIGBUS", "SIGILL"};
  // Each rank that is killed before it prints its stack still counts.
  if (account == DeathRegister::own_signal) return {kNativeStack};
  return {ending, kNativeStack, kExit};
}

std::uint32_t look_of(const Crash& crash) {
  if (crash.frames.empty()) return hash_of(crash.assertion + crash.message_file);
  const Frame& top = below_handler(crash).front();
  return hash_of(top.symbol + top.name + crash.assertion + crash.exception) +
         top.offset.value_or(top.line);
}

}  // namespace

DeathRegister::Entry DeathRegister::entry_of(const Crash& crash, const void* teller) {
  auto known = std::ranges::find(tellers_, teller);
  if (known == tellers_.end()) known = tellers_.insert(known, teller);
  return {.tellers = std::uint64_t{1} << (known - tellers_.begin()) % 64,
          .ending = hash_of(ending_of(crash)),
          .host = hash_of(std::string_view(crash.event.host).substr(0, crash.event.host.find('.'))),
          .message = crash.frames.empty() ? 0 : hash_of(crash.message),
          .pid = static_cast<std::int32_t>(crash.event.pid.value_or(kUnknown)),
          .rank = static_cast<std::int32_t>(crash.event.rank.value_or(kUnknown)),
          .is_secondary = crash.secondary};
}

void DeathRegister::enter(const Crash& crash, const void* teller, std::optional<size_t> place) {
  if (entries_.size() == kMostEntries) *this = {};
  Entry& entry = entries_.emplace_back(entry_of(crash, teller));
  if (!place) return;
  entry.place = static_cast<std::int32_t>(*place);
  entry.look = look_of(crash);
}

void DeathRegister::index() {
  for (; indexed_ < entries_.size(); ++indexed_) {
    const Entry& entry = entries_[indexed_];
    if (entry.pid != kUnknown) by_pid_[entry.pid].push_back(indexed_);
    if (entry.rank != kUnknown) by_rank_[entry.rank].push_back(indexed_);
    kinds_[{entry.ending, entry.is_secondary, entry.pid != kUnknown, entry.rank != kUnknown}]
        .entries.push_back(indexed_);
    messages_.insert(entry.message);
  }
}

bool DeathRegister::has_stack_with(std::string_view message) {
  index();
  return messages_.contains(hash_of(message));
}

std::optional<DeathRegister::Found> DeathRegister::match(const Crash& crash, const void* teller,
                                                         Account account) {
  index();
  Entry told = entry_of(crash, teller);
  // A scheduler says one thing several times, of a job and of each of its steps.
  if (crash.ended_from_outside() && told.pid == kUnknown && told.rank == kUnknown) told.tellers = 0;
  if (const auto own = match_process(crash, told, account)) return own;
  for (const std::string_view ending : endings_told_by(crash, account)) {
    if (const auto alike = match_ending(ending, told)) return alike;
  }
  return std::nullopt;
}

std::optional<DeathRegister::Found> DeathRegister::match_process(const Crash& crash,
                                                                 const Entry& told,
                                                                 Account account) {
  // A script's exception is no reason for a fault or a kill, so its process must have gone on.
  const bool outlives_exceptions =
      crash.ended_from_outside() ||
      (!crash.signal.empty() && crash.signal != "SIGABRT" && crash.signal != "SIGTERM");
  const auto fits = [&](std::uint32_t index) {
    const Entry& entry = entries_[index];
    return (entry.tellers & told.tellers) == 0 && entry.ending != hash_of(kHandled) &&
           (entry.host == 0 || told.host == 0 || entry.host == told.host) &&
           (entry.ending != hash_of(kException) || entry.is_secondary || !outlives_exceptions) &&
           (account != own_reason || told.pid != kUnknown || entry.is_secondary);
  };
  for (const auto& [index, key] :
       {std::pair(&by_pid_, told.pid), std::pair(&by_rank_, told.rank)}) {
    const auto same = index->find(key);
    if (same == index->end()) continue;
    const auto latest = std::span(same->second).last(std::min(same->second.size(), kMostCompared));
    if (const auto entry = std::ranges::find_if(latest, fits); entry != latest.end())
      return found(*entry, told, true);
  }
  return std::nullopt;
}

std::optional<DeathRegister::Found> DeathRegister::match_ending(std::string_view ending,
                                                                const Entry& told) {
  for (auto& [key, kind] : kinds_) {
    const auto [their_ending, is_secondary, has_pid, has_rank] = key;
    // Where both name their processes, those would have matched.
    if (their_ending != hash_of(ending) || (has_pid && told.pid != kUnknown) ||
        (has_rank && told.rank != kUnknown))
      continue;
    size_t& next = kind.next[told.tellers];
    const auto is_open = [&](std::uint32_t index) {
      const Entry& entry = entries_[index];
      return (entry.tellers & told.tellers) == 0 &&
             (entry.rank == kUnknown || told.rank == kUnknown);
    };
    while (next < kind.entries.size() && !is_open(kind.entries[next])) ++next;
    if (next == kind.entries.size()) continue;
    const auto rivals =
        std::span(kind.entries).subspan(next, std::min<size_t>(kind.entries.size() - next, 16));
    return found(rivals.front(), told, std::ranges::all_of(rivals, [&](std::uint32_t rival) {
                   return entries_[rival].look == entries_[rivals.front()].look;
                 }));
  }
  return std::nullopt;
}

DeathRegister::Found DeathRegister::found(std::uint32_t index, const Entry& told, bool is_certain) {
  Entry& entry = entries_[index];
  entry.tellers |= told.tellers;
  if (entry.rank == kUnknown && told.rank != kUnknown) {
    entry.rank = told.rank;
    by_rank_[entry.rank].push_back(index);
  }
  const bool is_placed = entry.place != kUnknown && index >= first_placed_;
  return {is_placed ? std::optional<size_t>(entry.place) : std::nullopt, is_certain};
}

}  // namespace crashfold
