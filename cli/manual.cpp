#include "cli/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "proto/text.h"

namespace crashfold::embedded {
std::string_view manual_outline();
}

namespace crashfold::cli {
namespace {

/// Text that roff prints as it is, so that it can be pasted into a shell.
std::string escaped(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"\\", "\\e"},  {"-", "\\-"},   {"'", "\\(aq"}, {"`", "\\(ga"}, {"\"", "\\(dq"},
      {"~", "\\(ti"}, {"^", "\\(ha"}, {"…", "..."},   {"|", "|\\:"},
  };
  std::string roff = text.starts_with('.') ? "\\&" : "";
  while (!text.empty()) {
    const auto* special =
        std::ranges::find_if(kSpellings, [&](auto& row) { return text.starts_with(row.first); });
    const bool is_plain = special == std::end(kSpellings);
    roff += is_plain ? text.substr(0, 1) : special->second;
    text.remove_prefix(is_plain ? 1 : special->first.size());
  }
  return roff;
}

std::string bold(std::string_view text) { return "\\fB" + escaped(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + escaped(text) + "\\fR"; }

std::string entry(const Parameter& parameter) {
  std::vector<std::string> names(parameter.names.size());
  std::ranges::transform(parameter.names, names.begin(), bold);
  std::string head = fmt::to_string(fmt::join(names, ", "));
  if (!parameter.value.empty()) head += (head.empty() ? "" : " ") + italic(parameter.value);
  return fmt::format(".TP\n{}\n{}.\n", head, escaped(parameter.help));
}

/// A command may have an option of its own under a setting's name.
bool is_setting(const Parameter& parameter) {
  return std::ranges::any_of(all_settings(), [&](const Setting& setting) {
    return parameter.names == std::vector{std::string("--") + setting.name} &&
           parameter.help == setting.help;
  });
}

std::string usage(const Command& command, const std::vector<Parameter>& parameters) {
  std::string line =
      bold(fmt::format("crashfold {}", command.name)) + " [" + italic("OPTIONS") + "]";
  for (const Parameter& parameter : parameters) {
    if (!parameter.names.empty()) continue;
    std::string word = italic(parameter.value) + (parameter.is_repeated ? "..." : "");
    if (parameter.value == "COMMAND") word.insert(0, bold("--") + " ");
    line += parameter.is_required ? " " + word : " [" + word + "]";
  }
  return line;
}

/// Indented lines are commands, and the others prose.
std::string examples(std::string_view text) {
  std::string roff;
  bool in_example = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(' ') != in_example) {
      in_example = !in_example;
      roff += in_example ? ".PP\n.EX\n" : ".EE\n";
      if (!in_example) roff += ".PP\n";
    }
    if (!line.empty()) roff += escaped(line) + '\n';
  }
  if (roff.ends_with(".PP\n")) roff.resize(roff.rfind(".PP\n"));
  return roff;
}

std::string section(const Command& command) {
  const std::vector<Parameter> parameters = Flags::parameters_of(command);
  std::string roff = fmt::format(".SS {}\n{}\n.PP\n{}.\n", command.name, usage(command, parameters),
                                 escaped(command.summary));
  std::vector<std::string> settings;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_hidden || std::ranges::count(parameter.names, "--help") > 0) continue;
    if (is_setting(parameter)) {
      settings.push_back(bold(parameter.names.front()));
    } else {
      roff += entry(parameter);
    }
  }
  if (!settings.empty()) roff += fmt::format(".PP\nSettings: {}.\n", fmt::join(settings, ",\n"));
  return roff + examples(command.examples);
}

std::string entry(const Setting& setting) {
  std::string roff =
      entry(Parameter{{std::string("--") + setting.name}, setting.value, setting.help});
  roff += ".br\nVariable: " + bold(setting.variable_name());
  if (setting.separator == 0) return roff + ".\n";
  if (setting.separator == ' ') return roff + ", split at blanks.\n";
  if (setting.separator == '\n') return roff + ", one a line.\n";
  return roff + fmt::format(", split at \\(dq{}\\(dq.\n", setting.separator);
}

}  // namespace

std::string manual_page(std::span<const Command* const> commands, std::string_view version) {
  std::string sections;
  for (const Command* command : commands) sections += section(*command);
  std::string settings;
  for (const Setting& setting : all_settings()) settings += entry(setting);
  sections.pop_back();  // The outline ends their lines.
  settings.pop_back();
  return fmt::format(fmt::runtime(embedded::manual_outline()), fmt::arg("version", version),
                     fmt::arg("commands", sections), fmt::arg("settings", settings));
}

}  // namespace crashfold::cli
