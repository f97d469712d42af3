#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "correlate/death_register.h"
#include "proto/crash.h"

namespace crashfold {

/// How a crash came to be told in a log.
struct Telling {
  std::uint64_t offset = 0;      ///< Of its end.
  const void* teller = nullptr;  ///< Equal for one printer, which tells each death only once.
  bool is_witness = false;       ///< It isn't the dying process.
  bool yields = false;           ///< It is secondary if another failure explains it.
};

/// One death is often told several times: by the process, its shell, its launcher and the kernel.
/// This counts it once, with what each of them knew. A crash with frames is passed on whole. One
/// with none waits until the text has moved on, since the others may come before or after it.
class Witnesses {
 public:
  explicit Witnesses(std::function<void(Crash&&)> sink) : sink_(std::move(sink)) {}

  /// Takes the crashes of one stream, about in order.
  void add(Crash&& crash, const Telling& telling);

  /// All that lies before `offset` has been added.
  void advance(std::uint64_t offset);

  /// Gives out all that waits. A later witness of those is still known for one.
  void settle();

  /// For a reader of one job's log, which has the memory to hold all until `settle`.
  void hold_all() { holds_all_ = true; }

  [[nodiscard]] size_t held_bytes() const {
    return held_.size() * sizeof(Held) + deaths_.held_bytes();
  }

 private:
  struct Held {
    Crash crash;
    Telling telling;
    bool is_entered = false;  ///< In the register.
    bool is_gone = false;
  };

  void release_stacks(bool keeps_causes);
  void judge(size_t place);
  bool is_echo(const Crash& words);
  bool is_retold(const Held& witness);

  std::function<void(Crash&&)> sink_;
  std::vector<Held> held_;
  DeathRegister deaths_;
  std::unordered_map<std::string, const void*> tests_;  ///< Who last said that each had died.
  std::uint64_t end_ = 0;
  size_t stacks_ = 0;  ///< Since the text last moved on.
  size_t causes_ = 0;
  size_t waiting_ = 0;
  std::optional<std::uint64_t> first_cause_;
  bool holds_all_ = false;
};

}  // namespace crashfold
