#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "proto/error.h"
#include "service/service.h"
#include "tests/support/postgres.h"

namespace crashfold::test {
namespace {

constexpr unsigned kFunctions = 5;

/// Does random things to a store, and remembers what must stay true of it.
class Monkey {
 public:
  Monkey(const Path& database, unsigned seed)
      : service_(database, store::Access::write), random_(seed) {}

  void act() {
    constexpr std::array kActs{&Monkey::ingest,  &Monkey::ingest, &Monkey::merge,
                               &Monkey::split,   &Monkey::undo,   &Monkey::improve,
                               &Monkey::regroup, &Monkey::decide};
    (this->*(events_.empty() ? &Monkey::ingest : kActs.at(below(kActs.size()))))();
  }

  void check() {
    const GroupList list = service_.handle(ListGroups{});
    REQUIRE(list.crash_count == std::ssize(events_));
    for (const Group& group : list.groups) ids_.insert(group.id);
    std::map<std::string, GroupDetail> shown;
    for (const std::string& id : ids_)
      REQUIRE_NOTHROW(shown[id] = service_.handle(ShowGroup{.group = id}));

    const Receipt again = service_.handle(Submit{.stacks = stacks_, .occurrences = events_});
    std::map<std::string, std::string> group_of_variant;
    for (size_t i = 0; i < events_.size(); ++i) {
      const Filing& filing = again.filings[i];
      REQUIRE(filing.repeat);
      const std::string variant = again.signatures[i].group + again.signatures[i].variant;
      REQUIRE(group_of_variant.try_emplace(variant, filing.group).first->second == filing.group);
    }
    for (const auto& [note, witnesses] : notes_) {
      REQUIRE(std::ranges::any_of(witnesses, [&](size_t event) {
        return std::ranges::count(shown.at(again.filings[event].group).history, note,
                                  &HistoryEntry::text) == 1;
      }));
    }
    filings_ = again.filings;
  }

  [[nodiscard]] const std::set<std::string>& achieved() const { return achieved_; }

 private:
  unsigned below(size_t limit) { return random_() % limit; }
  std::string any_id() { return *std::next(ids_.begin(), below(ids_.size())); }

  static void name(Frame& frame) {
    frame.name = frame.function = fmt::format("step{}", *frame.offset / 0x100);
    frame.file = "steps.cpp";
    frame.line = 1 + *frame.offset % 0x100;
    frame.unresolved = Unresolved::none;
  }

  void ingest() {
    Crash crash{.format = "ucx", .program = "app"};
    crash.signal = "SIGSEGV";
    const bool has_symbols = below(3) > 0;
    const unsigned first = below(kFunctions);
    for (const unsigned function : {first, (first + 1 + below(2)) % kFunctions, kFunctions}) {
      Frame frame{.module = "libsteps.so",
                  .offset = function * 0x100 + below(2),
                  .unresolved = Unresolved::binary_missing};
      if (has_symbols) name(frame);
      crash.frames.push_back(frame);
    }
    Occurrence event;
    event.key = Key::of(std::to_string(events_.size()));
    event.time = now();
    service_.handle(Submit{.stacks = {{crash, crash}}, .occurrences = {event}});
    event.stack = stacks_.size();
    stacks_.push_back({crash, crash});
    events_.push_back(event);
  }

  void improve() {
    ImproveStacks request{.stacks = service_.handle(FindStacks{.modules = {"libsteps.so"}}).stacks};
    std::erase_if(request.stacks, [&](const StoredStack&) { return below(2) == 0; });
    for (StoredStack& stack : request.stacks) std::ranges::for_each(stack.symbolized.frames, name);
    if (!service_.handle(request).moves.empty()) achieved_.insert("improve");
  }

  void regroup() {
    Regroup request{.rules_origin = "rules.toml", .dry_run = below(4) == 0};
    for (unsigned function = 0; function < kFunctions; ++function) {
      if (below(3) > 0) continue;
      request.rules += fmt::format(
          "[[rule]]\nname = 'r{0}'\naction = 'skip'\nfunction = ['step{0}']\n", function);
    }
    if (!service_.handle(request).moves.empty()) achieved_.insert("regroup");
  }

  /// A request that makes no sense must be refused in words, and not by the database.
  void attempt(const Triage& request) {
    try {
      service_.handle(request);
      achieved_.emplace(name_of(request.action));
    } catch (const Error& error) {
      const auto says = [&](const char* words) { return contains(error.what(), words); };
      REQUIRE_MESSAGE((says("already") || says("nothing") || says("no split")),
                      std::string(error.what()));
    }
  }

  void merge() { attempt({.action = Action::merge, .groups = {any_id(), any_id()}}); }
  void undo() {
    attempt({.action = below(2) == 0 ? Action::unmerge : Action::unsplit, .groups = {any_id()}});
  }

  void split() {
    const GroupDetail group = service_.handle(ShowGroup{.group = any_id()});
    attempt({.action = Action::split,
             .groups = {group.id},
             .variants = {group.variants[below(group.variants.size())].id}});
  }

  void decide() {
    constexpr std::array kDecisions{Action::resolve, Action::ignore, Action::reopen};
    const std::string group = filings_[below(filings_.size())].group;
    const std::string note = fmt::format("note {}", notes_.size());
    attempt({.action = kDecisions.at(below(kDecisions.size())), .groups = {group}});
    attempt({.action = Action::note, .groups = {group}, .text = note});
    for (size_t i = 0; i < filings_.size(); ++i) {
      if (filings_[i].group == group) notes_[note].push_back(i);
    }
  }

  Service service_;
  std::mt19937 random_;
  std::vector<Sample> stacks_;  ///< One an event.
  std::vector<Occurrence> events_;
  std::vector<Filing> filings_;
  std::set<std::string> ids_;
  std::map<std::string, std::vector<size_t>> notes_;  ///< With the events that each was about.
  std::set<std::string> achieved_;
};

TEST_CASE(
    "through any triage and regrouping no crash, id or note is lost, and no variant is torn") {
  const Sandbox box;
  std::set<std::string> achieved;
  for (unsigned seed = 1; seed <= (tests_postgres() ? 3 : 12); ++seed) {
    Monkey monkey(new_database(box, std::to_string(seed)), seed);
    for (int step = 0; step < 80; ++step) {
      CAPTURE(seed);
      CAPTURE(step);
      monkey.act();
      monkey.check();
    }
    achieved.insert(monkey.achieved().begin(), monkey.achieved().end());
  }
  for (const char* act : {"merge", "unmerge", "split", "unsplit", "improve", "regroup"}) {
    CHECK_MESSAGE(achieved.contains(act), std::string(act));
  }
}

}  // namespace
}  // namespace crashfold::test
