#include "symbolizer/elf/elf_image.h"

#include <elfutils/libdw.h>

#include <cstdlib>
#include <mutex>

#include "proto/text.h"
#include "symbolizer/dwarf/debug_info.h"
#include "symbolizer/elf/calls.h"
#include "symbolizer/elf/folding.h"
#include "symbolizer/elf/inflate.h"

namespace crashfold {
namespace {

class ElfImage final : public SurveyedImage {
 public:
  ElfImage(ElfFile binary, std::optional<ElfFile> debug, Companions companions)
      : binary_(std::move(binary)), debug_(std::move(debug)), companions_(std::move(companions)) {}

  const Identity& identity() const override { return binary_.identity(); }
  bool is_code(Address address) const override { return binary_.code_at(address) != nullptr; }
  bool follows_call(Address address) const override { return ends_call(binary_, address); }
  bool is_trampoline(Address address) const override { return rule_at(address).is_signal; }
  bool starts_unwind_rule(Address address) const override {
    return rule_at(address).start == address;
  }

  std::optional<Routine> routine_at(Address address) const override {
    return routine_around(binary_, address);
  }
  bool has_several_callers(Address function) const override {
    return count_calls(binary_, function, 2) == 2;
  }
  std::string_view symbol_at(Address address) const override {
    std::call_once(loaded_, [&] { load(); });
    return function_at(address);
  }

  std::span<const Symbol> exports() const override {
    const std::lock_guard lock(elfutils_);
    if (!exports_) exports_ = binary_.exports();
    return *exports_;
  }

  InlineChain lookup(Address address) const override {
    if (!is_code(address)) return {};
    std::call_once(loaded_, [&] { load(); });
    if (const auto folded = folded_.upper_bound(address);
        folded != folded_.end() && folded->second.begin <= address) {
      return {{.function = folded->second.names}};
    }
    InlineChain chain = dwarf_ ? dwarf_->lookup(address) : InlineChain{};
    if (!chain.empty() && chain.back().function.starts_with("_Z")) return chain;
    const std::string_view symbol = function_at(address);
    if (symbol.empty()) return chain;
    if (chain.empty()) chain.emplace_back();
    std::string_view& function = chain.back().function;
    // With line tables alone, clang records `f` for `a::b::f(int)`.
    if (function.empty() || (symbol.starts_with("_Z") && contains(symbol, function))) {
      function = symbol;
    }
    return chain;
  }

  std::string damage() const override {
    const std::lock_guard lock(elfutils_);
    return dwarf_ && load_failure_.empty() ? dwarf_->damage() : load_failure_;
  }

  Detail detail() const override {
    if ((debug_ ? *debug_ : binary_).has_dwarf()) return Detail::lines;
    const bool has_table = debug_ || binary_.section(".symtab") != nullptr ||
                           binary_.section(".gnu_debugdata") != nullptr;
    return has_table ? Detail::functions : Detail::exports;
  }

  std::vector<Range> code() const override {
    std::vector<Range> ranges;
    for (const ElfSection& section : binary_.code()) ranges.push_back(section.addresses);
    return ranges;
  }

  std::vector<Address> edges() const override {
    std::call_once(loaded_, [&] { load(); });
    std::vector<Address> all = dwarf_ ? dwarf_->edges() : std::vector<Address>{};
    const auto from_dwarf = std::ssize(all);
    for (const Range& range : code()) all.insert(all.end(), {range.begin, range.end});
    for (const Symbol& function : functions_) {
      all.insert(all.end(), {function.address, function.address + function.size});
    }
    std::sort(all.begin() + from_dwarf, all.end());
    std::vector<Address> merged;
    std::set_union(all.begin(), all.begin() + from_dwarf, all.begin() + from_dwarf, all.end(),
                   back_inserter(merged));
    return merged;
  }

 private:
  struct EndCfi {
    void operator()(Dwarf_CFI* cfi) const { dwarf_cfi_end(cfi); }
  };

  UnwindRule rule_at(Address address) const override {
    const std::lock_guard lock(elfutils_);
    if (!cfi_) cfi_.reset(dwarf_getcfi_elf(binary_.handle()));
    UnwindRule rule;
    Dwarf_Frame* frame = nullptr;
    if (cfi_ && dwarf_cfi_addrframe(cfi_.get(), address, &frame) == 0) {
      dwarf_frame_info(frame, &rule.start, &rule.end, &rule.is_signal);
      std::free(frame);
    }
    return rule;
  }

  void load() const {
    const std::lock_guard lock(elfutils_);
    functions_ = (debug_ && debug_->section(".symtab") != nullptr ? *debug_ : binary_).functions();
    if (may_fold_code(binary_)) folded_ = find_folded(functions_);
    const ElfFile& file = debug_ ? *debug_ : binary_;
    load_failure_ = companions_.missing;
    try {
      if (!file.has_dwarf()) return add_mini_debug_info();
      inflated_.emplace(file);
      if (companions_.supplement) supplement_.emplace(*companions_.supplement);
      dwarf_.emplace(inflated_->sections(), supplement_ ? &supplement_->sections() : nullptr,
                     companions_.find_split);
    } catch (const std::exception& error) {
      load_failure_ = error.what();
    }
  }

  /// It holds only the functions that aren't exported.
  void add_mini_debug_info() const {
    mini_ = mini_debug_info(binary_);
    if (!mini_) return;
    std::vector<Symbol> all;
    std::ranges::merge(mini_->functions(), functions_, back_inserter(all), {}, &Symbol::address,
                       &Symbol::address);
    functions_ = std::move(all);
  }

  /// The nearest symbol would be a guess: in a stripped file it is most often another function.
  std::string_view function_at(Address address) const {
    const auto after = std::ranges::upper_bound(functions_, address, {}, &Symbol::address);
    if (after == functions_.begin()) return {};
    return address - after[-1].address < after[-1].size ? after[-1].name : std::string_view();
  }

  ElfFile binary_;
  std::optional<ElfFile> debug_;
  Companions companions_;

  mutable std::mutex elfutils_;  ///< Its handles change as they are read.
  mutable std::unique_ptr<Dwarf_CFI, EndCfi> cfi_;
  mutable std::optional<std::vector<Symbol>> exports_;

  mutable std::once_flag loaded_;
  mutable std::vector<Symbol> functions_;
  mutable FoldedFunctions folded_;
  mutable std::optional<ElfFile> mini_;
  mutable std::optional<InflatedDwarf> inflated_;
  mutable std::optional<InflatedDwarf> supplement_;
  mutable std::optional<dwarf::DebugInfo> dwarf_;
  mutable std::string load_failure_;
};

}  // namespace

std::unique_ptr<Image> make_elf_image(ElfFile binary, std::optional<ElfFile> debug,
                                      Companions companions) {
  return std::make_unique<ElfImage>(std::move(binary), std::move(debug), std::move(companions));
}

}  // namespace crashfold
