#include "cli/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.h"
#include "cli/console.h"
#include "os/file.h"
#include "parser/catalog.h"
#include "proto/error.h"
#include "proto/pattern.h"

namespace crashfold::cli {

constexpr size_t kMostPrinterBytes = 1 << 20;

namespace {

constexpr size_t kHelpColumn = 28;

/// Leaves out CLI11's notes on types and counts, which the help texts say better.
struct HelpLayout : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
};

/// The help lists a command's own options first, and then its settings under these.
const char* heading_of(const Setting& setting) {
  const std::string_view name = setting.name;
  if (name.starts_with("http")) return "HTTP";
  if (name.starts_with("notify")) return "Notifications";
  if (name.starts_with("forward")) return "Forwarding";
  switch (setting.topic) {
    case Topic::store:
      return "Store";
    case Topic::symbols:
    case Topic::paths:
      return "Symbols and sources";
    case Topic::labels:
      return "Labels";
    case Topic::tracker:
      return "Tracker";
    case Topic::reports:
      return "Reports";
    case Topic::retention:
      return "Retention";
    case Topic::daemon:
      break;
  }
  return "Daemon";
}

/// Ends a command that was run only for its declarations.
struct Declared {};

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{
      .value = option.get_positional() ? option.get_name(true) : option.get_option_text(),
      .help = option.get_description(),
      .is_required = option.get_required(),
      .is_repeated = option.get_expected_max() > 1,
      .is_hidden = option.get_group().empty()};
  for (const std::string& name : option.get_snames()) parameter.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.names.push_back("--" + name);
  return parameter;
}

}  // namespace

Flags::Flags(const Command& command, std::vector<std::string> arguments)
    : command_(command),
      arguments_(std::move(arguments)),
      app_(std::make_unique<CLI::App>(fmt::format("{}.\n", command.summary),
                                      fmt::format("crashfold {}", command.name))) {
  app_->formatter(std::make_shared<HelpLayout>());
  app_->get_formatter()->column_width(kHelpColumn);
  app_->get_formatter()->label("Positionals", "Arguments");
  app_->set_help_flag("-h,--help", "Show this help");
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

Flags::~Flags() = default;

std::vector<Parameter> Flags::parameters_of(const Command& command) {
  Flags flags(command, {});
  flags.only_declares_ = true;
  std::vector<Parameter> parameters;
  try {
    command.run(flags);
  } catch (const Declared&) {
    for (const CLI::Option* option : flags.app_->get_options()) {
      parameters.push_back(parameter_of(*option));
    }
  }
  return parameters;
}

void Flags::flag(const char* names, bool& target, const char* help) {
  app_->add_flag(names, target, std::string(help));
}

void Flags::option(const char* names, const char* value, std::string& target, const char* help) {
  app_->add_option(names, target, help)->option_text(value);
}

void Flags::option(const char* names, const char* value, std::uint32_t& target, const char* help) {
  app_->add_option(names, target, help)->option_text(value);
}

void Flags::option(const char* names, const char* value, std::vector<std::string>& target,
                   const char* help) {
  app_->add_option(names, target, help)->option_text(value)->allow_extra_args(false)->take_all();
}

void Flags::choice(const char* names, const std::vector<std::string>& choices, std::string& target,
                   const char* help) {
  app_->add_option(names, target, help)
      ->option_text(fmt::to_string(fmt::join(choices, "|")))
      ->check(CLI::IsMember(choices));
}

void Flags::positional(const char* name, std::string& target, const char* help) {
  app_->add_option(name, target, help)->required();
}

void Flags::positional(const char* name, std::vector<std::string>& target, const char* help) {
  app_->add_option(name, target, help)->take_all();
}

bool Flags::take_bare(std::string_view name) {
  const auto at = std::ranges::find(arguments_, name);
  if (at == arguments_.end() || (at + 1 != arguments_.end() && !at[1].starts_with("--")))
    return false;
  arguments_.erase(at);
  return true;
}

void Flags::command(std::vector<std::string>& target, const char* help) {
  // CLI11 would take "[a,b]" for two words.
  const auto dashes = std::ranges::find(arguments_, "--");
  if (dashes != arguments_.end()) target.assign(dashes + 1, arguments_.end());
  arguments_.erase(dashes, arguments_.end());
  app_->add_option_function<std::vector<std::string>>(
          "COMMAND",
          [this](const std::vector<std::string>& words) {
            fail("put -- before the command: crashfold {} -- {}", command_.name,
                 fmt::join(words, " "));
          },
          help)
      ->take_all();
  app_->positionals_at_end();
}

void Flags::settings(Settings& target, std::initializer_list<Topic> topics) {
  settings_ = &target;
  for (const Setting& setting : all_settings()) {
    const std::string name = fmt::format("--{}", setting.name);
    const bool used = std::ranges::any_of(topics, [&](Topic topic) {
      return topic == setting.topic || (topic == Topic::symbols && setting.topic == Topic::paths);
    });
    if ((!used && !setting.shared) || app_->get_option_no_throw(name) != nullptr) continue;
    std::vector<std::string>& values = given_[setting.name];
    if (setting.is_switch()) {
      app_->add_flag_callback(name, [&values] { values = {"true"}; }, setting.help);
    } else {
      option(name.c_str(), setting.value, values, setting.help);
    }
    // A wrapper script may pass the shared ones to every command.
    app_->get_option(name)->group(used ? heading_of(setting) : "");
  }
}

void Flags::read_arguments() {
  if (only_declares_) throw Declared{};
  try {
    app_->parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
  } catch (const CLI::CallForHelp&) {
    std::string help = Pattern("\n{3,}").replace(app_->help(), "\n\n");
    help.erase(help.find_last_not_of('\n') + 1);
    print(fmt::format("{}\n\nExamples:{}", help, command_.examples));
    throw HelpShown{};
  } catch (const CLI::ParseError& error) {
    fail("{}\n  See: crashfold {} --help", error.what(), command_.name);
  }
  if (settings_ != nullptr) {
    *settings_ = load_settings(given_);
    std::ranges::for_each(settings_->warnings, warn);
    if (const std::string& path = settings_->printers; !path.empty())
      use_printers(read_file(path, kMostPrinterBytes), path);
  }
}

}  // namespace crashfold::cli
