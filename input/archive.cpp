#include "input/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <utility>

#include "os/library.h"
#include "proto/text.h"

namespace crashfold {
namespace {

struct LibArchive {
  Library library{"libarchive.so.13", "read archives and compressed logs"};
  CRASHFOLD_IMPORT(archive_read_new);
  CRASHFOLD_IMPORT(archive_read_free);
  CRASHFOLD_IMPORT(archive_read_support_filter_by_code);
  CRASHFOLD_IMPORT(archive_read_support_format_empty);
  CRASHFOLD_IMPORT(archive_read_support_format_raw);
  CRASHFOLD_IMPORT(archive_read_support_format_tar);
  CRASHFOLD_IMPORT(archive_read_support_format_zip_streamable);
  CRASHFOLD_IMPORT(archive_read_set_options);
  CRASHFOLD_IMPORT(archive_read_open);
  CRASHFOLD_IMPORT(archive_read_next_header);
  CRASHFOLD_IMPORT(archive_read_data_block);
  CRASHFOLD_IMPORT(archive_error_string);
  CRASHFOLD_IMPORT(archive_entry_pathname);
  CRASHFOLD_IMPORT(archive_entry_filetype);
  CRASHFOLD_IMPORT(archive_entry_mtime);
  /// Names are converted to the thread's locale, and lost if it can't spell them.
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
};

const LibArchive& lib() {
  static const LibArchive loaded;
  return loaded;
}

void support(archive* handle, Archive::Kind kind) {
  using enum Archive::Kind;
  if (kind == tar) {
    lib().archive_read_support_format_tar(handle);
    lib().archive_read_set_options(handle, "read_concatenated_archives");
  } else if (kind == zip) {
    lib().archive_read_support_format_zip_streamable(handle);
  } else {
    constexpr std::array kFilters{ARCHIVE_FILTER_LZ4, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_BZIP2};
    lib().archive_read_support_filter_by_code(handle, kFilters.at(static_cast<size_t>(kind)));
    lib().archive_read_support_format_empty(handle);
    lib().archive_read_support_format_raw(handle);
  }
}

}  // namespace

Archive::Archive(Stream& packed, Kind kind)
    : packed_(packed), kind_(kind), handle_(lib().archive_read_new(), lib().archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  support(handle_.get(), kind);
  const auto read_packed = [](archive*, void* self, const void** data) -> la_ssize_t {
    auto& reader = *static_cast<Archive*>(self);
    try {
      const std::string_view block = reader.packed_.read();
      *data = block.data();
      return std::ssize(block);
    } catch (...) {
      reader.read_failure_ = std::current_exception();
      return -1;
    }
  };
  check(lib().archive_read_open(handle_.get(), this, nullptr, read_packed, nullptr));
}

std::optional<Archive::Member> Archive::next() {
  while (!is_broken_) {
    archive_entry* entry = nullptr;
    const locale_t before = uselocale(lib().utf8);
    const int status = lib().archive_read_next_header(handle_.get(), &entry);
    const bool has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char* name = has_entry ? lib().archive_entry_pathname(entry) : nullptr;
    uselocale(before);
    if (status == ARCHIVE_EOF) break;
    if (!has_entry) check(status);
    if (lib().archive_entry_filetype(entry) != AE_IFREG) continue;
    Member member{name != nullptr ? name : "(unnamed)"};
    if (const time_t seconds = lib().archive_entry_mtime(entry); seconds > 0) {
      member.modified = Time(std::chrono::seconds(seconds));
    }
    return member;
  }
  return std::nullopt;
}

std::string_view Archive::read() {
  const void* data = nullptr;
  size_t size = 0;
  for (la_int64_t offset = 0; size == 0;) {
    const int status = lib().archive_read_data_block(handle_.get(), &data, &size, &offset);
    if (status == ARCHIVE_EOF) return {};
    check(status);
  }
  return {static_cast<const char*>(data), size};
}

void Archive::check(int status) {
  if (status == ARCHIVE_OK) return;
  is_broken_ = status == ARCHIVE_FATAL;
  if (read_failure_) std::rethrow_exception(std::exchange(read_failure_, nullptr));
  constexpr std::array kNames{"lz4", "xz", "bzip2", "tar", "zip"};
  const char* reason = lib().archive_error_string(handle_.get());
  fail("the {} data is damaged, cut short or encrypted ({})", kNames.at(static_cast<size_t>(kind_)),
       split(reason != nullptr ? reason : "no reason given", '\n').front());
}

}  // namespace crashfold
