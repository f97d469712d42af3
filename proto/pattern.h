#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace crashfold {

/// Where a pattern matched. The views point into the searched text.
struct Match {
  static constexpr size_t kMaxGroups = 9;

  bool found = false;
  size_t start = 0;  ///< Of the whole match, in the text.
  size_t end = 0;
  std::array<std::string_view, kMaxGroups + 1> groups{};  ///< 0 is the whole match.

  explicit operator bool() const { return found; }
  std::string_view operator[](size_t group) const { return groups.at(group); }
};

/// A regular expression over bytes, in RE2's syntax: it runs in linear time on any text, from any
/// thread. Compiling takes about 50 µs, so keep a pattern in a function-local static.
class Pattern {
 public:
  /// Throws `Error` for a bad expression.
  explicit Pattern(std::string_view expression);

  /// The leftmost match at or after `from`. `^` matches only at the start of `text`.
  [[nodiscard]] Match search(std::string_view text, size_t from = 0) const;
  /// The same, for any number of groups: `groups` has room for all, and 0 is the whole match.
  bool search(std::string_view text, std::span<std::string_view> groups) const;
  /// One for each group, from 0. Empty for a group with no name.
  [[nodiscard]] std::vector<std::string> group_names() const;
  /// Several times faster than `search`.
  [[nodiscard]] bool occurs_in(std::string_view text) const;
  /// Replaces every match. `replacement` may hold \1 to \9.
  [[nodiscard]] std::string replace(std::string_view text, std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace crashfold
