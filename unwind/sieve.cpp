#include "unwind/sieve.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "proto/error.h"
#include "proto/text.h"
#include "unwind/bytes.h"
#include "unwind/dump.h"

namespace crashfold::unwind {
namespace {

// docs/cores.md states these limits.
constexpr std::uint64_t kLongestHead = 64 << 20;
constexpr std::uint64_t kWholeSegment = 16 << 20;
constexpr std::uint64_t kWholePythonSegment = 512 << 20;
constexpr std::uint64_t kEnds = 1 << 20;  ///< Of a larger segment: a heap's start, a stack's top.
constexpr std::uint64_t kBudget = std::uint64_t{1} << 30;
constexpr std::uint64_t kMostKept = std::uint64_t{4} << 30;
constexpr size_t kPage = 4096;

std::vector<Elf64_Phdr> segments_in(std::string_view head) {
  const auto header = value_at<Elf64_Ehdr>(head, 0);
  std::vector<Elf64_Phdr> segments(header.e_phnum);
  for (size_t i = 0; i < segments.size(); ++i)
    segments[i] = value_at<Elf64_Phdr>(head, header.e_phoff + i * sizeof(Elf64_Phdr));
  return segments;
}

/// The kernel writes the notes first, and gcore last.
std::uint64_t size_of_head(std::string_view head) {
  const auto header = value_at<Elf64_Ehdr>(head, 0);
  std::uint64_t size = std::max<std::uint64_t>(
      sizeof header, std::min(header.e_phoff, kLongestHead) + header.e_phnum * sizeof(Elf64_Phdr));
  if (head.size() < size) return size;
  const auto first = value_at<Elf64_Phdr>(head, header.e_phoff);
  if (first.p_type == PT_NOTE && first.p_offset <= size + kPage)
    size = first.p_offset + std::min(first.p_filesz, kLongestHead);
  return size;
}

bool is_zero(std::string_view page) {
  return page[0] == 0 && page.substr(1) == page.substr(0, page.size() - 1);
}

}  // namespace

Sieve::Sieve() : file_(memfd_create("dump", MFD_CLOEXEC)) {
  if (!file_) fail_errno("no room for a dump");
}

void Sieve::feed(std::string_view bytes) {
  if (has_plan_) return keep(bytes);
  head_.append(bytes);
  if (head_.size() >= (begins_core(head_) ? size_of_head(head_) : sizeof(Elf64_Ehdr))) plan();
}

void Sieve::plan() {
  has_plan_ = true;
  // Python's frames and their names lie anywhere in its heap.
  const std::uint64_t whole = contains(head_, "python") ? kWholePythonSegment : kWholeSegment;
  std::uint64_t planned = 0;
  for (const Elf64_Phdr& segment :
       begins_core(head_) ? segments_in(head_) : std::vector<Elf64_Phdr>()) {
    const std::uint64_t end = segment.p_offset + segment.p_filesz;
    if (segment.p_type != PT_LOAD || segment.p_filesz <= 2 * kEnds || end < segment.p_offset ||
        (!gaps_.empty() && segment.p_offset < gaps_.back()))
      continue;
    if (segment.p_filesz <= whole && planned + segment.p_filesz <= kBudget) {
      planned += segment.p_filesz;
    } else {
      gaps_.insert(gaps_.end(), {segment.p_offset + kEnds, end - kEnds});
    }
  }
  keep(std::exchange(head_, {}));
}

void Sieve::keep(std::string_view bytes) {
  while (!bytes.empty()) {
    while (next_gap_ < gaps_.size() && gaps_[next_gap_] <= offset_) ++next_gap_;
    const std::string_view part =
        bytes.substr(0, next_gap_ < gaps_.size() ? gaps_[next_gap_] - offset_ : bytes.size());
    for (size_t at = 0; next_gap_ % 2 == 0 && at < part.size(); at += kPage) {
      const size_t first = at;
      while (at < part.size() && !is_zero(part.substr(at, kPage))) at += kPage;
      const std::string_view run = part.substr(first, at - first);
      kept_ += run.size();
      if (kept_ > kMostKept)
        fail("a dump with over {} GB to keep in memory. Unpack it into a file", kMostKept >> 30);
      if (!run.empty() && pwrite(file_.get(), run.data(), run.size(),
                                 static_cast<off_t>(offset_ + first)) != std::ssize(run))
        fail_errno("no room for a dump");
    }
    offset_ += part.size();
    bytes.remove_prefix(part.size());
  }
}

const Descriptor& Sieve::finish() {
  if (!has_plan_) plan();
  if (ftruncate(file_.get(), static_cast<off_t>(offset_)) != 0) fail_errno("no room for a dump");
  return file_;
}

}  // namespace crashfold::unwind
