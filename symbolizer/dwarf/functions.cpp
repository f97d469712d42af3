#include "symbolizer/dwarf/functions.h"

#include "proto/text.h"

namespace crashfold::dwarf {
namespace {

// References can form cycles.
constexpr int kMaxOrigins = 16;
constexpr int kMaxQualifiers = 32;
constexpr size_t kMaxNameSize = 1 << 16;

/// What an entry and its origins say together. `unit` and `offset` are those of the last.
struct Declaration {
  const Unit* unit = nullptr;
  std::uint64_t offset = 0;
  std::uint16_t tag = 0;
  std::string_view name;
  std::string_view linkage_name;
  bool external = false;
  bool noreturn = false;
};

Declaration declaration_of(const Units& units, std::uint64_t offset) {
  Declaration found;
  for (int hops = 0; hops < kMaxOrigins; ++hops) {
    if (found.unit == nullptr || !found.unit->extent.covers(offset)) {
      found.unit = &(found.unit == nullptr ? units : *found.unit->file).holding(offset);
      offset &= ~kInSupplement;
    }
    const Unit& unit = *found.unit;
    const Entry entry = unit.entry_at(offset);
    found.offset = offset;
    found.tag = entry.tag;
    if (found.linkage_name.empty()) {
      found.linkage_name = unit.string(entry[Attribute::linkage_name]);
    }
    if (found.name.empty()) found.name = unit.string(entry[Attribute::name]);
    found.external |= entry[Attribute::external].raw != 0;
    found.noreturn |= entry[Attribute::noreturn].raw != 0;
    const auto origin = unit.reference(entry[Attribute::origin]);
    if (!origin) return found;
    offset = *origin;
  }
  fail("references form a cycle");
}

bool qualifies_names(const Unit& unit) {
  // 0 is for the partial units that dwz makes; the last two are C++17 and C++20.
  constexpr std::array<std::uint64_t, 9> kLanguages{0,
                                                    DW_LANG_C_plus_plus,
                                                    DW_LANG_C_plus_plus_03,
                                                    DW_LANG_C_plus_plus_11,
                                                    DW_LANG_C_plus_plus_14,
                                                    DW_LANG_ObjC_plus_plus,
                                                    DW_LANG_Rust,
                                                    0x2a,
                                                    0x2b};
  return std::ranges::find(kLanguages, unit.root[Attribute::language].raw) != kLanguages.end();
}

/// How `container` is spelled before `member`.
std::string qualifier(const Declaration& container, std::string_view member) {
  // As in a demangled name, the parentheses end the name of an enclosing operator.
  if (container.tag == DW_TAG_subprogram) return std::string(container.name) + "()";
  if (container.name.starts_with("<lambda")) return "{lambda}";
  if (!container.name.empty()) return std::string(container.name);
  if (container.tag == DW_TAG_namespace) return "(anonymous namespace)";
  const bool is_lambda =
      member.starts_with("operator") || member == "_FUN" || contains(member, "<lambda>");
  return is_lambda ? "{lambda}" : "{unnamed type}";
}

std::string qualified(Declaration member, const NestingOf& nesting_of) {
  std::string name(member.name);
  for (int depth = 0; depth < kMaxQualifiers && name.size() < kMaxNameSize; ++depth) {
    const auto around = nesting_of(*member.unit).around(member.offset);
    if (!around) break;
    const Declaration container = declaration_of(*member.unit->file, *around);
    const bool is_extern_c = member.tag == DW_TAG_subprogram && member.external &&
                             member.linkage_name.empty() && container.tag == DW_TAG_namespace &&
                             !container.name.empty() && !contains(member.name, "<");
    if (is_extern_c) break;
    name.insert(0, qualifier(container, member.name) + "::");
    member = container;
  }
  return name;
}

}  // namespace

Function read_function(const Units& units, std::uint64_t offset, const NestingOf& nesting_of,
                       std::deque<std::string>& names) {
  const Declaration found = declaration_of(units, offset);
  if (!found.linkage_name.empty()) return {found.linkage_name, found.noreturn};
  if (found.name.empty() || !qualifies_names(*found.unit)) return {found.name, found.noreturn};
  // GCC records no linkage name for static functions, lambdas and templates over local types.
  return {names.emplace_back(qualified(found, nesting_of)), found.noreturn};
}

}  // namespace crashfold::dwarf
