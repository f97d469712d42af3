#include "store/query/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "proto/text.h"

namespace crashfold::store {
namespace {

constexpr size_t kDepth = 16;
constexpr size_t kMaxFieldBytes = 200;
constexpr Address kPageSize = 4096;

/// An outline's line is a mark for the role, then these, each after a tab.
enum Field : std::uint8_t { kName, kModule, kFile, kOffset, kFieldCount };
constexpr char kRuntime = 'r';
constexpr char kOwn = 'o';

constexpr double kNameWeight = 1;
constexpr double kPlaceWeight = 0.7;   ///< Of a module, a file, or a nameless frame's offset.
constexpr double kOffsetWeight = 0.3;  ///< Of a named frame's offset: the very same build and line.
constexpr double kIllegibleWeight = 0.7;
constexpr double kRuntimeShare = 0.5;  ///< A runtime's frame weighs, and deepens, this much.

/// "libmesh" for "/opt/libmesh-2.4.so.1".
std::string_view module_stem(std::string_view path) {
  const std::string_view name = file_name(path);
  size_t end = 0;
  for (; end < name.size() && !name.substr(end).starts_with(".so"); ++end) {
    if (name[end] == '-' && end + 1 < name.size() && is_digit(name[end + 1])) break;
  }
  return name.substr(0, end);
}

void append_field(std::string& outline, std::string_view text) {
  outline += '\t';
  for (const char c : text.substr(0, kMaxFieldBytes)) outline += c == '\t' || c == '\n' ? ' ' : c;
}

/// Every program has `main` and what calls it, so they say nothing unless the crash is in them.
std::span<const Verdict> without_start_up(std::span<const Verdict> verdicts) {
  const auto main = std::ranges::find(verdicts, "main", &Verdict::name);
  if (main == verdicts.end()) return verdicts;
  return {verdicts.begin(), main->role == Role::culprit ? main + 1 : main};
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

void for_each_shared(std::span<const Term> ours, std::span<const Term> theirs, const auto& visit) {
  auto other = theirs.begin();
  for (const Term& term : ours) {
    while (other != theirs.end() && other->hash < term.hash) ++other;
    if (other != theirs.end() && other->hash == term.hash) visit(term, *other);
  }
}

}  // namespace

std::string outline_of(const Crash& symbolized, const Signature& signature) {
  std::string outline;
  std::string_view previous;
  const Frame* frame = nullptr;
  size_t inlined = 0;
  size_t depth = 0;
  const auto [frames, verdicts] = blamed_stack(symbolized, signature);
  for (const Verdict& verdict : without_start_up(verdicts)) {
    const Frame* last = std::exchange(frame, &frames[verdict.frame]);
    inlined = frame == last ? inlined + 1 : 0;
    const Place& place = inlined < frame->inlined.size() ? frame->inlined[inlined] : *frame;
    const bool is_named = !place.function.empty() || !frame->symbol.empty();
    if (verdict.role == Role::handler) continue;
    if (is_named && std::exchange(previous, verdict.name) == verdict.name) continue;

    // Loading moves a module by whole pages. An address in the first page is no code at all.
    const Address address = frame->address.value_or(0);
    const auto offset = address >= kPageSize ? address : frame->offset;
    outline += verdict.role == Role::runtime || verdict.role == Role::helper ? kRuntime : kOwn;
    append_field(outline, is_named ? std::string_view(verdict.name) : "");
    append_field(outline, module_stem(frame->module));
    append_field(outline, file_name(place.file));
    append_field(outline, offset ? fmt::format("{:03x}", *offset % kPageSize) : "");
    outline += '\n';
    if (++depth == kDepth) break;
  }
  return outline;
}

std::vector<Term> terms_of(std::string_view outline) {
  std::vector<Term> terms;
  terms.reserve(kDepth * kFieldCount);
  double depth = 1;
  for (int position = 1; !outline.empty(); ++position) {
    const std::string_view line = take_until(outline, '\n');
    std::string_view rest = line;
    const bool is_own = !take_until(rest, '\t').starts_with(kRuntime);
    const double share = is_own ? 1 : kRuntimeShare;
    std::array<std::string_view, kFieldCount> fields;
    for (std::string_view& field : fields) field = take_until(rest, '\t');
    const auto& [name, module, file, offset] = fields;
    const auto add = [&](std::uint64_t hash, double weight, std::string_view frame = {}) {
      terms.push_back(
          {static_cast<std::int64_t>(hash), position, weight * share / depth, 1, frame, is_own});
    };
    const std::uint64_t owner = hash64(name.empty() ? module : name);
    if (name.empty()) {
      add(0, kIllegibleWeight);
    } else {
      add(owner + kName, kNameWeight, line);
    }
    if (!module.empty()) add(hash64(module) + kModule, kPlaceWeight);
    if (!file.empty()) add(hash64(file) + kFile, kPlaceWeight);
    if (!offset.empty()) {
      add(owner ^ hash64(offset), name.empty() ? kPlaceWeight : kOffsetWeight,
          name.empty() ? line : "");
    }
    depth += share;
  }
  std::ranges::sort(terms, {}, [](const Term& t) { return std::pair(t.hash, t.position); });
  terms.erase(std::ranges::unique(terms, {}, &Term::hash).begin(), terms.end());
  double total = 0;
  for (const Term& term : terms) total += term.weight;
  for (Term& term : terms) term.weight /= total;
  return terms;
}

double likeness(std::span<const Term> ours, std::span<const Term> theirs) {
  double all_ours = 0;
  for (const Term& term : ours) all_ours += term.weight * term.rarity;
  double of_ours = 0;
  double of_theirs = 0;
  // Two programs share their plumbing, which says something only where there is nothing else.
  const auto is_own_name = [](const Term& t) {
    return t.is_own && !t.frame.empty() && t.frame[2] != '\t';
  };
  bool has_ground =
      std::ranges::none_of(ours, is_own_name) || std::ranges::none_of(theirs, is_own_name);
  for_each_shared(ours, theirs, [&](const Term& our, const Term& their) {
    const double nearness = (1 + std::exp(-std::abs(our.position - their.position))) / 2;
    of_ours += nearness * our.weight * our.rarity;
    of_theirs += nearness * their.weight;
    has_ground |= our.is_own || their.is_own;
  });
  return of_ours > 0 && has_ground ? std::sqrt(of_ours / all_ours * of_theirs) : 0;
}

std::vector<std::string> shared_frames(std::span<const Term> ours, std::span<const Term> theirs) {
  std::vector<Term> shared;
  for_each_shared(ours, theirs, [&](const Term& our, const Term& /*their*/) {
    if (!our.frame.empty()) shared.push_back(our);
  });
  std::ranges::sort(shared, {}, &Term::position);
  std::vector<std::string> names;
  for (const Term& term : shared) {
    const std::vector<std::string_view> line = split(term.frame, '\t');
    const auto fields = std::span(line).subspan(1);
    const std::string_view module = fields[kModule].empty() ? "??" : fields[kModule];
    names.push_back(fields[kName].empty() ? fmt::format("{}+0x…{}", module, fields[kOffset])
                                          : std::string(fields[kName]));
  }
  return names;
}

}  // namespace crashfold::store
