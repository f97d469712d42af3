#pragma once

#include <span>

#include "parser/draft.h"

namespace crashfold {

/// Adds what `piece` says to `draft`. A frame's text may instead go to one of the `open` traces
/// whose frame number was torn from it.
void apply(Piece& piece, Draft& draft, std::span<const DraftPtr> open);

/// Turns the sections of an ended trace into `draft.crash`. Returns false if it is no crash.
bool complete(Draft& draft);

}  // namespace crashfold
