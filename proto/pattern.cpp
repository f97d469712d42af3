#include "proto/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "proto/error.h"

namespace crashfold {
namespace {

/// In newer RE2 this is Abseil's own type.
re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Pattern::Pattern(std::string_view expression) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  compiled_ = std::make_shared<const RE2>(piece(expression), options);
  if (!compiled_->ok()) fail("bad pattern '{}': {}", expression, compiled_->error());
}

Match Pattern::search(std::string_view text, size_t from) const {
  std::array<re2::StringPiece, Match::kMaxGroups + 1> groups;
  const int count = std::min<int>(compiled_->NumberOfCapturingGroups() + 1, groups.size());
  if (from > text.size() ||
      !compiled_->Match(piece(text), from, text.size(), RE2::UNANCHORED, groups.data(), count)) {
    return {};
  }
  const auto start = static_cast<size_t>(groups[0].data() - text.data());
  Match match{.found = true, .start = start, .end = start + groups[0].size()};
  for (int i = 0; i < count; ++i) match.groups[i] = {groups[i].data(), groups[i].size()};
  return match;
}

bool Pattern::search(std::string_view text, std::span<std::string_view> groups) const {
  boost::container::small_vector<re2::StringPiece, 16> found(groups.size());
  if (!compiled_->Match(piece(text), 0, text.size(), RE2::UNANCHORED, found.data(),
                        static_cast<int>(found.size())))
    return false;
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = {found[i].data(), found[i].size()};
  return true;
}

std::vector<std::string> Pattern::group_names() const {
  std::vector<std::string> names(compiled_->NumberOfCapturingGroups() + 1);
  for (const auto& [group, name] : compiled_->CapturingGroupNames()) names[group] = name;
  return names;
}

bool Pattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch(piece(text), *compiled_);
}

std::string Pattern::replace(std::string_view text, std::string_view replacement) const {
  std::string result(text);
  RE2::GlobalReplace(&result, *compiled_, piece(replacement));
  return result;
}

}  // namespace crashfold
