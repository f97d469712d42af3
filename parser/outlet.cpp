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

/// Whether a script's traceback ends below the program's start, where something caught it.
bool was_caught(const Draft& draft) {
  static const Pattern start(
      R"(^(?:<module>|_run_module_as_main|_bootstrap|_main|spawn_main|_wrap|\?)$)");
  const Crash& crash = draft.crash;
  if (crash.exception.empty() || !crash.signal.empty() || crash.head_missing ||
      !crash.event.test.empty() || draft.ends_input)
    return false;
  if (crash.language() == Language::java)
    return crash.thread.empty() && !contains(crash.text, "Exception in thread");
  const Frame* outermost = crash.frames.empty() ? nullptr : &crash.frames.back();
  for (const Stack& stack : crash.other_stacks) {
    if (stack.is_call_path() && !stack.frames.empty()) outermost = &stack.frames.back();
    if (stack.is_call_path() && !stack.frames.empty() && start.occurs_in(outermost->name))
      return false;
  }
  return outermost != nullptr && outermost->language == Language::python && crash.thread.empty() &&
         !start.occurs_in(crash.frames.back().name);
}

/// A fault's signal is a process's own doing, but anything may make it exit or get it killed.
bool is_uninformative(const Crash& crash) {
  return crash.signal.empty() || crash.signal == "SIGKILL" || crash.signal == "SIGTERM";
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
  crash.handled |= was_caught(draft);
  if (closing_words_) closing_words_->pass_over(draft);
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
  const bool yields = draft.death != nullptr && draft.death->yields && is_uninformative(crash);
  witnesses_.add(std::move(crash),
                 {draft.end, draft.is_witnessed && draft.death == nullptr ? nullptr : draft.format,
                  draft.is_witnessed, yields});
  if (keeps_apart_) witnesses_.settle();
}

void Outlet::read_closing_words() {
  if (!closing_words_) return;
  // Each line may be another teller's, so two that say the same are one death.
  std::deque<char> tellers;
  summary_.remarks = closing_words_->read([&](Crash&& witness, std::uint64_t offset) {
    witness.event.key = Key::unique();
    const bool yields = is_uninformative(witness) && !witness.ended_from_outside();
    witnesses_.add(std::move(witness), {offset, &tellers.emplace_back(), true, yields});
  });
}

}  // namespace crashfold
