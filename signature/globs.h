#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crashfold {

/// Patterns that match a whole text, so that `free` never matches `freeze`. A `*` is any run of
/// characters. A leading `::` is any scope or none: `::die` matches `die` and `app::die`.
class Globs {
 public:
  Globs() = default;
  explicit Globs(const std::vector<std::string>& patterns);

  [[nodiscard]] bool empty() const { return empty_; }
  /// An empty text is unknown, and matches nothing.
  [[nodiscard]] bool match(std::string_view text) const;

  /// As `match`, but no patterns allow anything.
  [[nodiscard]] bool allow(std::string_view text) const { return empty() || match(text); }

  /// The patterns that match just one text.
  [[nodiscard]] const std::vector<std::string>& exact() const { return exact_; }

 private:
  /// Patterns by their first character or, for those that start with a star, by their last.
  class Index {
   public:
    void add(const std::string& pattern);
    [[nodiscard]] bool match(std::string_view text) const;

   private:
    std::vector<std::string> patterns_;
    std::string keys_;  ///< One a pattern.
  };

  std::vector<std::string> exact_;  ///< Sorted.
  Index wild_;
  Index any_scope_;
  bool empty_ = true;
};

}  // namespace crashfold
