#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "parser/line.h"

namespace crashfold {

/// Sorts the lines of thousands of ranks that print at once, so that they can be read a rank at a
/// time. As text, they take a tenth of the memory that as many open traces would.
class Crowd {
 public:
  /// Returns whether its writer has lately printed a marker.
  bool add(const std::string& writer, const Line& line);

  /// Gives out all lines, each writer's together. Those that `goes_first` have begun a trace.
  void release(const std::function<bool(const std::string& writer)>& goes_first,
               const std::function<void(Line&&)>& sink);

  [[nodiscard]] bool empty() const { return writers_.empty(); }
  [[nodiscard]] size_t held_bytes() const { return bytes_; }

 private:
  struct Kept {
    Position position;
    std::uint32_t width = 0;
    bool continues = false;
  };
  struct Writer {
    std::string name;
    std::string tag;
    std::shared_ptr<const Envelope> envelope;
    std::string text;  ///< Each line's lead, record time and text, with a newline after each.
    std::vector<Kept> lines;
    size_t last_marked = 0;
  };

  std::vector<Writer> writers_;  ///< In the order of their first lines.
  std::unordered_map<std::string, size_t> places_;
  size_t bytes_ = 0;
};

}  // namespace crashfold
