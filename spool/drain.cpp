#include "spool/drain.h"

#include <utility>

#include "input/bundle.h"
#include "input/gzip.h"
#include "proto/record.h"
#include "spool/private_spool.h"

namespace crashfold {
namespace {

constexpr std::chrono::seconds kLongestHold = std::chrono::hours(1);

Spooled decode(const SpoolEntry& entry, SpoolFile file) {
  Spooled spooled{.owner = file.owner};
  if (entry.kind == SpoolEntry::Kind::bundle) {
    std::optional<std::string> line = gunzip(file.bytes, kMaxBundleBytes);
    if (!line) fail("it is too large for a bundle");
    file.bytes = std::move(*line);
  }
  spooled.bytes = file.bytes.size();
  if (entry.kind == SpoolEntry::Kind::record) {
    Crash crash = decode_record(file.bytes).crash;
    spooled.crashes.occurrences.push_back({crash.event});
    spooled.crashes.stacks.push_back({.received = std::move(crash)});
  } else {
    spooled.crashes = read_submit(file.bytes);
  }
  return spooled;
}

}  // namespace

std::vector<SpoolEntry> Drain::due() {
  adopt_abandoned(spool_);
  std::vector<SpoolEntry> entries = spool_.list();
  std::ranges::sort(entries);
  std::erase_if(holds_,
                [&](const auto& hold) { return !std::ranges::binary_search(entries, hold.first); });
  if (holds_.empty()) said_.clear();
  std::erase_if(entries, [&, now = Clock::now()](const SpoolEntry& entry) {
    const auto hold = holds_.find(entry);
    return hold != holds_.end() && now < hold->second.until;
  });
  return entries;
}

std::optional<Spooled> Drain::read(const SpoolEntry& entry) {
  std::string why;
  bool is_damaged = false;
  std::optional<SpoolFile> file;
  try {
    file = spool_.read(entry);
    if (file) return decode(entry, std::move(*file));
    holds_.erase(entry);
    return std::nullopt;
  } catch (const FromNewerRelease& error) {
    why = error.what();
  } catch (const Error& error) {
    why = error.what();
    is_damaged = file || dynamic_cast<const DamagedEntry*>(&error) != nullptr;
  }
  ++failures_;
  if (const std::string name = spool_.path(entry).native() + ": "; why.starts_with(name))
    why.erase(0, name.size());
  if (is_damaged && damaged_ == Damaged::set_aside) {
    spool_.set_aside(entry);
    const std::filesystem::path path = spool_.path(entry);
    warning_(fmt::format("{}: {}; {} is set aside as *.damaged", path.native(), why,
                         path.filename().native()));
  } else {
    hold_back(entry, "it can't be read: " + why);
  }
  return std::nullopt;
}

void Drain::hold_back(const SpoolEntry& entry, const std::string& why, int times) {
  Hold& hold = holds_[entry];
  hold.times = std::max(hold.times, times);
  hold.until =
      Clock::now() + std::min(std::chrono::seconds(1 << std::min(hold.times++, 20)), kLongestHold);
  hold.why = why;
  // One cause tends to hold back many.
  if (said_.insert(why).second) {
    warning_(
        fmt::format("{} stays, with any others like it, as {}", spool_.path(entry).native(), why));
  }
}

void Drain::remove(const SpoolEntry& entry) {
  has_leftovers_ |= !spool_.remove(entry);
  holds_.erase(entry);
}

void Drain::sweep() {
  const std::string& folder = spool_.folder().native();
  if (std::exchange(has_leftovers_, false)) {
    warning_(folder +
             ": some crashes are stored but stay there, as only their senders and the "
             "folder's owner may remove them. None will count twice");
  }
  if (spool_.sweep()) {
    warning_(folder +
             ": the spool was full, so some crashes may be missing. Run a daemon, or "
             "store them more often");
  }
}

}  // namespace crashfold
