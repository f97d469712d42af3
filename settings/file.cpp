#include "settings/file.h"

#include <toml++/toml.h>

#include "os/environment.h"
#include "proto/error.h"
#include "proto/text.h"
#include "settings/table.h"

namespace crashfold {
namespace {

constexpr size_t kMaxFileSize = 1 << 20;

SettingValue read_value(const toml::node& node, const Setting& setting, const Path& file) {
  const auto origin =
      fmt::format("{}:{}: {}", file.native(), node.source().begin.line, setting.name);
  if (setting.is_switch()) {
    if (!node.is_boolean()) fail("{}: expected true or false", origin);
    return {node.as_boolean()->get() ? "true" : "false", origin};
  }
  if (node.is_integer() && !setting.is_path)
    return {std::to_string(node.as_integer()->get()), origin};
  if (!node.is_string()) fail("{}: expected {} in quotes", origin, setting.value);
  const std::string& text = node.as_string()->get();
  if (!setting.is_path || text.empty() || contains(text, "://")) return {text, origin};
  return {file.parent_path() / expand_home(text), origin};
}

}  // namespace

SettingSource read_settings_file(const Path& path) {
  toml::table table;
  try {
    table = toml::parse(read_file(path, kMaxFileSize));
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", path.native(), error.source().begin.line, error.description());
  }
  SettingSource source;
  for (const auto& [key, node] : table) {
    const Setting* setting = find_setting(key.str());
    if (setting == nullptr) {
      std::string known;
      for (const Setting& other : all_settings()) known += fmt::format(" {}", other.name);
      fail("{}:{}: \"{}\" is not a setting. These are:{}", path.native(), key.source().begin.line,
           key.str(), known);
    }
    std::vector<SettingValue>& values = source[setting->name];
    if (node.is_array() && setting->separator != 0) {
      for (const toml::node& item : *node.as_array()) {
        values.push_back(read_value(item, *setting, path));
      }
    } else {
      values.push_back(read_value(node, *setting, path));
    }
  }
  return source;
}

}  // namespace crashfold
