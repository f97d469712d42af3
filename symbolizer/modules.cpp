#include "symbolizer/modules.h"

#include <algorithm>

namespace crashfold {
namespace {

constexpr size_t kMaxOpen = 64;

bool is_current(const Module& module) {
  return std::ranges::all_of(
      module.sources, [](const auto& source) { return stamp_of(source.first) == source.second; });
}

}  // namespace

std::shared_ptr<const Module> ModuleCache::find(const std::string& name,
                                                const std::string& build_id) {
  if (answers_.size() > kMaxOpen) refresh();
  auto& answer = answers_[{name, build_id}];
  if (!answer) answer = search(name, build_id);
  return answer;
}

bool ModuleCache::is_guess(const std::string& name, const Module& module) const {
  return std::ranges::count(binary_candidates(paths_, name), module.sources.front().first) == 0;
}

std::shared_ptr<const Module> ModuleCache::search(const std::string& name,
                                                  const std::string& build_id) {
  std::vector<Path> candidates = binary_candidates(paths_, name);
  std::ranges::move(program_candidates(name), back_inserter(candidates));
  std::ranges::move(build_id_candidates(paths_, build_id), back_inserter(candidates));
  std::shared_ptr<const Module> first;
  for (const Path& path : candidates) {
    if (stamp_of(path) == 0) continue;
    auto module = open(path);
    if (build_id.empty()) return module;
    if (module->image && module->image->identity().build_id == build_id) return module;
    if (!first) first = module;
  }
  return first ? first : std::make_shared<Module>();
}

std::shared_ptr<const Module> ModuleCache::open(const Path& path) {
  const auto known = std::ranges::find_if(open_, [&](const auto& module) {
    return module->sources.front().first.native() == path.native();
  });
  if (known != open_.end() && is_current(**known)) {
    open_.splice(open_.begin(), open_, known);
    return open_.front();
  }
  if (known != open_.end()) open_.erase(known);
  if (open_.size() == kMaxOpen) open_.pop_back();
  std::error_code ignored;
  return open_.emplace_front(std::make_shared<Module>(
      Module{open_image(paths_, path), std::filesystem::canonical(path, ignored).parent_path()}));
}

}  // namespace crashfold
