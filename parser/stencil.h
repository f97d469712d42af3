#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/draft.h"

namespace crashfold {

/// A report with holes where its numbers differ from rank to rank, and its reading. It is cut from
/// two real reports, and knows nothing of their format.
class Stencil {
 public:
  /// What a report has in the holes.
  struct Filling {
    std::string_view text;
    std::vector<std::uint32_t>
        starts;  ///< Of the fixed parts: before each hole, and after the last.
    std::vector<std::uint64_t> values;
  };

  /// One with no holes. Nothing if a part of `reading`, which is that of `text` alone, isn't in it.
  static std::optional<Stencil> of(std::string_view text, const Draft& reading);

  /// Makes holes where `text` differs, if it then gives `reading` for it.
  bool widen(std::string_view text, const Draft& reading);

  /// Whether `text` begins with such a report.
  bool match(std::string_view text, Filling& filling) const;

  /// Makes `draft` the reading of that report. It allocates nothing if `draft` has held a like one.
  void read(const Filling& filling, Draft& draft) const;

  /// Where the newlines are whose positions a key may need: of its opening and of its last frame.
  [[nodiscard]] std::pair<size_t, size_t> key_lines(const Filling& filling) const;

  [[nodiscard]] const Format& format() const { return *model_->format; }
  [[nodiscard]] size_t held_bytes() const {
    return 3 * sample_.size() + model_->frames_in_all * sizeof(Frame);
  }

 private:
  /// A run of digits in the sample.
  struct Number {
    size_t start = 0;
    size_t end = 0;
    std::uint64_t value = 0;
    bool is_hex = false;
    bool varies = false;
    bool keeps_page_offset = true;  ///< Loading elsewhere moves an address by whole pages.
    size_t twin = 0;                ///< The first number that has always been equal to it.
  };
  /// A place in the sample that can be found in any report: a fixed part and an offset in it.
  struct Anchor {
    size_t part = 0;
    size_t offset = 0;
  };
  using Spans = std::vector<std::pair<Anchor, Anchor>>;
  /// One of a reading's texts, as stretches of the report.
  struct Binding {
    std::string& (*field)(Draft&);
    Spans spans;
  };

  static std::vector<Number> numbers_in(std::string_view text);
  bool bind();
  bool bind_text(std::string& (*field)(Draft&), bool may_be_fixed);
  [[nodiscard]] Anchor anchor_at(size_t offset) const;
  [[nodiscard]] std::optional<size_t> hole_with(std::optional<std::uint64_t> value,
                                                bool is_hex) const;

  std::string sample_;
  std::shared_ptr<const Draft> model_;
  std::vector<Number> numbers_;
  std::vector<Number> holes_;  ///< Here a twin is a hole's index.
  std::vector<Binding> texts_;
  std::optional<size_t> pid_;
  std::optional<size_t> fault_address_;
  std::vector<std::optional<size_t>> addresses_;  ///< Of the frames of all stacks.
  Anchor opening_;
  Anchor last_frame_;
};

}  // namespace crashfold
