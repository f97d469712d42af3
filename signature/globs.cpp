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

void Globs::Index::add(const std::string& pattern) {
  patterns_.push_back(pattern);
  keys_ += pattern.empty() ? '*' : pattern[0] == '*' ? pattern.back() : pattern[0];
}

bool Globs::Index::match(std::string_view text) const {
  if (text.empty()) return false;
  for (size_t i = 0; i < keys_.size(); ++i) {
    const char key = keys_[i];
    if ((key == text.front() || key == text.back() || key == '*') &&
        glob_matches(patterns_[i], text))
      return true;
  }
  return false;
}

Globs::Globs(const std::vector<std::string>& patterns) : empty_(patterns.empty()) {
  for (const std::string& pattern : patterns) {
    if (pattern.starts_with("::")) {
      any_scope_.add(pattern.substr(2));
    } else {
      contains(pattern, "*") ? wild_.add(pattern) : exact_.push_back(pattern);
    }
  }
  std::ranges::sort(exact_);
}

bool Globs::match(std::string_view text) const {
  if (text.empty()) return false;
  if (std::ranges::binary_search(exact_, text)) return true;
  const size_t scope = text.rfind("::");
  return wild_.match(text) ||
         any_scope_.match(scope == std::string_view::npos ? text : text.substr(scope + 2));
}

}  // namespace crashfold
