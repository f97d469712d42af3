#include "input/unpack.h"

#include <algorithm>
#include <array>
#include <utility>

#include "input/apport.h"
#include "input/archive.h"
#include "input/gzip.h"
#include "input/zstd.h"
#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using namespace std::string_view_literals;
using enum Archive::Kind;

struct Magic {
  size_t offset;
  std::string_view bytes;
  std::optional<Archive::Kind> kind;
  std::unique_ptr<Stream> (*unpack)(Stream&) = nullptr;  ///< For what libarchive doesn't read.
};

constexpr std::array<Magic, 10> kMagics{{
    {0, "ProblemType: Crash", std::nullopt, core_of_apport},
    {0, "\x1f\x8b\x08", std::nullopt, gunzip},
    {0, "\x28\xb5\x2f\xfd", std::nullopt, unzstd},
    {0, "\x50\x2a\x4d\x18", std::nullopt, unzstd},  // pzstd begins with a frame to skip.
    {0, "\xfd\x37zXZ\0"sv, xz},
    {0, "\x04\x22\x4d\x18", lz4},
    {4, "1AY&SY", bzip2},
    {0, "PK\3\4", zip},
    {257, "ustar\0"sv, tar},
    {257, "ustar  \0"sv, tar},
}};

const Magic* find_magic(std::string_view head) {
  const auto found = std::ranges::find_if(kMagics, [&](const Magic& magic) {
    return head.size() > magic.offset && head.substr(magic.offset).starts_with(magic.bytes);
  });
  return found == kMagics.end() ? nullptr : &*found;
}

/// What the layers of one input share.
struct Unpacking {
  Input& input;
  const std::function<void(Log&)>& visit;
  const FailureSink& failure;
  std::uint64_t unpacked = 0;
  bool is_refused = false;
  bool holds_core = false;

  void count(size_t bytes) {
    unpacked += bytes;
    if (unpacked <=
        (holds_core ? kFreeExpansionOfCore : kFreeExpansion) + kMaxExpansion * input.bytes_read())
      return;
    is_refused = true;
    failure(fmt::format(
        "{}: unpacks to over {} GB and {} times its size, so the rest is left out. If it is a "
        "real log, unpack it into a pipe",
        input_name(input.path()), kFreeExpansion >> 30, kMaxExpansion));
  }
};

/// The bytes at one depth of an input. A failure ends them, and is reported by the outermost layer
/// that meets it: those within would only find that they are cut short.
class Layer final : public Log {
 public:
  Layer(Unpacking& unpacking, Stream& bytes, const Layer* outer, bool is_expanded)
      : unpacking_(unpacking), bytes_(bytes), outer_(outer), is_expanded_(is_expanded) {
    if (outer == nullptr) return;
    source = outer->source;
    modified = outer->modified;
    file = outer->file;
    depth_ = outer->depth_ + 1;
  }

  std::string_view read() override { return head_.empty() ? pull() : std::exchange(head_, {}); }
  bool wait(std::chrono::milliseconds patience) const override {
    return !head_.empty() || has_ended_ || bytes_.wait(patience);
  }
  int seekable_file() const override { return bytes_.seekable_file(); }
  std::string_view first_bytes() const override { return head_; }
  bool is_cut() const override {
    return has_failed_ || unpacking_.is_refused || (outer_ != nullptr && outer_->is_cut());
  }

  void open() {
    read_head();
    const Magic* magic = find_magic(head_);
    // A report with no core comes out as it went in.
    if (outer_ != nullptr && magic == outer_->magic_ && magic == kMagics.data()) magic = nullptr;
    magic_ = magic;
    if (magic == nullptr) {
      unpacking_.holds_core |= head_.starts_with("\177ELF");
      if (!head_.empty() || !is_member_) unpacking_.visit(*this);
    } else if (depth_ == kMaxLayers) {
      report(fmt::format("packed more than {} times over; unpack it first", kMaxLayers));
    } else if (magic->kind) {
      open_archive(*magic->kind);
    } else {
      Layer(unpacking_, *magic->unpack(*this), this, true).open();
    }
    // Checksums come last, and what is skipped must count as unpacked too.
    while (outer_ != nullptr && !read().empty()) {
    }
  }

 private:
  std::string_view pull() {
    std::string_view block;
    if (has_ended_ || unpacking_.is_refused) return block;
    attempt([&] { block = bytes_.read(); });
    if (is_expanded_) unpacking_.count(block.size());
    has_ended_ = block.empty();
    return block;
  }

  void read_head() {
    for (head_ = pull(); !has_ended_ && !unpacking_.is_refused && !is_telling(head_);) {
      joined_ = std::string(head_);
      head_ = joined_.append(pull());
    }
  }

  void open_archive(Archive::Kind kind) {
    std::optional<Archive> archive;
    if (!attempt([&] { archive.emplace(*this, kind); })) return;
    std::optional<Archive::Member> member;
    while (!unpacking_.is_refused && attempt([&] { member = archive->next(); }) && member) {
      Layer inner(unpacking_, *archive, this, kind != tar);
      if (kind == tar || kind == zip) {
        std::string_view name = member->name;
        while (consume(name, "./") || consume(name, "/")) {
        }
        inner.source = fmt::format("{}/{}", source, name);
        inner.is_member_ = true;
        if (member->modified) inner.modified = member->modified;
        // Each night's archive has another name, and may hold the same log.
        name_file(inner.file, std::string(name));
        inner.file.inode ^= inner.file.path;
        inner.file.size = 0;
        inner.file.modified =
            std::chrono::nanoseconds(inner.modified.value_or(Time()).time_since_epoch()).count();
      }
      inner.open();
    }
  }

  bool attempt(const auto& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      report(error.what());
      return false;
    }
  }

  void report(std::string_view cause) {
    if (!is_cut()) unpacking_.failure(fmt::format("{}: {}", input_name(source), cause));
    has_failed_ = true;
  }

  Unpacking& unpacking_;
  Stream& bytes_;
  const Layer* outer_;
  const Magic* magic_ = nullptr;
  bool is_expanded_;
  int depth_ = 0;
  bool is_member_ = false;
  bool has_ended_ = false;
  bool has_failed_ = false;
  std::string_view head_;
  std::string joined_;  ///< Holds a head that came in several reads.
};

}  // namespace

bool is_telling(std::string_view head) {
  constexpr size_t kTarHeaderSize = 512;
  // A live log may not say more than a line for a long time.
  const size_t first_word = head.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return head.size() >= kTarHeaderSize || head.find('\n', first_word) != std::string_view::npos ||
         is_packed(head);
}

bool is_packed(std::string_view head) { return find_magic(head) != nullptr; }

void for_each_log(Input& input, const std::function<void(Log&)>& visit,
                  const FailureSink& failure) {
  Unpacking unpacking{input, visit, failure};
  Layer outermost(unpacking, input, nullptr, false);
  outermost.source = input.path();
  outermost.modified = input.modified();
  outermost.file = input.file();
  outermost.open();
}

}  // namespace crashfold
