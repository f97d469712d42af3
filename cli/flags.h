#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "settings/table.h"

namespace CLI {
class App;
}

namespace crashfold::cli {

struct Command;

/// Thrown by `Flags::parse` once it has printed the help that was asked for.
struct HelpShown {};

/// An option or argument, as the manual page and the shells' completion need it.
struct Parameter {
  std::vector<std::string> names;  ///< Such as "-e" and "--exe". None for an argument.
  std::string value;               ///< Its placeholder. Empty for a switch.
  std::string help;
  bool is_required = false;
  bool is_repeated = false;
  bool is_hidden = false;  ///< Accepted, but of no use to this command.
};

/// One subcommand's arguments, bound to plain variables. It keeps CLI11, which is slow to compile,
/// out of every other file. `names` is a list such as "-e,--exe"; `value` is a word such as "DIR".
class Flags {
 public:
  Flags(const Command& command, std::vector<std::string> arguments);
  ~Flags();

  /// What `command` declares. It is run as far as its call of `parse`.
  static std::vector<Parameter> parameters_of(const Command& command);

  /// Fills an `Options`, whose `declare(Flags&)` binds its members. Wrong usage throws `Error`.
  template <typename Options>
  Options parse() {
    Options options;
    options.declare(*this);
    read_arguments();
    return options;
  }

  void flag(const char* names, bool& target, const char* help);
  void option(const char* names, const char* value, std::string& target, const char* help);
  void option(const char* names, const char* value, std::uint32_t& target, const char* help);
  /// May be given many times.
  void option(const char* names, const char* value, std::vector<std::string>& target,
              const char* help);
  void choice(const char* names, const std::vector<std::string>& choices, std::string& target,
              const char* help);
  /// Whether `name` stands with no value after it. If so, it is no longer an argument.
  bool take_bare(std::string_view name);
  /// Required.
  void positional(const char* name, std::string& target, const char* help);
  /// Any number.
  void positional(const char* name, std::vector<std::string>& target, const char* help);
  /// Another program's command line: all that follows "--", untouched.
  void command(std::vector<std::string>& target, const char* help);

  /// Offers the settings of `topics` as options, and fills `target` from them, the environment and
  /// the settings file. Where the command has declared an option of the same name, that one stays.
  void settings(Settings& target, std::initializer_list<Topic> topics);

 private:
  void read_arguments();

  const Command& command_;
  std::vector<std::string> arguments_;
  std::unique_ptr<CLI::App> app_;
  GivenSettings given_;
  Settings* settings_ = nullptr;
  bool only_declares_ = false;
};

}  // namespace crashfold::cli
