#include "symbolizer/companions.h"

#include <list>
#include <mutex>

#include "proto/text.h"
#include "symbolizer/debuginfod.h"
#include "symbolizer/elf/inflate.h"

namespace crashfold {
namespace {

using Part = InflatedDwarf::Part;

Path resolved(const Path& path) {
  std::error_code error;
  const Path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

/// Names the file that dwz made.
struct SupplementLink {
  std::string name;
  std::string id;  ///< In hex: its build id, or in DWARF 5 a checksum that it repeats.
};

std::optional<SupplementLink> supplement_link(const ElfFile& file) {
  const ElfSection* standard = file.section(".debug_sup");
  const ElfSection* section = standard != nullptr ? standard : file.section(".gnu_debugaltlink");
  if (section == nullptr) return std::nullopt;
  dwarf::Cursor cursor(section->bytes, standard != nullptr ? 3 : 0);  // After a version and a flag.
  SupplementLink link{.name = std::string(cursor.string())};
  for (auto id = cursor.take(standard != nullptr ? cursor.uleb() : cursor.left()); !id.done();) {
    link.id += fmt::format("{:02x}", id.byte());
  }
  return link;
}

/// The files that use a supplement state its id too, but don't set the flag.
std::string id_as_supplement(const ElfFile& file) {
  const ElfSection* standard = file.section(".debug_sup");
  const bool is_flagged = standard != nullptr && dwarf::Cursor(standard->bytes, 2).byte() != 0;
  return is_flagged ? supplement_link(file).value_or(SupplementLink{}).id
                    : file.identity().build_id;
}

ElfFile find_supplement(const SymbolPaths& paths, const Path& owner, const SupplementLink& link,
                        OpenedImage& opened) {
  std::vector<Path> candidates = companion_candidates(paths, owner, owner.parent_path(), link.name);
  std::ranges::move(build_id_candidates(paths, link.id), back_inserter(candidates));
  std::string problem = fmt::format("{}, made by dwz, is missing", link.name);
  for (const Path& candidate : candidates) {
    if (opened.try_path(candidate) == 0 || !may_read(paths.reader, candidate)) continue;
    try {
      ElfFile file = open_elf(paths, candidate, ElfFile::Kind::any);
      if (id_as_supplement(file) == link.id) return file;
      fail("{}: from another build", candidate.native());
    } catch (const Error& error) {
      problem = error.what();
    }
  }
  std::optional<ElfFile> fetched = fetch(paths, Artifact::debuginfo, link.id, opened);
  if (!fetched) fail("{}", problem);
  return std::move(*fetched);
}

/// The files that hold one module's split units.
class SplitFiles {
 public:
  SplitFiles(SymbolPaths paths, const Path& binary, const Path& owner,
             const std::vector<dwarf::Skeleton>& skeletons, OpenedImage& opened)
      : paths_(std::move(paths)) {
    std::map<std::uint64_t, const dwarf::Skeleton*> wanted;
    for (const dwarf::Skeleton& skeleton : skeletons) wanted.emplace(skeleton.id, &skeleton);
    for (const Path& path : package_candidates(binary, owner)) {
      if (wanted.empty() || !is_there(path, opened)) continue;
      use_package(path, wanted);
      std::erase_if(wanted, [&](const auto& unit) { return packaged_.contains(unit.first); });
    }
    for (const auto& [id, skeleton] : wanted) {
      Loose& loose = loose_[id] = {.name = skeleton->file};
      for (Path& path : companion_candidates(paths_, binary, skeleton->folder, skeleton->file)) {
        if (is_there(path, opened)) loose.paths.push_back(std::move(path));
      }
    }
  }

  dwarf::Sections sections_of(std::uint64_t id) {
    if (const auto found = packaged_.find(id); found != packaged_.end()) return found->second;
    const std::lock_guard lock(mutex_);
    const Loose& loose = loose_[id];
    std::string problem = package_problem_;
    for (const Path& path : loose.paths) {
      try {
        File file(open_elf(paths_, path, ElfFile::Kind::any));
        if (!holds_unit(file.dwarf.sections(), id)) fail("{}: from another build", path.native());
        return files_.emplace_back(std::move(file)).dwarf.sections();
      } catch (const Error& error) {
        problem = error.what();
      }
    }
    fail("{}", problem.empty() ? loose.name + " is missing" : problem);
  }

 private:
  struct File {
    explicit File(ElfFile opened) : elf(std::move(opened)), dwarf(elf, Part::split) {}
    ElfFile elf;
    InflatedDwarf dwarf;
  };
  struct Loose {
    std::string name;
    std::vector<Path> paths;
  };

  bool is_there(const Path& path, OpenedImage& opened) const {
    return opened.try_path(path) != 0 && may_read(paths_.reader, path);
  }

  [[nodiscard]] std::vector<Path> package_candidates(const Path& binary, const Path& owner) const {
    const Path name = binary.filename() += ".dwp";
    std::vector<Path> candidates{binary.parent_path() / name};
    if (owner != binary) {
      candidates.push_back(owner.parent_path() / name);
      candidates.push_back(Path(owner) += ".dwp");
    }
    for (const std::string& folder : paths_.debug_dirs) candidates.push_back(folder / name);
    return candidates;
  }

  void use_package(const Path& path,
                   const std::map<std::uint64_t, const dwarf::Skeleton*>& wanted) {
    try {
      const File& file = files_.emplace_back(open_elf(paths_, path, ElfFile::Kind::any));
      for (const auto& [id, skeleton] : wanted) {
        if (auto slice = slice_package(file.dwarf.sections(), id))
          packaged_[id] = std::move(*slice);
      }
      package_problem_ = fmt::format("{}: from another build", path.native());
    } catch (const Error& error) {
      package_problem_ = error.what();
    }
  }

  SymbolPaths paths_;
  std::map<std::uint64_t, dwarf::Sections> packaged_;
  std::string package_problem_;  ///< To tell of a unit that is found nowhere.
  std::mutex mutex_;
  std::map<std::uint64_t, Loose> loose_;
  std::list<File> files_;
};

/// Costs a file that isn't split no more than reading its abbreviations.
bool is_split(const ElfFile& file) {
  return file.section(".debug_addr") != nullptr &&
         has_skeletons(InflatedDwarf(file, Part::abbreviations).sections());
}

}  // namespace

Companions find_companions(const SymbolPaths& paths, const Path& binary, const Path& path,
                           const ElfFile& file, OpenedImage& opened) {
  Companions companions;
  try {
    if (is_split(file)) {
      const auto files =
          std::make_shared<SplitFiles>(paths, resolved(binary), resolved(path),
                                       skeletons_of(InflatedDwarf(file).sections()), opened);
      companions.find_split = [files](std::uint64_t id) { return files->sections_of(id); };
    }
    if (const auto link = file.has_dwarf() ? supplement_link(file) : std::nullopt) {
      companions.supplement = find_supplement(paths, resolved(path), *link, opened);
    }
  } catch (const Error& error) {
    companions.missing = error.what();
  }
  return companions;
}

}  // namespace crashfold
