#include "symbolizer/elf/inflate.h"

#include <elf.h>
#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include "symbolizer/parallel.h"

namespace crashfold {
namespace {

using dwarf::Sections;

constexpr std::pair<std::string_view, std::string_view Sections::*> kNeeded[] = {
    {".debug_info", &Sections::info},         {".debug_str", &Sections::str},
    {".debug_line", &Sections::line},         {".debug_rnglists", &Sections::rnglists},
    {".debug_ranges", &Sections::ranges},     {".debug_abbrev", &Sections::abbrev},
    {".debug_addr", &Sections::addr},         {".debug_str_offsets", &Sections::str_offsets},
    {".debug_line_str", &Sections::line_str}, {".debug_cu_index", &Sections::cu_index},
};

constexpr std::uint32_t kCompressZstd = 2;  // Older <elf.h> lack ELFCOMPRESS_ZSTD.

// Debug info shrinks by a factor of 3 to 30. Far more than that is a bomb.
constexpr std::uint64_t kMaxRatio = 200;
constexpr std::uint64_t kAlwaysAllowed = 16 << 20;
constexpr std::uint64_t kMaxSize = std::uint64_t{16} << 30;
constexpr std::uint64_t kMaxMiniSize = 512 << 20;

bool inflate(const ElfSection& section, char* out) {
  const std::string_view in = section.bytes;
  const size_t size = section.inflated_size;
  if (section.compression == kCompressZstd) {
    return ZSTD_decompress(out, size, in.data(), in.size()) == size;
  }
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return section.compression == ELFCOMPRESS_ZLIB && state &&
         libdeflate_zlib_decompress(state.get(), in.data(), in.size(), out, size, nullptr) ==
             LIBDEFLATE_SUCCESS;
}

}  // namespace

InflatedDwarf::InflatedDwarf(const ElfFile& file, Part part) {
  sections_.is_split = part == Part::split;
  if (!file.is_little_endian()) fail("big-endian debug info isn't supported");
  for (const ElfSection& section : file.code()) sections_.code.push_back(section.addresses);

  struct Job {
    const ElfSection* section;
    std::string_view* result;
    size_t offset;
  };
  std::vector<Job> jobs;
  size_t total = 0;
  for (const auto& [name, member] : kNeeded) {
    if (part == Part::abbreviations && member != &Sections::abbrev) continue;
    const bool has_suffix = sections_.is_split && member != &Sections::cu_index;
    const ElfSection* section = file.section(std::string(name) + (has_suffix ? ".dwo" : ""));
    if (section == nullptr) continue;
    if (section->compression == 0) {
      sections_.*member = section->bytes;
      continue;
    }
    const auto limit = std::min(kMaxSize, kAlwaysAllowed + kMaxRatio * section->bytes.size());
    if (section->inflated_size > limit) fail("{} would inflate to over {} bytes", name, limit);
    jobs.push_back({section, &(sections_.*member), total});
    total += section->inflated_size;
  }
  memory_ = Mapping(total);
  // The first section takes longer than all the rest, so another core gets its pages ready.
  if (jobs.size() > 1) jobs.insert(jobs.begin() + 1, Job{.offset = jobs[1].offset});
  in_parallel(jobs.size(), [&](size_t index) {
    const Job& job = jobs[index];
    if (job.section == nullptr) return memory_.populate(job.offset);
    char* out = memory_.data() + job.offset;
    if (!inflate(*job.section, out)) fail("{} doesn't inflate", job.section->name);
    *job.result = {out, job.section->inflated_size};
    file.release(*job.section);
  });
}

std::optional<ElfFile> mini_debug_info(const ElfFile& file) {
  const ElfSection* section = file.section(".gnu_debugdata");
  if (section == nullptr) return std::nullopt;
  const std::string_view in = section->bytes;
  // Pages that aren't written to cost nothing.
  Mapping out(std::min(kMaxMiniSize, kAlwaysAllowed + kMaxRatio * in.size()));
  std::uint64_t memory_limit = kMaxMiniSize;
  size_t read = 0;
  size_t written = 0;
  if (lzma_stream_buffer_decode(&memory_limit, 0, nullptr,
                                reinterpret_cast<const std::uint8_t*>(in.data()), &read, in.size(),
                                reinterpret_cast<std::uint8_t*>(out.data()), &written,
                                out.bytes().size()) != LZMA_OK) {
    fail(".gnu_debugdata doesn't inflate");
  }
  return ElfFile(std::move(out), ElfFile::Kind::linked);
}

}  // namespace crashfold
