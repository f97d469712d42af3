#include "symbolizer/index/writer.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>

#include "proto/error.h"
#include "symbolizer/demangle.h"
#include "symbolizer/index/numbering.h"
#include "symbolizer/parallel.h"

namespace crashfold::index {
namespace {

constexpr int kZstdLevel = 3;
constexpr std::uint64_t kMaxCodeSize = std::uint64_t{16} << 30;

template <typename Item>
void append(std::string& part, const Item& item) {
  part.append(reinterpret_cast<const char*>(&item), sizeof item);
}

Extent append_text(std::string& part, std::string_view text) {
  part += text;
  return {part.size() - text.size(), text.size()};
}

void append_leb(std::string& part, std::int64_t value) {
  for (; value < -64 || value >= 64; value >>= 7) part += static_cast<char>(value | 0x80);
  part += static_cast<char>(value & 0x7f);
}

std::vector<Code> code_of(const SurveyedImage& image) {
  std::vector<Code> code;
  std::uint64_t bits = 0;
  for (const Range& range : image.code()) {
    const std::uint64_t size = range.end - range.begin;
    if (size > kMaxCodeSize - bits) fail("it claims to hold over 16 GiB of code");
    code.push_back({range, std::exchange(bits, bits + size)});
  }
  return code;
}

void set_bit(std::string& bits, const Code& code, Address address) {
  const std::uint64_t bit = code.first_bit + (address - code.range.begin);
  bits[bit / 8] = static_cast<char>(bits[bit / 8] | 1 << bit % 8);
}

/// Turns chains, in the order of their addresses, into rows. Chains share their outer scopes, and
/// everything is numbered on first use, so that neighbours in the code are neighbours in the file.
class RowWriter {
 public:
  RowWriter(std::string& blocks, std::string& rows) : blocks_(blocks), rows_(rows) {
    files.number_of({});
    scopes.number_of({.function = ~std::uint32_t{0}});
  }

  void add(Address address, InlineChain chain) {
    if (chain.size() > kMaxChain) chain.clear();
    Row row{.address = address};
    if (levels_.size() < chain.size()) levels_.resize(chain.size());
    auto level = levels_.begin();
    for (auto location = chain.rbegin(); location != chain.rend(); ++location, ++level) {
      const std::uint32_t name = level->name.number_of(location->function, names);
      const Scope scope{name * 2 + (location->noreturn ? 1 : 0), row.scope, row.file, row.line};
      if (level->number == 0 || scope != level->scope) level->number = scopes.number_of(scope);
      level->scope = scope;
      row = {address, level->number, level->file.number_of(location->file, files), location->line};
    }
    write(row);
  }

  Numbering<std::string_view> names;
  Numbering<std::string_view> files;
  Numbering<Scope> scopes;

 private:
  /// Spares hashing a text that is the very one that came before.
  struct LastText {
    std::string_view text;
    std::uint32_t number = 0;

    std::uint32_t number_of(std::string_view next, Numbering<std::string_view>& all) {
      if (next.empty() || next.data() != text.data() || next.size() != text.size()) {
        number = all.number_of(next.substr(0, kMaxNameSize));
      }
      text = next;
      return number;
    }
  };
  struct Level {
    LastText name;
    LastText file;
    Scope scope;
    std::uint32_t number = 0;
  };

  void write(const Row& row) {
    if (row.scope == last_.scope && row.file == last_.file && row.line == last_.line) return;
    if (count_++ % kRowsPerBlock == 0) {
      append(blocks_, RowBlock{row.address, rows_.size()});
      last_ = {.address = row.address};
    }
    append_leb(rows_, static_cast<std::int64_t>(row.address - last_.address));
    for (const auto member : {&Row::scope, &Row::file, &Row::line}) {
      append_leb(rows_, static_cast<std::int32_t>(row.*member - last_.*member));
    }
    last_ = row;
  }

  std::string& blocks_;
  std::string& rows_;
  std::vector<Level> levels_;  ///< The last chain that was this deep, outermost first.
  Row last_;
  size_t count_ = 0;
};

/// Demangling costs far more than inflating, so it is done once, here.
std::string pack_names(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) {
    const std::string demangled = demangle(name).value_or("");
    for (const std::string_view spelling : {name, std::string_view(demangled)}) {
      append_leb(text, std::ssize(spelling));
      text += spelling;
    }
  }
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> zstd(ZSTD_createCCtx(),
                                                                             ZSTD_freeCCtx);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compressCCtx(zstd.get(), frame.data(), frame.size(), text.data(),
                                        text.size(), kZstdLevel);
  if (ZSTD_isError(size) != 0) fail("zstd: {}", ZSTD_getErrorName(size));
  return frame.substr(0, size);
}

void write_names(std::span<const std::string_view> names, Draft& draft) {
  std::vector<std::string> frames((names.size() + kNamesPerBlock - 1) / kNamesPerBlock);
  in_parallel(frames.size(), [&](size_t block) {
    const auto rest = names.subspan(block * kNamesPerBlock);
    frames[block] = pack_names(rest.first(std::min(rest.size(), kNamesPerBlock)));
  });
  for (const std::string& frame : frames) {
    append(draft.parts[kNameBlocks], append_text(draft.parts[kNames], frame));
  }
}

}  // namespace

Draft start_draft(const SurveyedImage& image) {
  const Identity& identity = image.identity();
  Draft draft{{.is_pie = identity.is_pie,
               .address_size = static_cast<std::uint8_t>(identity.address_size),
               .base = identity.base}};
  draft.parts[kBuildId] = identity.build_id;
  for (const Code& code : code_of(image)) append(draft.parts[kCode], code);
  return draft;
}

void write_checks(const SurveyedImage& image, Draft& draft) {
  auto& parts = draft.parts;
  std::fill(&parts[kFirstCheck], &parts[kFirstLine], "");
  draft.header.has_instructions = 1;
  for (const Code& code : code_of(image)) {
    const size_t size = (code.first_bit + (code.range.end - code.range.begin) + 7) / 8;
    parts[kCallEnds].resize(size);
    parts[kRuleStarts].resize(size);
    for (Address address = code.range.begin; address < code.range.end; ++address) {
      if (image.follows_call(address + 1)) set_bit(parts[kCallEnds], code, address);
    }
    for (Address address = code.range.begin; address < code.range.end;) {
      const UnwindRule rule = image.rule_at(address);
      if (rule.start == address) set_bit(parts[kRuleStarts], code, address);
      const Address end = std::max(rule.end, address + 1);
      if (rule.is_signal) append(parts[kTrampolines], Range{address, end});
      address = end;
    }
  }
  for (const Symbol& symbol : image.exports()) {
    append(parts[kExports],
           Export{symbol.address, symbol.size, append_text(parts[kExportNames], symbol.name)});
  }
}

void write_lines(const SurveyedImage& image, Draft& draft) {
  auto& parts = draft.parts;
  std::fill(&parts[kFirstLine], parts.end(), "");
  RowWriter rows(parts[kRowBlocks], parts[kRows]);
  for (const Address address : image.edges()) rows.add(address, image.lookup(address));
  append(parts[kRowBlocks], RowBlock{~Address{0}, parts[kRows].size()});
  for (const Scope& scope : rows.scopes.all()) append(parts[kScopes], scope);
  for (const std::string_view file : rows.files.all()) {
    append(parts[kFiles], append_text(parts[kFileNames], file));
  }
  write_names(rows.names.all(), draft);
  parts[kDamage] = image.damage();
  draft.header.detail = image.detail();
}

}  // namespace crashfold::index
