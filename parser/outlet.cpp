#include "parser/outlet.h"

#include "parser/catalog.h"
#include "parser/limits.h"
#include "parser/prefix.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// "0-3,7"
std::vector<std::int64_t> ranks_in(std::string_view list) {
  std::vector<std::int64_t> ranks;
  for (const std::string_view range : split(list, ',')) {
    const size_t dash = range.find('-');
    const auto first = parse_number<std::int32_t>(trim(range.substr(0, dash)));
    const auto last =
        dash == std::string_view::npos ? first : parse_number<std::int32_t>(range.substr(dash + 1));
    for (std::int64_t rank = first.value_or(0);
         first && rank <= last && ranks.size() < limits::kRanksInLine; ++rank)
      ranks.push_back(rank);
  }
  return ranks;
}

void mark_aftermath(Crash& crash) {
  thread_local std::string words;
  if (crash.aftermath == Aftermath::none) {
    ((((((words = crash.signal) += ' ') += crash.fault) += ' ') += crash.exception) += ": ") +=
        crash.message;
    const auto& errors = catalog().secondary_errors();
    const auto known = std::ranges::find_if(
        errors, [](const SecondaryError& error) { return error.words.occurs_in(words); });
    if (known != errors.end()) crash.aftermath = known->aftermath;
  }
  crash.secondary = crash.aftermath != Aftermath::none && crash.aftermath != Aftermath::waited;
}

void open_envelope(const Envelope& envelope, Event& event) {
  if (event.host.empty()) event.host = envelope.host;
  if (event.test.empty()) event.test = envelope.test;
  if (!event.pid) event.pid = envelope.pid;
}

}  // namespace

Outlet::Outlet(Parser::Sink sink, Parser::Identity identity)
    : sink_(std::move(sink)), keys_(std::move(identity)), witnesses_([this](Crash&& crash) {
        ++summary_.crashes;
        summary_.signals_without_trace +=
            static_cast<int>(crash.frames.empty() && !crash.signal.empty());
        sink_(std::move(crash));
      }) {}

void Outlet::add(Draft& draft) {
  Crash& crash = draft.crash;
  if (keeps_apart_ && crash.frames.empty()) return;
  read_prefix(draft.prefix, crash.event);
  // A launcher's line may carry the label of any rank.
  if (draft.is_witnessed) crash.event.rank.reset();
  keys_.read_time(draft);
  mark_aftermath(crash);
  const std::vector<std::int64_t> ranks =
      draft.ranks.empty() ? std::vector<std::int64_t>() : ranks_in(draft.ranks);
  for (size_t i = 0; i + 1 < ranks.size(); ++i) {
    Draft copy = draft;
    copy.crash.event.rank = ranks[i];
    add_one(copy);
  }
  if (!ranks.empty()) crash.event.rank = ranks.back();
  add_one(draft);
}

void Outlet::add_one(Draft& draft) {
  Crash& crash = draft.crash;
  if (!keeps_apart_ && handlers_.is_reprint(crash)) return;
  keys_.identify(draft);
  if (draft.envelope) open_envelope(*draft.envelope, crash.event);
  witnesses_.add(std::move(crash),
                 {draft.end, draft.is_witnessed && draft.death == nullptr ? nullptr : draft.format,
                  draft.is_witnessed, draft.death != nullptr && draft.death->yields});
  if (keeps_apart_) witnesses_.settle();
}

}  // namespace crashfold
