#include "symbolizer/unwind_tables.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "proto/error.h"
#include "symbolizer/elf/elf_file.h"
#include "symbolizer/symbol_store.h"

namespace crashfold {

Path unwind_tables_in(const Path& store, std::string_view build_id) {
  return store / fmt::format("{}.unwind", build_id);
}

std::vector<Path> stored_unwind_tables(const SymbolPaths& paths, std::string_view build_id) {
  std::vector<Path> places;
  for (const std::string& store : {paths.store, paths.system_store}) {
    if (!store.empty() && is_build_id(build_id))
      places.push_back(unwind_tables_in(store, build_id));
  }
  return places;
}

void store_unwind_tables(const Path& store, std::string_view build_id, const Path& binary) {
  constexpr size_t kHeadBytes = 4096;
  const Path path = unwind_tables_in(store, build_id);
  const ElfFile file(open_regular(binary));
  const ElfSection* index = file.section(".eh_frame_hdr");
  const ElfSection* rules = file.section(".eh_frame");
  if (rules == nullptr || exists(path)) return;
  const std::string_view whole = file.bytes();
  std::vector parts{whole.substr(0, kHeadBytes), rules->bytes};
  if (index != nullptr) {
    parts.push_back(index->bytes);
  } else if (const ElfSection* names = file.section(".shstrtab")) {
    // A static program has no index, so its rules are found by the section headers at its end.
    parts.push_back(whole.substr(names->bytes.data() - whole.data()));
  }
  const Path draft = fmt::format("{}.{}", path.native(), getpid());
  const Descriptor copy(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  for (const std::string_view part : parts) {
    if (!copy || pwrite(copy.get(), part.data(), part.size(), part.data() - whole.data()) !=
                     std::ssize(part))
      fail_errno("{}", path.native());
  }
  if (rename(draft.c_str(), path.c_str()) != 0) fail_errno("{}", path.native());
}

}  // namespace crashfold
