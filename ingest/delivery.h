#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "service/client.h"
#include "service/signer.h"
#include "spool/spool.h"

namespace crashfold {

using Warning = std::function<void(const std::string&)>;

/// What became of a batch. Where the store didn't tell the crashes' fate there are no filings, and
/// the signatures are by the user's rules.
struct Delivered : Receipt {
  enum class Fate : std::uint8_t {
    stored,
    handed_over,  ///< To a node, or to a hub that keeps its groups to itself.
    spooled,
    lost,
  };
  Fate fate = Fate::stored;
  std::string trouble;  ///< Why the store, or then the spool, didn't take them.
};

/// Stores batches, or else spools them for the next query: a pipe or a process can't be read again.
class Delivery {
 public:
  /// `settings` must outlive it. With `only_spools` it leaves the store alone.
  Delivery(const Settings& settings, Warning warning, bool only_spools = false);

  /// Opens the store, if that is still to do. Throws `Error` if it can't be used.
  Client& client();

  /// No failure throws.
  Delivered deliver(const Submit& request);

  /// Sends what waits for a daemon or a hub, if that takes it now. Returns how many of the crashes
  /// that were spooled here still wait.
  std::int64_t send_spooled();

  /// The command that stores what was spooled last.
  [[nodiscard]] const std::string& way_out() const { return way_out_; }
  /// The user's rules. A bad file is passed over: it must not cost a crash.
  Signer& signer();

 private:
  void spool(const Submit& request);

  const Settings& settings_;
  Warning warning_;
  std::optional<Client> client_;
  std::optional<Signer> signer_;
  std::chrono::steady_clock::time_point next_try_;
  std::int64_t spooled_ = 0;
  std::string way_out_;
};

/// Whether this process must leave the database alone: it is a rank of a parallel job, whose
/// others may be on any host, or the database is on a network file system.
bool must_spool(const Settings& settings);

/// The spools that can hold crashes for the store that `settings` name, best first.
std::vector<Spool> spools_for(const Settings& settings);

/// A client for queries, which first stores the crashes that wait for its store.
Client open_for_queries(const Settings& settings, const Warning& warning);

}  // namespace crashfold
