#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "proto/crash.h"

namespace crashfold {

/// The deaths that a stretch of a log has told of, and who told of each. Its memory is bounded.
class DeathRegister {
 public:
  /// Who speaks, and how much it says.
  enum Account : std::uint8_t { own_reason, own_signal, witness };

  struct Found {
    std::optional<size_t> place;  ///< As entered.
    bool is_certain = false;      ///< No other death would fit, or none that differs.
  };

  void enter(const Crash& crash, const void* teller, std::optional<size_t> place);

  /// The death that `crash` tells of again: the same process's, or else one that ended that way.
  std::optional<Found> match(const Crash& crash, const void* teller, Account account);

  [[nodiscard]] bool has_stack_with(std::string_view message);
  void forget_places() { first_placed_ = entries_.size(); }
  [[nodiscard]] size_t held_bytes() const { return entries_.size() * sizeof(Entry); }

 private:
  static constexpr std::int32_t kUnknown = -1;

  struct Entry {
    std::uint64_t tellers = 0;
    std::uint32_t ending = 0;  ///< These are hashes.
    std::uint32_t host = 0;
    std::uint32_t message = 0;  ///< Only with a stack.
    std::uint32_t look = 0;
    std::int32_t pid = kUnknown;
    std::int32_t rank = kUnknown;
    std::int32_t place = kUnknown;
    bool is_secondary = false;
  };
  /// Deaths that ended alike, and of which as much is known.
  struct Kind {
    std::vector<std::uint32_t> entries;
    std::map<std::uint64_t, size_t> next;  ///< By teller: the first that it may not have told of.
  };
  using Index = boost::unordered_flat_map<std::int32_t, std::vector<std::uint32_t>>;

  Entry entry_of(const Crash& crash, const void* teller);
  void index();
  std::optional<Found> match_process(const Crash& crash, const Entry& told, Account account);
  std::optional<Found> match_ending(std::string_view ending, const Entry& told);
  Found found(std::uint32_t index, const Entry& told, bool is_certain);

  std::vector<Entry> entries_;
  std::vector<const void*> tellers_;
  size_t first_placed_ = 0;
  // A storm with no witnesses needs none of these, so they are made on demand.
  size_t indexed_ = 0;
  Index by_pid_;
  Index by_rank_;
  std::unordered_set<std::uint32_t> messages_;
  std::map<std::tuple<std::uint32_t, bool, bool, bool>, Kind>
      kinds_;  ///< By ending, secondary, pid and rank.
};

}  // namespace crashfold
