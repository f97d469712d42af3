#pragma once

// Every setting, once: the flags, variables, settings file, help and manual all come from it.

#include <span>
#include <string_view>

#include "settings/settings.h"

namespace crashfold {

/// What a setting is about, which decides the commands that offer it.
enum class Topic : std::uint8_t {
  store,
  symbols,
  paths,  ///< Where files are, whichever program crashed. `symbols` includes these.
  labels,
  tracker,
  reports,
  retention,
  daemon,
};

/// `debug-dir` is `--debug-dir` as a flag, `CRASHFOLD_DEBUG_DIR` as a variable and `debug-dir` in
/// the settings file.
struct Setting {
  const char* name;
  const char* value;  ///< Its placeholder in the help. Empty for a switch.
  const char* help;
  Topic topic;
  void (*apply)(Settings& settings, const std::string& value);  ///< Throws `Error` for a bad one.
  char separator = 0;    ///< Between the values in its variable, if it may have several.
  bool is_path = false;  ///< In the file, it is relative to the file's folder, and may start "~/".
  bool shared = false;   ///< Every command accepts it.

  [[nodiscard]] bool is_switch() const { return *value == '\0'; }
  [[nodiscard]] std::string variable_name() const;
};

std::span<const Setting> all_settings();
const Setting* find_setting(std::string_view name);

}  // namespace crashfold
