#include "cli/gate.h"

#include "cli/console.h"
#include "proto/error.h"
#include "proto/text.h"
#include "report/facts.h"

namespace crashfold::cli {

Gate::Gate(const std::vector<std::string>& conditions) {
  const std::map<std::string_view, bool*> switches{
      {"new", &on_new_}, {"regressed", &on_regressed_}, {"any", &on_any_}};
  for (const std::string& list : conditions) {
    for (const std::string_view word : split(list, ',')) {
      if (!switches.contains(word)) fail("--fail-on: \"{}\" is not new, regressed or any", word);
      *switches.at(word) = true;
    }
  }
}

void Gate::add(const Submit& submit, const Receipt& receipt) {
  is_blind_ |= is_set() && receipt.filings.empty();
  for (size_t i = 0; i < receipt.filings.size(); ++i) {
    const Filing& filing = receipt.filings[i];
    const bool is_new = filing.is_new || filing.still_new;
    const bool fails = on_any_ || (on_new_ && is_new) ||
                       (on_regressed_ && (filing.regressed || filing.refutes_fix));
    const bool is_secondary = submit.stacks.at(submit.occurrences.at(i).stack).received.secondary;
    if (!fails || is_secondary || filing.status == "ignored" || failures_.contains(filing.group))
      continue;
    failures_[filing.group] =
        fmt::format("{:<9}  {}", is_new ? "new" : filing.status,
                    receipt.signatures.at(submit.occurrences.at(i).stack).text);
  }
}

bool Gate::passes() const {
  constexpr size_t kMaxListed = 30;
  if (failures_.empty()) return true;
  std::string text =
      fmt::format("failing on {}:", report::counted(std::ssize(failures_), "group", "groups"));
  size_t listed = 0;
  for (const auto& [group, what] : failures_) {
    if (++listed <= kMaxListed) text += fmt::format("\n  {}  {}", report::short_id(group), what);
  }
  if (listed > kMaxListed) text += "\n  …";
  warn(on_new_
           ? text + "\nA new group fails this step again until it is linked, ignored or resolved."
           : text);
  return false;
}

}  // namespace crashfold::cli
