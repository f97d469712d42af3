#include "symbolizer/modules.h"

#include <algorithm>

#include "proto/error.h"
#include "symbolizer/elf/elf_file.h"
#include "symbolizer/stored.h"

namespace crashfold {
namespace {

constexpr size_t kMaxOpen = 64;
constexpr size_t kMaxStored = 1024;  // An index that is open costs little but a mapping.

bool is_current(const Module& module) {
  if (std::chrono::steady_clock::now() > module.expiry) return false;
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
  if (paths_.names_only) return std::make_shared<Module>();
  std::vector<Path> candidates = binary_candidates(paths_, name);
  std::ranges::move(program_candidates(name), back_inserter(candidates));
  std::ranges::move(build_id_candidates(paths_, build_id), back_inserter(candidates));
  if (auto passed = find_passed(name, build_id)) return passed;
  std::shared_ptr<const Module> first;
  for (const Path& path : candidates) {
    if (stamp_of(path) == 0 || !may_read(paths_.reader, path)) continue;
    auto module = open(path);
    if (build_id.empty()) return module;
    if (module->image && module->image->identity().build_id == build_id) return module;
    if (!first) first = module;
  }
  if (auto stored = open_stored(build_id); stored->image || (!first && !stored->failure.empty()))
    return stored;
  OpenedImage fetched = fetch_image(paths_, build_id);
  if (fetched.image) return keep({std::move(fetched), {}, true});
  return first ? first : std::make_shared<Module>(Module{std::move(fetched)});
}

std::shared_ptr<const Module> ModuleCache::open(const Path& path) {
  const auto known = std::ranges::find_if(open_, [&](const auto& module) {
    return !module->is_passed && module->sources.front().first.native() == path.native();
  });
  if (known != open_.end() && is_current(**known)) {
    open_.splice(open_.begin(), open_, known);
    return open_.front();
  }
  if (known != open_.end()) open_.erase(known);
  std::error_code ignored;
  return keep({open_image(paths_, path), std::filesystem::canonical(path, ignored).parent_path()});
}

const std::vector<std::shared_ptr<const Module>>& ModuleCache::namesakes(const std::string& name) {
  if (namesakes_.size() > kMaxOpen) namesakes_.clear();
  const auto [known, is_new] = namesakes_.try_emplace(name);
  if (is_new && !paths_.names_only) {
    for (const std::string& id : stored_ids(paths_, name)) known->second.push_back(open_stored(id));
  }
  return known->second;
}

std::shared_ptr<const Module> ModuleCache::open_stored(const std::string& build_id) {
  if (stored_.size() > kMaxStored) stored_.clear();
  std::shared_ptr<const Module>& known = stored_[build_id];
  if (known && is_current(*known)) return known;
  Module module;
  join_indexes(paths_, build_id, module);
  return known = std::make_shared<Module>(std::move(module));
}

std::shared_ptr<const Module> ModuleCache::keep(Module module) {
  module.elf = module.image;
  join_indexes(paths_, module);
  if (open_.size() == kMaxOpen) open_.pop_back();
  return open_.emplace_front(std::make_shared<Module>(std::move(module)));
}

void ModuleCache::use_files(SharedFiles files) {
  unread_files_ = std::move(files);
  files_.clear();
  refresh();
}

std::shared_ptr<const Module> ModuleCache::find_passed(const std::string& name,
                                                       const std::string& build_id) {
  if (build_id.empty()) return nullptr;
  // One that is open already also serves the same build's crashes that came with no files.
  const auto known = std::ranges::find_if(open_, [&](const auto& module) {
    return module->is_passed && module->image->identity().build_id == build_id &&
           is_current(*module);
  });
  if (known != open_.end()) return *known;

  for (const auto& file : std::exchange(unread_files_, {})) {
    try {
      files_.emplace(ElfFile(*file).identity().build_id, file);
    } catch (const Error&) {
      continue;  // It stands for no module, which is then looked for by name.
    }
  }
  const auto file = files_.find(build_id);
  if (file == files_.end()) return nullptr;
  OpenedImage opened = open_image(paths_, name, file->second.get());
  return opened.image ? keep({std::move(opened), Path(name).parent_path(), true}) : nullptr;
}

}  // namespace crashfold
