#include "report/explanation.h"

#include <fmt/format.h>

#include "report/facts.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

std::string reason(const Verdict& verdict) {
  if (verdict.role == Role::unknown) return "no name and no module";
  if (verdict.rule.empty()) return verdict.role == Role::culprit ? "no rule drops it" : "";
  return verdict.rule == verdict.origin ? "" : verdict.rule;
}

}  // namespace

std::string explanation_text(const Explanation& explanation, const Style& style) {
  std::vector<Row> rows;
  rows.reserve(explanation.verdicts.size());
  for (const Verdict& verdict : explanation.verdicts) {
    const Tone tone = verdict.role == Role::culprit ? Tone::alert
                      : verdict.role == Role::own   ? Tone::plain
                                                    : Tone::dim;
    rows.push_back({{std::to_string(verdict.frame), tone},
                    {std::string(name_of(verdict.role)), tone},
                    {verdict.name.empty() ? "??" : verdict.name, tone},
                    {reason(verdict), tone},
                    {verdict.origin, Tone::dim}});
  }
  std::string text = fmt::format("{}  {}\n\n", short_id(explanation.group),
                                 style.paint(Tone::strong, one_line(explanation.text)));
  text += table({{"#", Cut::never, true},
                 {"ROLE"},
                 {"FUNCTION", Cut::start},
                 {"RULE", Cut::end},
                 {"FROM", Cut::start}},
                std::move(rows), style);
  if (!explanation.notes.empty()) text += '\n';
  for (const std::string& note : explanation.notes) text += one_line(note) + '\n';
  return text;
}

}  // namespace crashfold::report
