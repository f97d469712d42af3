#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "parser/position.h"

struct XXH3_state_s;

namespace crashfold {

/// Picks the lines near markers out of a stream, and skips the rest without splitting it.
class Scanner {
 public:
  struct Shortcut {
    size_t taken = 0;
    bool wants_more = false;  ///< It would likely take the rest too, with what follows it.
  };
  struct Listener {
    /// Gets a line without its newline, and where it ends. Returns how many more lines it wants.
    std::function<size_t(std::string_view line, const Position& position)> line;
    /// Gets all the text at hand from the start of a line. Returns how much of it needn't be given
    /// as lines. It may ask for positions in that part.
    std::function<Shortcut(std::string_view text)> shortcut;
    /// Text is skipped from here on.
    std::function<void()> gap;
  };

  explicit Scanner(Listener listener);

  void feed(std::string_view bytes);
  /// Gives the whole lines that wait for a shortcut.
  void catch_up();
  void finish();
  void count_lines() { counts_lines_ = true; }

  /// How much of the stream has been dealt with.
  [[nodiscard]] std::uint64_t offset() const { return hashed_; }
  /// Deals with `bytes` without looking at them. Returns where they end.
  Position pass(std::string_view bytes);

  [[nodiscard]] size_t held_bytes() const { return held_.size(); }
  /// Whether a line with markers was past the limit, and was read in parts.
  [[nodiscard]] bool cut_a_line() const { return cut_a_line_; }

 private:
  /// Each returns how much of `text` it has dealt with.
  size_t scan(std::string_view text);
  size_t skip_to_marker(std::string_view text);
  std::optional<size_t> find_telling_marker(std::string_view text);
  size_t give_lines(std::string_view text);

  void give(std::string_view line);
  void hash(std::string_view bytes);

  Listener listener_;
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> hash_;
  std::string held_;  ///< An unfinished line, or the text that a marker may want to see above it.
  size_t searched_ = 0;  ///< How much of the unconsumed text holds no marker or newline.
  size_t lines_to_give_ = 0;
  std::uint64_t hashed_ = 0;
  std::uint64_t newlines_ = 0;
  bool counts_lines_ = false;
  bool cut_a_line_ = false;
  bool has_ended_ = false;
  bool may_wait_ = true;
};

}  // namespace crashfold
