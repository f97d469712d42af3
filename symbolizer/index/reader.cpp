#include "symbolizer/index/reader.h"

#include <zstd.h>

#include "symbolizer/dwarf/cursor.h"

namespace crashfold::index {
namespace {

constexpr size_t kUsualChain = 16;

std::string_view sized_text(std::string_view text, dwarf::Cursor& cursor) {
  const std::uint64_t size = cursor.sleb();
  return text.substr(cursor.take(size).offset(), size);
}

}  // namespace

Reader::Reader(std::string_view file)
    : bytes_(file),
      identity_{.build_id = std::string(bytes_.read(kBuildId)),
                .is_pie = bytes_.header().is_pie != 0,
                .base = bytes_.header().base,
                .address_size = bytes_.header().address_size,
                .has_instructions = bytes_.header().has_instructions != 0},
      damage_(bytes_.read(kDamage)),
      names_(bytes_.count<Extent>(kNameBlocks)) {}

std::optional<std::uint64_t> Reader::bit_of(Address address) const {
  const size_t after = bytes_.partition_point<Code>(
      kCode, [&](const Code& code) { return code.range.begin <= address; });
  if (after == 0) return std::nullopt;
  const auto code = bytes_.item<Code>(kCode, after - 1);
  if (!code.range.covers(address)) return std::nullopt;
  return code.first_bit + (address - code.range.begin);
}

bool Reader::has(Part bits, Address address) const {
  const auto bit = identity_.has_instructions ? bit_of(address) : std::nullopt;
  return bit && (bytes_.item<std::uint8_t>(bits, *bit / 8) >> (*bit % 8) & 1) != 0;
}

bool Reader::is_trampoline(Address address) const {
  const size_t after = bytes_.partition_point<Range>(
      kTrampolines, [&](const Range& range) { return range.begin <= address; });
  return after > 0 && bytes_.item<Range>(kTrampolines, after - 1).covers(address);
}

std::span<const Symbol> Reader::exports() const {
  const std::scoped_lock lock(exports_mutex_);
  if (exports_) return *exports_;
  std::vector<Symbol> symbols(bytes_.count<Export>(kExports));
  for (size_t number = 0; number < symbols.size(); ++number) {
    const auto stored = bytes_.item<Export>(kExports, number);
    symbols[number] = {stored.address, stored.size, bytes_.read(kExportNames, stored.name)};
  }
  return exports_.emplace(std::move(symbols));
}

Row Reader::row_at(Address address) const {
  const size_t after = bytes_.partition_point<RowBlock>(
      kRowBlocks, [&](const RowBlock& block) { return block.address <= address; });
  if (after == 0 || after == bytes_.count<RowBlock>(kRowBlocks)) return {};
  const auto block = bytes_.item<RowBlock>(kRowBlocks, after - 1);
  const std::uint64_t end = bytes_.item<RowBlock>(kRowBlocks, after).offset;
  dwarf::Cursor cursor(bytes_.read(kRows, {block.offset, end - block.offset}), 0);
  Row row{.address = block.address};
  while (!cursor.done() && (row.address += cursor.sleb()) <= address) {
    row.scope += static_cast<std::uint32_t>(cursor.sleb());
    row.file += static_cast<std::uint32_t>(cursor.sleb());
    row.line += static_cast<std::uint32_t>(cursor.sleb());
  }
  return row;
}

InlineChain Reader::lookup(Address address) const {
  const Row row = row_at(address);
  InlineChain chain;
  chain.reserve(kUsualChain);
  for (Scope inner{0, row.scope, row.file, row.line}; inner.parent != 0;) {
    if (chain.size() == kMaxChain) CheckedBytes::fail_damaged();
    const auto scope = bytes_.item<Scope>(kScopes, inner.parent);
    const Name& function = name(scope.function / 2);
    __builtin_prefetch(function.demangled.data());
    chain.push_back({.function = function.recorded,
                     .file = bytes_.read(kFileNames, bytes_.item<Extent>(kFiles, inner.call_file)),
                     .line = inner.call_line,
                     .noreturn = scope.function % 2 != 0,
                     .demangled = function.demangled});
    inner = scope;
  }
  return chain;
}

const Reader::Name& Reader::name(std::uint32_t number) const {
  const size_t block = number / kNamesPerBlock;
  if (block >= names_.size()) CheckedBytes::fail_damaged();
  LazyNames& lazy = names_[block];
  if (!lazy.is_ready.load(std::memory_order_acquire)) {
    const std::scoped_lock lock(lazy.mutex);
    if (!lazy.block) lazy.block = inflate_names(block);
    lazy.is_ready.store(true, std::memory_order_release);
  }
  return lazy.block->names[number % kNamesPerBlock];
}

std::unique_ptr<Reader::NameBlock> Reader::inflate_names(size_t block) const {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> zstd(ZSTD_createDCtx(),
                                                                             ZSTD_freeDCtx);
  const std::string_view frame = bytes_.read(kNames, bytes_.item<Extent>(kNameBlocks, block));
  const size_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kNamesPerBlock * 2 * kMaxNameSize) CheckedBytes::fail_damaged();
  auto names = std::make_unique<NameBlock>();
  names->text = std::make_unique_for_overwrite<char[]>(size);
  if (ZSTD_decompressDCtx(zstd.get(), names->text.get(), size, frame.data(), frame.size()) !=
      size) {
    CheckedBytes::fail_damaged();
  }
  const std::string_view text(names->text.get(), size);
  dwarf::Cursor cursor(text, 0);
  for (Name& name : names->names) {
    if (!cursor.done()) name = {sized_text(text, cursor), sized_text(text, cursor)};
  }
  return names;
}

Draft Reader::draft() const {
  Draft draft{bytes_.header()};
  for (size_t part = 0; part < kPartCount; ++part) {
    draft.parts[part] = bytes_.read(static_cast<Part>(part));
  }
  return draft;
}

}  // namespace crashfold::index
