#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parser/descriptions.h"
#include "parser/markers.h"

namespace crashfold {

/// All that this process can read: the user's printers, ours, and the formats in C++.
class Catalog {
 public:
  /// Throws `Error` with `origin` and the line for a mistake in `toml`.
  Catalog(std::string_view toml, std::string_view origin);
  Catalog(const Catalog&) = delete;

  /// Where two can read a line, the earlier one has it. The last reads what others embed.
  [[nodiscard]] std::span<const Format* const> formats() const {
    return std::span(readers_).first(readers_.size() - 1 - deaths().size());
  }
  [[nodiscard]] const std::deque<Death>& deaths() const { return described_.deaths; }
  [[nodiscard]] const std::vector<SecondaryError>& secondary_errors() const {
    return described_.secondary_errors;
  }
  /// The user's, and then ours, which are read on first use.
  [[nodiscard]] std::vector<const Wording*> wordings() const;
  [[nodiscard]] const MarkerTable& markers() const { return *markers_; }

  // Bits of `MarkerHits::readers`. A format's is its place in `formats`.
  [[nodiscard]] size_t bit_of_guess() const { return formats().size(); }
  [[nodiscard]] size_t bit_of_death(size_t index) const { return bit_of_guess() + 1 + index; }

 private:
  Descriptions described_;
  std::vector<const Format*> readers_;
  std::shared_ptr<const MarkerTable> markers_;
};

const Catalog& catalog();

/// Adds the user's printers to those of `catalog`, in place of any added before. No text may be
/// in the middle of being parsed. Throws as `Catalog` does.
void use_printers(std::string_view toml, std::string_view origin);

/// parser/printers.toml and parser/deaths.toml.
std::vector<std::string_view> built_in_descriptions();

/// Says whether a crash is one of the secondary errors.
void mark_aftermath(Crash& crash);

}  // namespace crashfold
