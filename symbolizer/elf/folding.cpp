#include "symbolizer/elf/folding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "proto/text.h"
#include "symbolizer/names.h"

namespace crashfold {
namespace {

constexpr size_t kMostNamed = 4;

std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase(letters, '_');
  return letters;
}

/// As `MPI_Send` and `PMPI_Send`, or `free` and `__libc_free`.
bool is_alias(std::string_view a, std::string_view b) {
  return letters_of(a).ends_with(letters_of(b)) || letters_of(b).ends_with(letters_of(a));
}

}  // namespace

bool may_fold_code(const ElfFile& file) {
  const ElfSection* comment = file.section(".comment");
  return file.section(".note.gnu.gold-version") != nullptr ||
         (comment != nullptr &&
          (contains(comment->bytes, "LLD") || contains(comment->bytes, "mold")));
}

FoldedFunctions find_folded(std::span<const Symbol> functions) {
  FoldedFunctions folded;
  for (size_t first = 0, end = 0; first < functions.size(); first = end) {
    const Symbol& kept = functions[first];
    while (end < functions.size() && functions[end].address == kept.address) ++end;
    if (end - first == 1) continue;
    std::set<std::string> names;
    for (const Symbol& symbol : functions.subspan(first, end - first)) {
      Place place;
      name_after(place, symbol.name);
      if (std::ranges::none_of(names, [&](auto& name) { return is_alias(name, place.name); }))
        names.insert(place.name);
      if (names.size() == kMostNamed) break;
    }
    if (names.size() > 1)
      folded[kept.address + kept.size] = {kept.address, fmt::to_string(fmt::join(names, "|"))};
  }
  return folded;
}

}  // namespace crashfold
