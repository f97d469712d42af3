#include "service/source.h"

#include <sys/stat.h>

#include <algorithm>

#include "os/file.h"
#include "proto/error.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr std::uint32_t kLinesAround = 3;
constexpr size_t kMaxFileSize = 32 << 20;
constexpr size_t kMaxLineSize = 400;

bool is_named_like_source(const Path& path) {
  static const Pattern extension(
      R"((?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|tpp|cu|cuh|hip|m|mm|s|asm|)"
      R"(f|for|f77|f90|f95|f03|f08|rs|go|zig|d|swift|java|kt|scala|py|pyx)$)");
  return extension.occurs_in(path.native());
}

std::vector<Path> candidates(std::string_view file, const SymbolPaths& paths) {
  std::vector<Path> found;
  for (const auto& [from, to] : paths.maps) {
    std::string_view rest = file;
    if (consume(rest, from) && (from.ends_with('/') || rest.starts_with('/'))) {
      found.push_back(Path(to) / Path(rest).relative_path());
    } else if (file == from) {
      found.emplace_back(to);
    }
  }
  if (!paths.sysroot.empty()) found.push_back(Path(paths.sysroot) / Path(file).relative_path());
  found.emplace_back(file);
  return found;
}

SourceExcerpt read_excerpt(const Path& path, const GroupDetail& group,
                           const std::optional<User>& reader = {}) {
  const std::string text = read_file(open_as(reader, path), path, kMaxFileSize);
  if (text.find('\0') != std::string::npos) return {};
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  const size_t line = group.culprit.line;
  if (line > lines.size()) return {};

  SourceExcerpt excerpt{path, std::max(group.culprit.line, kLinesAround + 1) - kLinesAround};
  for (size_t at = excerpt.first_line; at <= std::min(line + kLinesAround, lines.size()); ++at) {
    std::string_view shown = lines[at - 1].substr(0, kMaxLineSize);
    if (shown.ends_with('\r')) shown.remove_suffix(1);
    excerpt.lines.emplace_back(shown);
  }
  struct stat status{};
  excerpt.modified =
      stat(path.c_str(), &status) == 0 && Time(std::chrono::seconds(status.st_mtime)) >
                                              group.sample.event.time.value_or(group.last_seen);
  return excerpt;
}

}  // namespace

SourceExcerpt find_source(const GroupDetail& group, const SymbolPaths& paths) {
  if (group.culprit.file.empty() || group.culprit.line == 0) return {};
  for (const Path& path : candidates(group.culprit.file, paths)) {
    std::error_code missing;
    const Path target = canonical(path, missing);
    if (missing || (!group.line_from_binary && !is_named_like_source(target))) continue;
    try {
      if (SourceExcerpt found = read_excerpt(path, group); !found.lines.empty()) return found;
    } catch (const Error&) {
      continue;  // Unreadable, or no regular file: as good as absent.
    }
  }
  return {};
}

SourceExcerpt find_source_under(std::span<const std::string> roots, const GroupDetail& group,
                                const User& reader) {
  if (group.culprit.line == 0) return {};
  for (const std::string& named : roots) {
    std::error_code missing;
    const Path root = canonical(Path(named), missing);
    if (missing) continue;
    // A relative name is taken from the root; an absolute one replaces it.
    const Path file = canonical(root / group.culprit.file, missing);
    if (missing || std::ranges::mismatch(root, file).in1 != root.end()) continue;
    try {
      return read_excerpt(file, group, reader);
    } catch (const Error&) {
      continue;
    }
  }
  return {};
}

}  // namespace crashfold
