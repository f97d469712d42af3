#include "unwind/helper/values.h"

#include <dwarf.h>

#include <algorithm>
#include <memory>

#include "proto/error.h"
#include "proto/pattern.h"
#include "symbolizer/locate.h"
#include "unwind/helper/spelling.h"

namespace crashfold::unwind {
namespace {

constexpr size_t kFramesShown = 4;
constexpr size_t kDeepestFrame = 32;
constexpr size_t kMostVariables = 64;
constexpr int kDeepestScope = 64;

/// A frame, and the scopes that hold its address, from its function inwards.
struct Scopes {
  const Module* module = nullptr;
  Address pc = 0;
  std::vector<Dwarf_Die> entries;
  bool is_fortran = false;
};

/// libdw's own search loses inlined calls under clang and LTO.
bool find_scopes(Dwarf_Die& parent, Address pc, std::vector<Dwarf_Die>& scopes, int depth) {
  for (Dwarf_Die& child : depth < kDeepestScope ? children_of(parent) : std::vector<Dwarf_Die>()) {
    const int tag = dwarf_tag(&child);
    const bool is_code =
        tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block;
    if (is_code && dwarf_haspc(&child, pc) == 1) {
      if (tag == DW_TAG_subprogram) scopes.clear();
      scopes.push_back(child);
      find_scopes(child, pc, scopes, depth + 1);
      return true;
    }
    const bool may_hold_code = is_code || tag == DW_TAG_namespace || tag == DW_TAG_module ||
                               tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
    if (may_hold_code && scopes.empty() && find_scopes(child, pc, scopes, depth + 1)) return true;
  }
  return false;
}

std::optional<Whereabouts> constant_of(Dwarf_Die& variable) {
  Dwarf_Attribute attribute;
  if (dwarf_attr_integrate(&variable, DW_AT_const_value, &attribute) == nullptr)
    return std::nullopt;
  std::string bytes;
  Dwarf_Word number = 0;
  if (Dwarf_Block block; dwarf_formblock(&attribute, &block) == 0) {
    bytes.assign(reinterpret_cast<const char*>(block.data), block.length);
  } else if (dwarf_formudata(&attribute, &number) == 0) {
    bytes.assign(reinterpret_cast<const char*>(&number), sizeof number);
  }
  return Whereabouts{std::nullopt, bytes, std::vector(bytes.size(), true)};
}

bool has_address(Dwarf_Die& entry, unsigned name, Address wanted) {
  Dwarf_Attribute attribute;
  Dwarf_Addr address = 0;
  return dwarf_formaddr(dwarf_attr(&entry, name, &attribute), &address) == 0 && address == wanted;
}

class ValueReader {
 public:
  ValueReader(Process& process, std::span<Step> steps)
      : process_(process), steps_(steps.first(std::min(steps.size(), kDeepestFrame))) {}

  void read() {
    static const Pattern system("^(?:/usr)?/lib(?:64)?/");
    for (size_t at = 0, shown = 0; at < steps_.size() && shown < kFramesShown; ++at) {
      if (system.occurs_in(steps_[at].frame.module) || scopes_of(at).entries.empty()) continue;
      read_frame(at);
      ++shown;
    }
  }

 private:
  struct DebugFile {
    Descriptor file;
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf{nullptr, dwarf_end};
  };

  Dwarf* debug_info_of(const Module& module) {
    const auto [entry, unseen] = files_.try_emplace(&module);
    auto& [file, dwarf] = entry->second;
    std::vector<Path> candidates = build_id_candidates(process_.paths(), module.build_id);
    candidates.insert(candidates.begin(), process_.path_of(module));
    for (const Path& path : candidates) {
      if (!unseen || dwarf || !may_read(process_.paths().reader, path) || !is_regular_file(path))
        continue;
      file = open_as(process_.paths().reader, path);
      dwarf.reset(dwarf_begin(file.get(), DWARF_C_READ));
    }
    return dwarf.get();
  }

  Scopes& scopes_of(size_t at) {
    const auto [entry, unseen] = scopes_.try_emplace(at);
    Scopes& scopes = entry->second;
    const Frame& frame = steps_[at].frame;
    scopes.module = process_.module_at(*frame.address);
    Dwarf* dwarf = unseen && scopes.module != nullptr ? debug_info_of(*scopes.module) : nullptr;
    if (dwarf == nullptr) return scopes;
    scopes.pc = *frame.address - scopes.module->bias - (frame.pc == Pc::returned ? 1 : 0);
    Dwarf_Die root;
    for (Dwarf_CU* unit = nullptr;
         scopes.entries.empty() &&
         dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
      if (dwarf_haspc(&root, scopes.pc) != 1) continue;
      find_scopes(root, scopes.pc, scopes.entries, 0);
      constexpr std::array kFortran{DW_LANG_Fortran77, DW_LANG_Fortran90, DW_LANG_Fortran95,
                                    DW_LANG_Fortran03, DW_LANG_Fortran08};
      scopes.is_fortran = std::ranges::count(kFortran, dwarf_srclang(&root)) > 0;
    }
    return scopes;
  }

  Activation activation(size_t at) {
    Scopes& scopes = scopes_of(at);
    return {
        process_,
        steps_[at].registers,
        scopes.module->bias,
        scopes.pc,
        at + 1 < steps_.size() ? steps_[at + 1].registers.general[Registers::kSp] : std::nullopt,
        scopes.entries.data(),
        std::bind_front(&ValueReader::entry_value, this, at)};
  }

  /// The caller's debug info may say what it passed. After a tail call, that was to another
  /// function.
  std::optional<Address> entry_value(size_t at, unsigned number) {
    if (at + 1 == steps_.size() || scopes_of(at + 1).entries.empty()) return std::nullopt;
    Scopes& caller = scopes_of(at + 1);
    for (Dwarf_Die& scope : caller.entries) {
      for (Dwarf_Die& site : children_of(scope)) {
        const bool is_gnu = dwarf_tag(&site) == DW_TAG_GNU_call_site;
        if (!has_address(site, is_gnu ? DW_AT_low_pc : DW_AT_call_return_pc, caller.pc + 1))
          continue;
        Dwarf_Attribute attribute;
        Dwarf_Die callee;
        if (dwarf_formref_die(
                dwarf_attr(&site, is_gnu ? DW_AT_abstract_origin : DW_AT_call_origin, &attribute),
                &callee) == nullptr ||
            name_of_entry(callee) != name_of_entry(scopes_of(at).entries.front()))
          return std::nullopt;
        return passed_at(site, number, activation(at + 1));
      }
    }
    return std::nullopt;
  }

  static std::optional<Address> passed_at(Dwarf_Die& site, unsigned number,
                                          const Activation& caller) {
    for (Dwarf_Die& parameter : children_of(site)) {
      Dwarf_Attribute attribute;
      Dwarf_Op* operations = nullptr;
      size_t count = 0;
      if (dwarf_attr(&parameter, DW_AT_location, &attribute) == nullptr ||
          dwarf_getlocation(&attribute, &operations, &count) != 0 ||
          register_named({operations, count}) != number)
        continue;
      if (dwarf_attr(&parameter, DW_AT_call_value, &attribute) != nullptr ||
          dwarf_attr(&parameter, DW_AT_GNU_call_site_value, &attribute) != nullptr)
        return evaluate(caller, attribute);
    }
    return std::nullopt;
  }

  Variable read_variable(size_t at, Dwarf_Die& entry) {
    Dwarf_Attribute location;
    const std::optional<Dwarf_Die> type = type_of(entry);
    const std::optional<Whereabouts> where =
        dwarf_attr_integrate(&entry, DW_AT_location, &location) != nullptr
            ? locate(activation(at), location)
            : constant_of(entry);
    Variable variable = where && type ? spell(process_, *type, *where, scopes_of(at).is_fortran)
                                      : Variable{.reason = "optimized out"};
    variable.name = name_of_entry(entry);
    variable.argument = dwarf_tag(&entry) == DW_TAG_formal_parameter;
    return variable;
  }

  void read_frame(size_t at) {
    std::vector<Place> calls;  // Outermost first.
    for (Dwarf_Die& scope : scopes_of(at).entries) {
      if (dwarf_tag(&scope) != DW_TAG_lexical_block || calls.empty()) calls.emplace_back();
      std::vector<Variable>& variables = calls.back().variables;
      for (Dwarf_Die& entry : children_of(scope)) {
        const int tag = dwarf_tag(&entry);
        const std::string_view name = name_of_entry(entry);
        const bool is_own =
            !name.empty() &&
            (dwarf_hasattr_integrate(&entry, DW_AT_artificial) == 0 || name == "this") &&
            dwarf_hasattr(&entry, DW_AT_declaration) == 0;
        if ((tag != DW_TAG_formal_parameter && tag != DW_TAG_variable) || !is_own ||
            variables.size() == kMostVariables)
          continue;
        // An inner block's variable hides its namesake.
        std::erase_if(variables, [&](const Variable& outer) { return outer.name == name; });
        variables.push_back(read_variable(at, entry));
      }
    }
    Frame& frame = steps_[at].frame;
    frame.variables = std::move(calls.front().variables);
    frame.inlined.assign(calls.rbegin(), calls.rend() - 1);
  }

  Process& process_;
  std::span<Step> steps_;
  std::map<const Module*, DebugFile> files_;
  std::map<size_t, Scopes> scopes_;
};

}  // namespace

void add_values(Process& process, std::span<Step> steps) { ValueReader(process, steps).read(); }

}  // namespace crashfold::unwind
