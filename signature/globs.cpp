#include "signature/globs.h"

#include <algorithm>

#include "proto/text.h"

namespace crashfold {
namespace {

/// Unlike fnmatch, it takes `operator[]` and Windows paths literally.
bool glob_matches(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!consume(text, pattern.substr(0, star))) return false;
  pattern.remove_prefix(star + 1);
  for (; (star = pattern.find('*')) != std::string_view::npos; pattern.remove_prefix(star + 1)) {
    const size_t at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
  }
  return text.ends_with(pattern);
}

}  // namespace

Globs::Globs(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (pattern.starts_with("::")) {
      any_scope_.push_back(pattern.substr(2));
    } else {
      (contains(pattern, "*") ? wild_ : exact_).push_back(pattern);
    }
  }
  std::ranges::sort(exact_);
}

bool Globs::match(std::string_view text) const {
  if (text.empty()) return false;
  if (std::ranges::binary_search(exact_, text)) return true;
  const auto any_matches = [](const std::vector<std::string>& patterns, std::string_view part) {
    return std::ranges::any_of(patterns,
                               [&](auto& pattern) { return glob_matches(pattern, part); });
  };
  const size_t scope = text.rfind("::");
  return any_matches(wild_, text) ||
         any_matches(any_scope_, scope == std::string_view::npos ? text : text.substr(scope + 2));
}

}  // namespace crashfold
