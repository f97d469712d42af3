#include "report/other_stacks.h"

#include <fmt/format.h>

#include <map>

namespace crashfold::report {
namespace {

constexpr size_t kMaxShown = 8;

std::string frames_of(const GroupDetail& group, size_t index, Frames frames, const Style& style) {
  std::vector<Verdict> verdicts;
  if (index < group.other_verdicts.size()) verdicts = group.other_verdicts[index];
  if (stack_of_culprit(group.verdicts, group.other_verdicts) != index) {
    for (Verdict& verdict : verdicts) {
      if (verdict.role == Role::culprit) verdict.role = Role::own;  // A report marks only one.
    }
  }
  return stack_text({.frames = group.sample.other_stacks[index].frames}, verdicts, frames, style);
}

/// Threads are alike whatever their names. "freed by" and "allocated by" are not.
std::string sort_of(const Stack& stack) {
  return stack.role == StackRole::thread ? "" : stack.label;
}

}  // namespace

OtherStacks other_stacks(const GroupDetail& group, Frames frames, const Style& style) {
  OtherStacks result;
  std::map<std::pair<std::string, std::string>, size_t> positions;
  std::vector<std::int64_t> repeats;
  std::int64_t left_out = 0;
  for (size_t i = 0; i < group.sample.other_stacks.size(); ++i) {
    if (stack_of_culprit(group.verdicts, group.other_verdicts) == i) continue;
    const Stack& stack = group.sample.other_stacks[i];
    std::string text = frames_of(group, i, frames, style);
    if (frames == Frames::folded) {
      if (const auto seen = positions.find({sort_of(stack), text}); seen != positions.end()) {
        ++repeats[seen->second];
        continue;
      }
      if (result.shown.size() == kMaxShown) {
        ++left_out;
        continue;
      }
      positions[{sort_of(stack), text}] = result.shown.size();
      repeats.push_back(0);
    }
    result.shown.push_back({stack.label.empty() ? "another stack" : stack.label, std::move(text)});
  }
  for (size_t i = 0; i < repeats.size(); ++i) {
    if (repeats[i] == 0) continue;
    result.shown[i].title += fmt::format(", and {} more with this stack", number(repeats[i]));
  }
  if (left_out > 0) {
    result.rest = counted(left_out, "more stack is", "more stacks are") +
                  " left out; --all-frames shows all.";
  }
  return result;
}

std::string leading_stacks(const GroupDetail& group, Frames frames, const Style& style) {
  std::string crashing = stack_text(group.sample, group.verdicts, frames, style);
  const auto blamed = stack_of_culprit(group.verdicts, group.other_verdicts);
  if (!blamed || *blamed >= group.sample.other_stacks.size()) return crashing;
  return fmt::format("{}\n  {}\n{}", frames_of(group, *blamed, frames, style),
                     style.paint(Tone::dim, "── which failed in"), crashing);
}

}  // namespace crashfold::report
