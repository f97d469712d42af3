#include "parser/crowd.h"

#include <algorithm>
#include <utility>

#include "parser/limits.h"

namespace crashfold {

bool Crowd::add(const std::string& writer, const Line& line) {
  const auto [place, is_new] = places_.try_emplace(writer, writers_.size());
  if (is_new) writers_.push_back({writer, line.tag, line.envelope});
  Writer& own = writers_[place->second];
  const size_t before = own.text.size();
  for (const std::string* part : {&line.lead, &line.record_time, &line.text})
    own.text.append(*part).push_back('\n');
  own.lines.push_back({line.position, static_cast<std::uint32_t>(line.width), line.continues});
  bytes_ += own.text.size() - before + sizeof(Kept) + (is_new ? 2 * sizeof(Writer) : 0);
  if (line.markers) own.last_marked = own.lines.size();
  return !writer.empty() && own.lines.size() - own.last_marked < limits::kLinesBelowMarker;
}

void Crowd::release(const std::function<bool(const std::string& writer)>& goes_first,
                    const std::function<void(Line&&)>& sink) {
  std::vector<Writer> writers = std::exchange(writers_, {});
  places_ = {};
  bytes_ = 0;
  // The launcher has no label, and speaks of its ranks after them.
  std::vector<std::pair<int, size_t>> order;
  order.reserve(writers.size());
  for (const Writer& writer : writers)
    order.emplace_back(writer.name.empty() ? 2 : goes_first(writer.name) ? 0 : 1, order.size());
  std::ranges::sort(order);
  for (const auto& [turn, place] : order) {
    Writer& writer = writers[place];
    std::string_view text = writer.text;
    const auto take = [&] {
      const std::string_view part = text.substr(0, text.find('\n'));
      text.remove_prefix(part.size() + 1);
      return std::string(part);
    };
    for (const Kept& kept : writer.lines) {
      Line line{.tag = writer.tag,
                .lead = take(),
                .position = kept.position,
                .width = kept.width,
                .continues = kept.continues,
                .record_time = take(),
                .envelope = writer.envelope};
      line.text = take();
      line.markers = find_markers(line.text);
      sink(std::move(line));
    }
    writer = {};
  }
}

}  // namespace crashfold
