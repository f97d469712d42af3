#include "input/zstd.h"

#include <zstd.h>

#include <vector>

#include "proto/error.h"

namespace crashfold {
namespace {

class Unzstd final : public Stream {
 public:
  explicit Unzstd(Stream& packed) : packed_(packed) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  std::string_view read() override {
    ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
    while (out.pos == 0) {
      if (in_.pos == in_.size && !may_hold_more_) {
        const std::string_view block = packed_.read();
        if (block.empty() && wanted_ != 0) fail("the zstd data is cut short");
        if (block.empty()) return {};
        in_ = {block.data(), block.size(), 0};
      }
      wanted_ = ZSTD_decompressStream(context_.get(), &out, &in_);
      if (ZSTD_isError(wanted_) != 0)
        fail("the zstd data is damaged ({})", ZSTD_getErrorName(wanted_));
      may_hold_more_ = out.pos == out.size && wanted_ != 0;
    }
    return {buffer_.data(), out.pos};
  }

 private:
  Stream& packed_;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  ZSTD_inBuffer in_{};
  size_t wanted_ = 0;  ///< 0 between frames.
  bool may_hold_more_ = false;
  std::vector<char> buffer_ = std::vector<char>(kBlockSize);
};

}  // namespace

std::unique_ptr<Stream> unzstd(Stream& packed) { return std::make_unique<Unzstd>(packed); }

}  // namespace crashfold
