#pragma once

// Text carries no build id, so it can't confirm that a binary is the one that crashed. It can
// refute one: its addresses have to make sense there.

#include "symbolizer/image.h"

namespace crashfold {

/// A frame, and what becomes known about it in a binary.
struct Sighting {
  Frame* frame = nullptr;
  size_t stack = 0;  ///< 0 is the crashing one.
  size_t index = 0;
  bool is_outermost = false;
  std::optional<Address> offset;  ///< Its ELF virtual address.
  std::string_view symbol;        ///< The exported symbol that it was printed relative to.
  /// It doesn't follow a call, and has a reason not to. Its address is looked up as it is.
  bool is_exact = false;
};

struct BinaryVerdict {
  std::string objection;  ///< "frame 4 doesn't follow a call". Empty if the binary fits.
  int support = 0;        ///< How many frames fit in a way that another build's would hardly.
};

/// Finds where each of one module's frames lies in `image`, and checks that they can lie there.
/// An `uncertain` frame that doesn't fit loses its offset, and refutes nothing.
BinaryVerdict examine(const Image& image, const Crash& crash, std::span<Sighting> sightings);

/// Only finds where they lie, for an image that is known to be the right one.
void place(const Image& image, std::span<Sighting> sightings);

}  // namespace crashfold
