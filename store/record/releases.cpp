#include "store/record/releases.h"

#include <algorithm>
#include <array>

#include "proto/text.h"

namespace crashfold::store {
namespace {

enum class Stage : std::uint8_t { development, alpha, beta, candidate, final, patched, number };

constexpr std::array<std::pair<std::string_view, Stage>, 11> kEarlyWords{{
    {"~", Stage::development},
    {"dev", Stage::development},
    {"snapshot", Stage::development},
    {"nightly", Stage::development},
    {"alpha", Stage::alpha},
    {"a", Stage::alpha},
    {"beta", Stage::beta},
    {"b", Stage::beta},
    {"pre", Stage::candidate},
    {"preview", Stage::candidate},
    {"rc", Stage::candidate},
}};

struct Part {
  Stage stage = Stage::final;
  size_t digits = 0;  ///< So that numbers of any length compare as text.
  std::string text;

  auto operator<=>(const Part&) const = default;
};

struct Version {
  std::string product;  ///< "mesh-" in "mesh-2.4".
  std::vector<Part> parts;
};

std::string_view take(std::string_view& text, bool (*belongs)(char)) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(taken.size());
  return taken;
}

Part take_number(std::string_view& text) {
  take(text, [](char c) { return c == '0'; });
  const std::string_view digits = take(text, is_digit);
  return {Stage::number, digits.size(), std::string(digits)};
}

Part take_word(std::string_view& text) {
  const std::string_view word = consume(text, "~") ? "~" : take(text, is_letter);
  const auto* early = std::ranges::find(kEarlyWords, word, [](auto& pair) { return pair.first; });
  // 3.13a1 comes before 3.13, but 1.1.1a after 1.1.1.
  const bool is_patch_letter = word.size() == 1 && word != "~" && text.empty();
  if (early != kEarlyWords.end() && !is_patch_letter) return {early->second};
  return {Stage::patched, 0, std::string(word)};
}

bool is_hash(std::string_view word) {
  constexpr size_t kShortestHash = 6;
  return word.size() >= kShortestHash && std::ranges::all_of(word, is_hex) &&
         std::ranges::any_of(word, is_letter);
}

std::optional<Version> parse_version(std::string_view name) {
  // What follows a plus names a build.
  const std::string lower = lower_case(name.substr(0, name.find('+')));
  std::string_view rest = lower;
  const size_t mark = rest.find('@');
  if (mark != std::string_view::npos) rest.remove_prefix(mark + 1);
  take(rest, [](char c) { return !is_digit(c); });
  if (rest.empty()) return std::nullopt;
  Version version{lower.substr(0, lower.size() - rest.size())};

  std::string_view word = std::string_view(lower).substr(version.product.find_last_of("-_@/ ") + 1);
  word = take(word, is_word);
  if (is_hash(word) || (consume(word, "g") && is_hash(word))) return std::nullopt;
  if (version.product.ends_with('v')) version.product.pop_back();

  do {
    version.parts.push_back(take_number(rest));
  } while (rest.size() > 1 && is_digit(rest[1]) && consume(rest, "."));
  while (!version.parts.empty() && version.parts.back().digits == 0) version.parts.pop_back();
  version.parts.emplace_back();  // 1.2-5 comes before 1.2.1.
  while (!rest.empty()) {
    if (is_digit(rest[0])) {
      version.parts.push_back(take_number(rest));
    } else if (is_letter(rest[0]) || rest[0] == '~') {
      version.parts.push_back(take_word(rest));
    } else {
      rest.remove_prefix(1);
    }
  }
  version.parts.emplace_back();
  return version;
}

std::pair<Time, std::int64_t> first_heard(Connection& db, const std::string& release) {
  std::pair<Time, std::int64_t> when;
  db.query("SELECT first_seen, id FROM releases WHERE name = $1", release)
      .next(when.first, when.second);
  return when;
}

}  // namespace

std::partial_ordering compare_versions(std::string_view a, std::string_view b) {
  const auto left = parse_version(a);
  const auto right = parse_version(b);
  if (!left || !right || left->product != right->product) return std::partial_ordering::unordered;
  return left->parts <=> right->parts;
}

void note_release(Connection& db, const std::string& release, Time time) {
  if (release.empty()) return;
  db.run("INSERT INTO releases (name, first_seen) VALUES ($1, $2) ON CONFLICT DO NOTHING", release,
         time);
  db.run("UPDATE releases SET first_seen = $2 WHERE name = $1 AND $2 < first_seen", release, time);
}

bool is_before(Connection& db, const std::string& release, const std::string& other) {
  const std::partial_ordering order = compare_versions(release, other);
  if (order != std::partial_ordering::unordered) return std::is_lt(order);
  return first_heard(db, release) < first_heard(db, other);
}

}  // namespace crashfold::store
