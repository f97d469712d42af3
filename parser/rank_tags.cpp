#include "parser/rank_tags.h"

#include <utility>

#include "parser/limits.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {

bool RankTags::has_tag(std::string_view text) { return contains(text, "]<std"); }

std::vector<Line> RankTags::mend(const Line& line) {
  static const Pattern tag(R"(((?:[A-Z][a-z]{2} ){2} ?\d\d? \d\d:\d\d:\d\d \d{4})?)"
                           R"((\[(?:[\w.@-]+,)?\d+\])<std(?:err|out|diag)>:)");
  const std::string_view text = line.text;
  Match current = tag.search(text);
  if (!current) return {line};

  std::vector<Line> complete;
  std::string lead(text.substr(0, current.start));
  if (find_markers(lead)) complete.push_back({std::exchange(lead, ""), "", "", line.position});
  while (current) {
    const Match next = tag.search(text, current.end);
    const auto [entry, is_new] = unfinished_.try_emplace(std::string(current[2]));
    Line& mended = entry->second;
    if (is_new)
      mended = {.tag = entry->first,
                .lead = lead.substr(0, 256).append(current[1]),
                .record_time = line.record_time,
                .envelope = line.envelope};
    mended.text += text.substr(current.end, (next ? next.start : text.size()) - current.end);
    mended.position = line.position;
    mended.width = line.width;
    if (next) {
      unfinished_bytes_ += next.start - current.start;
    } else {
      complete.push_back(std::move(mended));
      unfinished_.erase(entry);
    }
    current = next;
  }
  if (unfinished_.empty()) unfinished_bytes_ = 0;
  if (unfinished_bytes_ > limits::kLineBytes) {
    for (Line& rest : flush()) complete.push_back(std::move(rest));
  }
  return complete;
}

std::vector<Line> RankTags::flush() {
  std::vector<Line> lines;
  lines.reserve(unfinished_.size());
  for (auto& [tag, line] : unfinished_) lines.push_back(std::move(line));
  unfinished_.clear();
  unfinished_bytes_ = 0;
  return lines;
}

}  // namespace crashfold
