#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/command.h"
#include "cli/console.h"
#include "doctor/checks.h"
#include "report/facts.h"

namespace crashfold::cli {
namespace {

constexpr int kFoundProblem = 1;

struct Options {
  std::vector<std::string> command;
  Settings settings;

  void declare(Flags& flags) {
    flags.command(command, "After --: a program to check too. It is not run");
    flags.settings(settings, {Topic::store, Topic::symbols});
  }
};

std::string finding_line(const Finding& finding, const report::Style& style) {
  using report::Tone;
  constexpr std::array<std::pair<std::string_view, Tone>, 3> kLevels{
      {{"ok     ", Tone::dim}, {"note   ", Tone::strong}, {"PROBLEM", Tone::alert}}};
  const auto& [word, tone] = kLevels.at(static_cast<size_t>(finding.level));
  std::string text = finding.text;
  if (!finding.fix.empty()) text += (text.ends_with('.') ? " " : ". ") + finding.fix;
  return fmt::format("  {}  {:<9}  {}\n", style.paint(tone, word), finding.subject,
                     report::one_line(text));
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  Findings findings = check_setup(options.settings);
  if (!options.command.empty()) {
    std::ranges::move(check_program(options.command.front(), options.settings.symbols),
                      back_inserter(findings));
  }
  const auto problems = std::ranges::count(findings, Finding::Level::problem, &Finding::level);
  std::string text =
      problems == 0 ? "No problems found" : report::counted(problems, "problem", "problems");
  text = output_style().paint(report::Tone::strong, text) + "\n\n";
  for (const Finding& finding : findings) text += finding_line(finding, output_style());
  if (options.command.empty()) text += "\nNext: crashfold doctor -- COMMAND\n";
  print(text);
  return problems == 0 ? kDone : kFoundProblem;
}

}  // namespace

const Command kDoctor{"doctor", "Say why a crash would give no report, or no line", R"(
  crashfold doctor
  crashfold doctor -- ./app

It exits with 1 if it finds a problem.
)",
                      run};

}  // namespace crashfold::cli
