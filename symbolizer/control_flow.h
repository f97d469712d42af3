#pragma once

#include <optional>

#include "symbolizer/image.h"

namespace crashfold {

// What a module's machine code says of a trace. Where it can't be read, it objects to nothing.

/// Whether the call that returns to `returned` can have led to `callee`, in the same module. A
/// direct one must go there, or to a function that jumps there.
bool may_lead_to(const Image& image, Address returned, Address callee);

/// Whether an instruction starts at `address` that can raise `signal`. With no signal, any will do.
bool may_be_interrupted(const Image& image, Address address, std::string_view signal);

/// Whether the function that `returned` lies in has no way out and no loop, so that failing is all
/// it does, and whether it does so for others: for several callers, or for another module.
/// `called_from` is its caller's return address, if that is in the same module.
bool never_returns(const Image& image, Address returned, std::optional<Address> called_from);

}  // namespace crashfold
