#include "input/apport.h"

#include <boost/beast/core/detail/base64.hpp>
#include <string>
#include <utility>

namespace crashfold {
namespace {

namespace base64 = boost::beast::detail::base64;

constexpr std::string_view kField = "\nCoreDump: base64";
constexpr size_t kLongestText = 32 << 20;

class Apport final : public Stream {
 public:
  explicit Apport(Stream& report) : report_(report) {}

  std::string_view read() override {
    if (stage_ == Stage::fields) find_core();
    if (stage_ == Stage::text)
      return pending_.empty() ? report_.read() : out_ = std::exchange(pending_, {});
    for (out_.clear(); out_.empty() && stage_ == Stage::core;) {
      decode_pending();
      if (!out_.empty() || stage_ != Stage::core) break;
      const std::string_view block = report_.read();
      pending_.append(block);
      if (block.empty()) stage_ = Stage::ended;
    }
    return out_;
  }

 private:
  enum class Stage : std::uint8_t { fields, text, core, ended };

  void find_core() {
    stage_ = Stage::text;
    for (std::string_view block;
         pending_.size() < kLongestText && !(block = report_.read()).empty();) {
      const size_t from = pending_.size() - std::min(pending_.size(), kField.size());
      const size_t field = pending_.append(block).find(kField, from);
      if (field == std::string::npos) continue;
      pending_.erase(0, field + kField.size());
      stage_ = Stage::core;
      return;
    }
  }

  /// Each indented line is encoded by itself, and may be of any length.
  void decode_pending() {
    std::string_view rest = pending_;
    while (rest.size() >= 2) {
      if (rest[0] == '\n' && rest[1] != ' ') stage_ = Stage::ended;
      if (stage_ == Stage::ended) break;
      const size_t skipped = rest[0] == '\n' ? 2 : rest[0] == '\r' ? 1 : 0;
      const size_t end = rest.find_first_of("\r\n");
      const size_t size = skipped > 0                     ? 0
                          : end == std::string_view::npos ? rest.size() / 4 * 4
                                                          : end;
      if (skipped + size == 0) break;
      const size_t before = out_.size();
      out_.resize(before + base64::decoded_size(size) + 3);
      out_.resize(before + base64::decode(&out_[before], rest.data(), size).first);
      rest.remove_prefix(skipped + size);
    }
    pending_ = std::string(rest);
  }

  Stream& report_;
  Stage stage_ = Stage::fields;
  std::string pending_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Stream> core_of_apport(Stream& report) { return std::make_unique<Apport>(report); }

}  // namespace crashfold
