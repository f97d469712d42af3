#include <algorithm>
#include <csignal>

#include "cli/command.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/manual.h"
#include "daemon/symbolizer_process.h"
#include "proto/error.h"

namespace crashfold::cli {
namespace {

using Arguments = std::vector<std::string>;

struct Section {
  std::string_view heading;
  std::vector<const Command*> commands;
};

std::vector<Section> sections() {
  return {
      {"Read logs", {&kWhy, &kSymbolize, &kIngest, &kMatch}},
      {"Catch crashes", {&kRun, &kCapture, &kDoctor}},
      {"Look and report", {&kList, &kShow, &kExplain, &kExport, &kPublish}},
      {"Triage",
       {&kResolve, &kIgnore, &kReopen, &kNote, &kLink, &kMerge, &kSplit, &kRegroup, &kForget}},
      {"Symbols", {&kSymbols, &kAddr2line}},
      {"Run a site", {&kServe, &kDb}},
  };
}

std::vector<const Command*> commands() {
  std::vector<const Command*> all;
  for (const Section& section : sections()) {
    all.insert(all.end(), section.commands.begin(), section.commands.end());
  }
  return all;
}

std::string overview() {
  std::string text =
      "Turns crash backtraces into source lines, and counts each bug once.\n\n"
      "Usage: crashfold COMMAND [OPTIONS]\n";
  for (const Section& section : sections()) {
    text += fmt::format("\n{}:\n", section.heading);
    for (const Command* command : section.commands) {
      text += fmt::format("  {:<11}{}\n", command->name, command->summary);
    }
  }
  return text + R"(
Examples:
  crashfold why slurm-8812.out   Why did this job die?
  crashfold symbolize job.log    On which line did it crash?
  crashfold ingest job.log       Which of its bugs are new?
  crashfold show 9f2c41d07be3    Where is this one, and how often has it happened?

See `crashfold COMMAND --help` for its options, and `crashfold --version`.
)";
}

/// The first word that is neither an option nor a setting's value.
Arguments::iterator find_command(Arguments& arguments) {
  bool is_value = false;
  return std::ranges::find_if(arguments, [&](const std::string& word) {
    if (std::exchange(is_value, false)) return false;
    const Setting* setting = word.starts_with("--") ? find_setting(word.substr(2)) : nullptr;
    is_value = setting != nullptr && !setting->is_switch();
    return !word.starts_with('-');
  });
}

int dispatch(Arguments arguments) {
  if (!arguments.empty() && arguments.front() == daemon::kSymbolizerArgument) {
    daemon::answer_symbolizing();
    return kDone;
  }
  if (!arguments.empty() && arguments.front() == kCompleteArgument) {
    print(complete(commands(), std::span(arguments).subspan(1)));
    return kDone;
  }
  if (!arguments.empty() && arguments.front() == kManualArgument) {
    print(manual_page(commands(), CRASHFOLD_VERSION));
    return kDone;
  }
  if (!arguments.empty() && arguments.front() == "help") arguments.front() = "--help";
  const auto has = [&](const char* word) { return std::ranges::count(arguments, word) > 0; };
  const auto word = find_command(arguments);
  if (word == arguments.end()) {
    if (has("--version")) {
      print("crashfold " CRASHFOLD_VERSION "\n");
    } else if (has("--help") || has("-h")) {
      print(overview());
    } else {
      fail("name a command.\n\n{}", overview());
    }
    return kDone;
  }
  const std::vector<const Command*> all = commands();
  const auto command = std::ranges::find(all, *word, &Command::name);
  if (command == all.end()) {
    std::error_code unreachable;
    const bool is_file = std::filesystem::is_regular_file(*word, unreachable);
    fail("\"{}\" is not a command. {}", *word,
         is_file ? "To read a log: crashfold symbolize FILE" : "See: crashfold --help");
  }
  arguments.erase(word);
  Flags flags(**command, std::move(arguments));
  return (*command)->run(flags);
}

}  // namespace
}  // namespace crashfold::cli

int main(int argc, char** argv) {
  using namespace crashfold::cli;
  // These become errors of `write`, so that neither can end the process before its commit.
  // Unlike SIG_IGN, a handler isn't inherited by the command that `run` starts.
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  try {
    return dispatch({argv + 1, argv + argc});
  } catch (const HelpShown&) {
    return kDone;
  } catch (const OutputClosed&) {
    return kDone;
  } catch (const std::exception& error) {
    warn(error.what());
    return kFailed;
  }
}
