#include "ingest/delivery.h"

#include <unistd.h>

#include "capture/process.h"
#include "ingest/inputs.h"
#include "proto/text.h"
#include "settings/user_rules.h"
#include "spool/private_spool.h"
#include "store/engine/open.h"
#include "store/engine/url.h"

namespace crashfold {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Each with a space after it.
std::string store_options(const Settings& settings) {
  const auto option = [](std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format("--{} {} ", name, value);
  };
  if (!settings.use_hub) return option("socket", settings.use_daemon ? settings.socket : "");
  const auto& [urls, token_file, ca_file] = settings.hub;
  return option("server", urls.front()) + option("server-token-file", token_file) +
         option("server-ca-file", ca_file);
}

void add_line(std::string& text, std::string_view line) {
  if (!contains(text, line)) text.append(text.empty() ? "" : "\n  ").append(line);
}

/// Returns whether none waits any more. What can't be stored stays where it is, with a warning.
bool drain_spools(const Settings& settings, const Warning& warning) {
  // These crashes are other programs', so this command's labels and executable aren't theirs.
  Settings plain = settings;
  plain.labels = {};
  plain.symbols.exe = {};
  bool is_empty = true;
  for (const std::string& folder : spools_of_store(settings)) {
    // A daemon drains the spool that was named for it, and knows whose each entry is.
    if (settings.use_daemon && folder == settings.spool) continue;
    const Spool spool(folder);
    try {
      adopt_abandoned(spool);
      if (spool.list().empty()) continue;
      Client client(settings, store::Access::write);
      read_spool(spool, plain,
                 {.batch = [&](const Batch& batch) { client.ask(batch.submit); },
                  .warning = warning,
                  .progress = [](const Progress&) {}});
    } catch (const Error& error) {
      warning(fmt::format("the crashes in {} still wait: {}", folder, error.what()));
      is_empty = false;
    }
  }
  return is_empty;
}

}  // namespace

Delivery::Delivery(const Settings& settings, Warning warning, bool only_spools)
    : settings_(settings),
      warning_(std::move(warning)),
      next_try_(only_spools ? Clock::time_point::max() : Clock::time_point()) {}

Client& Delivery::client() {
  if (!client_) client_.emplace(settings_, store::Access::write, warning_);
  return *client_;
}

Delivered Delivery::deliver(const Submit& request) {
  Delivered result{.fate = Delivered::Fate::spooled};
  if (Clock::now() >= next_try_) {
    try {
      static_cast<Receipt&>(result) = client().ask(request);
      if (spooled_ > 0) send_spooled();
      result.fate = result.filings.empty() ? Delivered::Fate::handed_over : Delivered::Fate::stored;
    } catch (const Error& error) {
      result.trouble = error.what();
      client_.reset();
      // A hub that doesn't answer would stall every batch, and a job that writes to our pipe.
      next_try_ = Clock::now() + (settings_.use_hub ? 30s : 1s);
    }
  }
  try {
    if (result.fate == Delivered::Fate::spooled) spool(request);
  } catch (const Error& error) {
    result.fate = Delivered::Fate::lost;
    add_line(result.trouble, error.what());
  }
  if (result.fate != Delivered::Fate::stored) result.signatures = signer().sign_all(request.stacks);
  return result;
}

void Delivery::spool(const Submit& request) {
  std::string failures;
  for (const Spool& spool : spools_for(settings_)) {
    try {
      spool.add(request);
      spooled_ += std::ssize(request.occurrences);
      way_out_ =
          fmt::format("crashfold ingest {}{}", store_options(settings_), spool.folder().native());
      return;
    } catch (const Error& error) {
      add_line(failures, error.what());
    }
  }
  throw Error(failures.empty() ? "there is no spool, as HOME is not set" : failures);
}

std::int64_t Delivery::send_spooled() {
  const bool may_wait = spooled_ > 0 || settings_.use_daemon;
  const bool is_in_own_spool =
      spooled_ == 0 ||
      std::ranges::any_of(spools_of_store(settings_),
                          [&](const std::string& folder) { return way_out_.ends_with(folder); });
  if (may_wait && Clock::now() >= next_try_ && drain_spools(settings_, warning_) && is_in_own_spool)
    spooled_ = 0;
  return spooled_;
}

Signer& Delivery::signer() {
  if (signer_) return *signer_;
  try {
    const RuleTexts texts = current_rule_texts(settings_);
    Rules::parse(texts.user, texts.user_origin);
    return signer_.emplace(texts);
  } catch (const Error&) {
    return signer_.emplace(current_rule_texts());  // The store says what is wrong with them.
  }
}

bool must_spool(const Settings& settings) {
  if (settings.use_daemon || store::is_postgres_url(settings.db)) return false;
  std::error_code unreachable;
  Path nearest = absolute(Path(settings.db), unreachable);
  while (nearest.has_relative_path() && !exists(nearest, unreachable)) {
    nearest = nearest.parent_path();
  }
  return capture::event_of(getpid()).rank || store::is_on_network(nearest);
}

std::vector<Spool> spools_for(const Settings& settings) {
  std::vector<std::string> folders = spools_of_store(settings);
  if (!settings.spool.empty() && std::ranges::count(folders, settings.spool) == 0)
    folders.push_back(settings.spool);
  return {folders.begin(), folders.end()};
}

Client open_for_queries(const Settings& settings, const Warning& warning) {
  drain_spools(settings, warning);
  return {settings, store::Access::read, warning};
}

}  // namespace crashfold
