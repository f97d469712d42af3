#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

namespace crashfold {

/// Turns UTF-16 and UTF-32 into UTF-8, and drops a byte order mark. Other text is left as it is.
class Transcoder {
 public:
  /// Tells the encoding from a text's first bytes: by its mark, or by where ASCII's zeros fall.
  explicit Transcoder(std::string_view head);

  /// Takes the text from its first byte on, cut anywhere. What is no character becomes U+FFFD.
  /// The result is valid until the next call, and as long as `bytes`.
  std::string_view convert(std::string_view bytes);

 private:
  std::unique_ptr<void, int (*)(iconv_t)> iconv_{nullptr, iconv_close};
  size_t unit_ = 1;
  size_t mark_left_ = 0;
  std::string pending_;
  std::string converted_;
};

}  // namespace crashfold
