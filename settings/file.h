#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/file.h"

namespace crashfold {

struct SettingValue {
  std::string text;
  std::string origin;  ///< For errors: a flag, a variable, or a file and line.
};

/// The values that one source gives, by setting's name.
using SettingSource = std::map<std::string, std::vector<SettingValue>>;

/// Throws `Error`, with the file and line, for bad TOML, an unknown setting or a wrong type.
SettingSource read_settings_file(const Path& path);

}  // namespace crashfold
