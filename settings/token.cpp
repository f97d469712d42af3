#include "settings/token.h"

#include <fcntl.h>

#include <algorithm>

#include "input/encoding.h"
#include "os/environment.h"
#include "os/file.h"
#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kMaxToken = 8192;
constexpr size_t kMaxFileBytes = 1 << 20;

std::string cleaned(std::string_view text, std::string_view origin) {
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  const bool is_short = text.size() < kMaxToken;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  if (!is_short || text.empty() || !std::ranges::all_of(text, is_visible)) {
    fail("{} should hold a token and nothing else: one word of ASCII", origin);
  }
  return std::string(text);
}

}  // namespace

std::string read_token_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_errno("the token's file, {}", path);
  const std::string text = read_file(file, path, kMaxFileBytes);
  return std::string(Transcoder(text).convert(text));
}

std::string read_token(const std::string& file, const std::vector<const char*>& variables) {
  if (!file.empty()) return cleaned(read_token_file(file), file);
  for (const char* name : variables) {
    if (const std::string value = variable(name); !value.empty()) return cleaned(value, name);
  }
  return "";
}

}  // namespace crashfold
