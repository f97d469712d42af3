#include "parser/closing_words.h"

#include <algorithm>

#include "parser/catalog.h"
#include "parser/decode.h"
#include "parser/limits.h"
#include "parser/prefix.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kTailBytes = 256 << 10;
constexpr size_t kMostLines = 2000;
constexpr size_t kLinesOfAnEnd = 12;

using Meaning = Wording::Meaning;

const Wording* read_wording(std::span<const Wording* const> wordings, std::string_view line,
                            Piece& piece) {
  for (const Wording* wording : wordings) {
    for (const LinePattern& pattern : wording->lines) {
      if (pattern.read(line, "", Piece::head, piece)) return wording;
    }
  }
  return nullptr;
}

/// The indented lines below a heading such as "Error:".
void add_details(std::span<const std::string_view> below, std::string& message) {
  constexpr size_t kMostDetails = 6;
  static const Pattern blanks(R"(\s+)");
  for (const std::string_view line : below.first(std::min(below.size(), kMostDetails))) {
    if (line.empty() || !is_blank(line.front())) return;
    message += trim_right(blanks.replace(line.substr(0, limits::kMessageBytes), " "));
  }
}

/// Whom a line is about, or else who wrote it.
void read_subject(std::string_view line, bool is_verdict, const Piece& piece, Event& event) {
  static const Pattern rank(
      R"((?i)(?:^|[^\w-])(?:mpi_)?(?:rank|task|PE|proc)(?:[ _]?id)?[ :=#_\[(]{0,3}(\d+)\b(?:[^.\w]|\.?$|\. ))");
  static const Pattern host(R"((?i)\b(?:on (?:node|host)|host(?:name)?[:=]) ?([a-z][\w.-]*\w))");
  static const Pattern label(R"(^(?:\s*\d+: |\[[\w,@.-]*\d\](?:<std\w+>)?:? ?))");
  event.rank = parse_number(piece.ranks.empty() ? rank.search(line)[1] : piece.ranks);
  event.host = piece.host.empty() ? host.search(line)[1] : piece.host;
  if (!is_verdict) read_prefix(label.search(line)[0], event);
}

}  // namespace

void ClosingWords::feed(std::string_view bytes) {
  const auto drop = [&](std::string_view text) {
    start_ += text.size();
    lines_before_ += std::ranges::count(text, '\n');
  };
  if (bytes.size() >= kTailBytes) {
    drop(tail_);
    drop(bytes.substr(0, bytes.size() - kTailBytes));
    tail_ = bytes.substr(bytes.size() - kTailBytes);
  } else if (tail_.append(bytes).size() > 2 * kTailBytes) {
    drop(std::string_view(tail_).substr(0, kTailBytes));
    tail_.erase(0, kTailBytes);
  }
  while (!traces_.empty() && traces_.front().second < start_) traces_.pop_front();
}

void ClosingWords::pass_over(const Draft& draft) {
  const std::uint64_t at_least =
      draft.end - std::min<std::uint64_t>(draft.end, draft.crash.text.size() - 1) + 1;
  traces_.emplace_back(
      draft.top.offset > 0 ? std::min(draft.top.offset, draft.end) : at_least,
      std::max(draft.end, draft.top.offset + draft.crash.text.size() -
                              std::min(draft.crash.text.size(), draft.crash.text.find('\n') + 1)));
}

std::vector<Remark> ClosingWords::read(const Verdicts& verdicts) {
  std::ranges::sort(traces_);
  const std::vector<std::string_view> lines = split(tail_, '\n');
  const std::vector<const Wording*> wordings = catalog().wordings();
  std::vector<Remark> remarks;
  std::uint64_t end = start_ - 1;
  std::uint64_t traced_to = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    end += lines[i].size() + 1;
    for (; !traces_.empty() && traces_.front().first <= end; traces_.pop_front())
      traced_to = std::max(traced_to, traces_.front().second);
    if (end <= traced_to || lines[i].empty() || lines.size() - i > kMostLines ||
        (i == 0 && start_ > 0))
      continue;
    const std::string_view raw = lines[i].substr(0, limits::kMessageBytes);
    const std::string decoded = decode(raw).value_or(std::string(raw));
    const std::string_view line = trim(unquoted(split(split(decoded, '\n').front(), '\r').front()));
    Piece piece;
    const Wording* wording = read_wording(wordings, line, piece);
    if (wording == nullptr || wording->meaning == Meaning::nothing) continue;
    Crash crash{piece.cause};
    crash.format = "words";
    crash.guessed = true;
    crash.complete_from({.fault = wording->fault});
    crash.text = std::string(line) + '\n';
    crash.quotes = {{lines_before_ + i + 1, std::string(line)}};
    if (crash.message.ends_with(':')) add_details(std::span(lines).subspan(i + 1), crash.message);
    read_subject(line, wording->meaning == Meaning::verdict, piece, crash.event);
    mark_aftermath(crash);
    if (wording->meaning == Meaning::verdict) {
      verdicts(std::move(crash), end);
      continue;
    }
    const auto tone = wording->meaning == Meaning::success ? Remark::Tone::success
                      : wording->meaning == Meaning::fatal ? Remark::Tone::fatal
                                                           : Remark::Tone::error;
    remarks.push_back({tone, std::move(crash), lines.size() - i <= kLinesOfAnEnd});
  }
  return remarks;
}

}  // namespace crashfold
