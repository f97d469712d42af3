#include "symbolizer/adding.h"

#include <elf.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "proto/error.h"
#include "proto/text.h"
#include "symbolizer/unwind_tables.h"

namespace crashfold {
namespace {

namespace fs = std::filesystem;

/// Whether it starts as an executable, a library or the debug file of one does.
bool looks_loadable(const Descriptor& file) {
  std::array<char, EI_NIDENT + 2> start{};
  if (pread(file.get(), start.data(), start.size(), 0) != std::ssize(start)) return false;
  const int type = start[EI_NIDENT] + start[EI_NIDENT + 1];  // In either byte order.
  return std::string_view(start.data(), SELFMAG) == ELFMAG && (type == ET_EXEC || type == ET_DYN);
}

/// The name that programs load a library by. Empty if it states none.
std::string soname_of(const ElfFile& file) {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file.handle(), section)) != nullptr;) {
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNAMIC) continue;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(elf_getdata(section, nullptr), i, &entry) != nullptr; ++i) {
      if (entry.d_tag != DT_SONAME) continue;
      const char* name = elf_strptr(file.handle(), header.sh_link, entry.d_un.d_val);
      return name == nullptr ? "" : name;
    }
  }
  return {};
}

/// The module that a file's name speaks of. Empty for `.build-id/ab/cdef.debug` and the like.
std::string module_name(Path path, const Identity& identity) {
  if (path.extension() == ".debug" || path.extension() == ".dbg") path.replace_extension();
  const std::string name = path.filename();
  const bool is_id = identity.build_id.size() > 2 && name.ends_with(identity.build_id.substr(2));
  return is_id ? "" : name;
}

class Finder {
 public:
  explicit Finder(const std::function<void(const std::string&)>& complain) : complain_(complain) {}

  void visit(const Path& input) {
    std::error_code error;
    if (!is_directory(input, error)) return visit_file(input, true);
    const size_t seen_before = seen_;
    visit_folder(input);
    if (seen_ == seen_before) complain_(input.native() + ": no binaries or debug files in it");
  }

  std::vector<FoundBuild> builds;

 private:
  void visit_folder(const Path& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> entries{fs::directory_iterator(folder, error), {}};
    if (error) complain_(fmt::format("{}: {}", folder.native(), error.message()));
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_regular_file(error)) visit_file(entry, false);
      if (entry.is_directory(error) && !entry.is_symlink(error)) visit_folder(entry);
    }
  }

  void visit_file(const Path& path, bool was_named) {
    try {
      const Descriptor file = open_regular(path);
      if (was_named || looks_loadable(file)) read(path, file, was_named);
    } catch (const Error& error) {
      ++seen_;
      const bool names_it = std::string_view(error.what()).starts_with(path.native() + ':');
      complain_(names_it ? error.what() : fmt::format("{}: {}", path.native(), error.what()));
    }
  }

  void read(const Path& path, const Descriptor& file, bool was_named) {
    const ElfFile elf(file);
    const Identity& identity = elf.identity();
    if (elf.code().empty() || (identity.build_id.empty() && !identity.has_instructions)) {
      if (!was_named) return;
      if (elf.code().empty()) fail("it describes no code");
      fail("a debug file with no build id. Add its binary, whose debug link leads to it");
    }
    ++seen_;
    const std::string id =
        identity.build_id.empty() ? Key::of(Mapping(file).bytes()).hex() : identity.build_id;
    const auto [number, is_new] = numbers_.try_emplace(id, builds.size());
    if (is_new) builds.push_back({id});
    FoundBuild& build = builds[number->second];
    build.files.push_back(path);
    std::error_code ignored;
    build.names.insert({module_name(path, identity),
                        module_name(canonical(path, ignored), identity), soname_of(elf)});
    build.names.erase("");
  }

  const std::function<void(const std::string&)>& complain_;
  std::map<std::string, size_t> numbers_;
  size_t seen_ = 0;
};

}  // namespace

std::vector<FoundBuild> find_builds(const std::vector<std::string>& inputs,
                                    const std::function<void(const std::string&)>& complain) {
  Finder finder(complain);
  for (const std::string& input : inputs) finder.visit(input);
  return std::move(finder.builds);
}

AddedBuild add_build(const SymbolStore& store, const SymbolPaths& paths, const FoundBuild& build) {
  std::shared_ptr<const SurveyedImage> lines;
  std::shared_ptr<const SurveyedImage> checks;
  for (const Path& file : build.files) {
    const OpenedImage opened = open_image(paths, file);
    if (!opened.image) fail("{}", opened.failure);
    const auto image = std::dynamic_pointer_cast<const SurveyedImage>(opened.image);
    const Identity& identity = image->identity();
    if (!identity.build_id.empty() && identity.build_id != build.build_id) {
      fail("{}: it changed while it was read. Add it again", file.native());
    }
    if (!lines || image->detail() > lines->detail()) lines = image;
    if (!checks && identity.has_instructions) checks = image;
  }
  Change change = store.put(build.build_id, *lines, checks.get());
  for (const Path& file : build.files) store_unwind_tables(store.folder(), build.build_id, file);
  for (const std::string& name : build.names) {
    const bool is_new = store.add_name(build.build_id, name);
    if (is_new && change == Change::unchanged) change = Change::upgraded;
  }
  AddedBuild added{store.describe(build.build_id), change};
  added.names.assign(build.names.begin(), build.names.end());
  return added;
}

}  // namespace crashfold
