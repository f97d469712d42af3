#include "parser/values.h"

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kMostVariables = 64;
constexpr size_t kLongestValue = 512;

void add(Draft& draft, std::string_view name, std::string_view value, bool is_argument) {
  if (draft.format->unwinder != Unwinder::debugger || draft.frames().empty()) return;
  std::vector<Variable>& variables = draft.sections.back().frames.back().variables;
  if (variables.size() == kMostVariables) return;
  const bool is_reason = value.starts_with('<') && value.ends_with('>');
  const std::string text(
      value.substr(is_reason ? 1 : 0, std::min(value.size() - (is_reason ? 2 : 0), kLongestValue)));
  variables.push_back(
      {std::string(name), is_reason ? "" : text, is_reason ? text : "", is_argument});
}

}  // namespace

void read_arguments(std::string_view line, Draft& draft) {
  static const Pattern argument(
      R"re((?: \(|, )(\w+)=(?:\w+@entry=)?((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^<>]*(?:<[^<>]*>[^<>]*)*>|\{[^{}]*\}|[^,)"'])+))re");
  for (Match found; (found = argument.search(line, found.end));)
    add(draft, found[1], found[2], true);
}

void read_local(std::string_view line, Draft& draft) {
  static const Pattern local(R"(^(?: {8}|\t)(\w+) = (.+))");
  if (const Match found = local.search(line)) add(draft, found[1], found[2], false);
}

}  // namespace crashfold
