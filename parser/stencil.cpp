#include "parser/stencil.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include "proto/json.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kLongestNumber = 16;
constexpr Address kPageMask = 0xfff;

constexpr auto kDigits = [] {
  std::array<std::uint8_t, 256> digits{};
  digits.fill(16);
  for (std::uint8_t i = 0; i < 16; ++i)
    digits["0123456789abcdef"[i] & 0xff] = digits["0123456789ABCDEF"[i] & 0xff] = i;
  return digits;
}();

/// Returns where the digits end.
size_t read_number(std::string_view text, size_t at, bool is_hex, std::uint64_t& value) {
  const unsigned base = is_hex ? 16 : 10;
  std::uint64_t sum = 0;
  for (; at < text.size() && kDigits[text[at] & 0xff] < base; ++at)
    sum = sum * base + kDigits[text[at] & 0xff];
  value = sum;
  return at;
}

bool is_same(const Draft& a, const Draft& b) {
  return a.format == b.format && a.prefix == b.prefix && a.stamped_line == b.stamped_line &&
         a.ranks == b.ranks && to_json(a.crash) == to_json(b.crash);
}

}  // namespace

std::vector<Stencil::Number> Stencil::numbers_in(std::string_view text) {
  std::vector<Number> numbers;
  for (size_t at = 0; at < text.size();) {
    if (!is_digit(text[at])) {
      ++at;
      continue;
    }
    Number& number = numbers.emplace_back();
    number.is_hex =
        text.substr(at).starts_with("0x") && at + 2 < text.size() && is_hex(text[at + 2]);
    number.start = at + (number.is_hex ? 2 : 0);
    at = number.end = read_number(text, number.start, number.is_hex, number.value);
  }
  return numbers;
}

std::optional<Stencil> Stencil::of(std::string_view text, const Draft& reading) {
  Stencil stencil;
  stencil.sample_ = text;
  stencil.model_ = std::make_shared<const Draft>(reading);
  stencil.numbers_ = numbers_in(text);
  std::unordered_map<std::uint64_t, size_t> firsts;
  for (size_t i = 0; Number& number : stencil.numbers_)
    number.twin = firsts.try_emplace(number.value, i++).first->second;
  return stencil.bind() ? std::optional(std::move(stencil)) : std::nullopt;
}

bool Stencil::widen(std::string_view text, const Draft& reading) {
  const std::vector<Number> others = numbers_in(text);
  if (others.size() != numbers_.size() || reading.format != model_->format) return false;
  Stencil wider = *this;
  std::map<std::pair<size_t, std::uint64_t>, size_t> firsts;
  for (size_t i = 0; i < others.size(); ++i) {
    Number& number = wider.numbers_[i];
    number.varies |= sample_.compare(number.start, number.end - number.start, text, others[i].start,
                                     others[i].end - others[i].start) != 0;
    number.keeps_page_offset &= number.is_hex &&
                                ((number.value ^ others[i].value) & kPageMask) == 0 &&
                                number.value >> 32 != 0;
    number.twin = firsts.try_emplace({number.twin, others[i].value}, i).first->second;
  }
  Filling filling;
  Draft predicted;
  if (!wider.bind() || !wider.match(text, filling) || filling.text.size() != text.size())
    return false;
  wider.read(filling, predicted);
  if (!is_same(predicted, reading)) return false;
  *this = std::move(wider);
  return true;
}

bool Stencil::bind() {
  holes_.clear();
  std::unordered_map<size_t, size_t> twins;
  for (const Number& number : numbers_) {
    if (!number.varies) continue;
    holes_.push_back(number);
    holes_.back().twin = twins.try_emplace(number.twin, holes_.size() - 1).first->second;
  }
  const Crash& crash = model_->crash;
  pid_ = hole_with(crash.event.pid, false);
  fault_address_ = hole_with(crash.fault_address, true);
  addresses_.clear();
  for_each_frame(crash,
                 [&](const Frame& frame) { addresses_.push_back(hole_with(frame.address, true)); });
  opening_ = anchor_at(model_->opening.offset);
  last_frame_ = anchor_at(model_->position.offset);
  texts_.clear();
  return bind_text([](Draft& d) -> std::string& { return d.crash.text; }, false) &&
         bind_text([](Draft& d) -> std::string& { return d.prefix; }, false) &&
         bind_text([](Draft& d) -> std::string& { return d.stamped_line; }, false) &&
         bind_text([](Draft& d) -> std::string& { return d.ranks; }, false) &&
         bind_text([](Draft& d) -> std::string& { return d.crash.event.host; }, false) &&
         bind_text([](Draft& d) -> std::string& { return d.crash.thread; }, true) &&
         bind_text([](Draft& d) -> std::string& { return d.crash.message; }, true);
}

bool Stencil::bind_text(std::string& (*field)(Draft&), bool may_be_fixed) {
  Draft model = *model_;
  std::string_view text = field(model);
  std::vector<std::pair<size_t, size_t>> stretches;
  for (size_t from = 0; !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const size_t start = sample_.find(line, from);
    if (start == std::string::npos) return may_be_fixed;
    stretches.emplace_back(start, from = start + line.size());
    text.remove_prefix(line.size());
    if (!consume(text, "\n")) break;
    from = sample_.find('\n', from);
    if (from == std::string::npos) return may_be_fixed;
    stretches.emplace_back(from, from + 1);
  }
  Spans spans;
  for (size_t end = std::string::npos; const auto& stretch : stretches) {
    if (std::exchange(end, stretch.second) != stretch.first)
      spans.emplace_back(anchor_at(stretch.first), Anchor());
    spans.back().second = anchor_at(stretch.second);
  }
  if (!spans.empty()) texts_.push_back({field, std::move(spans)});
  return true;
}

Stencil::Anchor Stencil::anchor_at(size_t offset) const {
  const size_t part = std::ranges::upper_bound(holes_, offset, {}, &Number::end) - holes_.begin();
  const size_t start = part == 0 ? 0 : holes_[part - 1].end;
  return {part,
          std::min(offset, part < holes_.size() ? holes_[part].start : sample_.size()) - start};
}

std::optional<size_t> Stencil::hole_with(std::optional<std::uint64_t> value, bool is_hex) const {
  const auto hole = std::ranges::find_if(
      holes_, [&](const Number& n) { return n.value == value && n.is_hex == is_hex; });
  return hole == holes_.end() ? std::nullopt : std::optional<size_t>(hole - holes_.begin());
}

bool Stencil::match(std::string_view text, Filling& filling) const {
  filling.starts.resize(holes_.size() + 1);
  filling.values.resize(holes_.size());
  size_t at = 0;
  for (size_t i = 0, from = 0;; from = holes_[i++].end) {
    const std::string_view fixed = std::string_view(sample_).substr(
        from, (i < holes_.size() ? holes_[i].start : sample_.size()) - from);
    if (!text.substr(at).starts_with(fixed)) return false;
    filling.starts[i] = at;
    at += fixed.size();
    if (i == holes_.size()) break;
    const Number& hole = holes_[i];
    std::uint64_t& value = filling.values[i];
    const size_t start = std::exchange(at, read_number(text, at, hole.is_hex, value));
    if (at == start || at - start > kLongestNumber || value != filling.values[hole.twin] ||
        (hole.keeps_page_offset && (((value ^ hole.value) & kPageMask) != 0 || value >> 32 == 0))) {
      return false;
    }
  }
  filling.text = text.substr(0, at);
  return true;
}

void Stencil::read(const Filling& filling, Draft& draft) const {
  Crash& crash = draft.crash;
  crash = model_->crash;
  draft.format = model_->format;
  draft.prefix = model_->prefix;
  draft.stamped_line = model_->stamped_line;
  draft.ranks = model_->ranks;
  for (const auto& [field, spans] : texts_) {
    std::string& text = field(draft);
    text.clear();
    for (const auto& [first, last] : spans) {
      const size_t start = filling.starts[first.part] + first.offset;
      text.append(filling.text.substr(start, filling.starts[last.part] + last.offset - start));
    }
  }
  if (pid_) crash.event.pid = filling.values[*pid_];
  if (fault_address_) crash.fault_address = filling.values[*fault_address_];
  auto hole = addresses_.begin();
  for_each_frame(crash, [&](Frame& frame) {
    if (const std::optional<size_t> own = *hole++) frame.address = filling.values[*own];
  });
}

std::pair<size_t, size_t> Stencil::key_lines(const Filling& filling) const {
  return {filling.starts[opening_.part] + opening_.offset,
          filling.starts[last_frame_.part] + last_frame_.offset};
}

}  // namespace crashfold
