#include "symbolizer/package.h"

#include <fmt/format.h>

#include "os/folder.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

std::string python_package(const std::string& path) {
  static const Pattern installed(R"(^(.*/(?:site|dist)-packages)/([A-Za-z0-9_]+))");
  static const Pattern described(R"(^(\w+)-(\d[^-]*?)(?:-py.*)?\.(?:dist|egg)-info$)");
  const Match module = installed.search(path);
  for (const std::string& entry : module ? names_in(module[1]) : std::vector<std::string>()) {
    const Match found = described.search(entry);
    if (found && lower_case(found[1]) == lower_case(module[2]))
      return fmt::format("{} {}", found[1], found[2]);
  }
  return "";
}

/// Spack and environment modules put a version in a folder's name.
std::string versioned_folder(const std::string& path) {
  static const Pattern folder(
      R"(/([A-Za-z][\w+-]*?)[-/](\d+\.\d[\w.]*)(?:-[\w.-]+)?/(?:lib(?:64)?|bin)/[^/]+$)");
  const Match found = folder.search(path);
  return found ? fmt::format("{} {}", found[1], found[2]) : "";
}

}  // namespace

std::string package_of(const Path& module) {
  static const Pattern versioned(R"(\.so\.\d+\.\d)");
  std::error_code gone;
  const std::string path = std::filesystem::canonical(module, gone);
  if (gone) return "";
  for (const auto find : {python_package, versioned_folder}) {
    if (std::string package = find(path); !package.empty()) return package;
  }
  return versioned.occurs_in(file_name(path)) ? std::string(file_name(path)) : "";
}

}  // namespace crashfold
