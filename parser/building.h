#pragma once

#include "parser/draft.h"
#include "parser/recognizer.h"

namespace crashfold {

/// Begins `draft` at this line, which `reading` has taken apart.
void begin(Draft& draft, const Line& line, const Reading& reading);

/// Adds what `piece` says to `draft`. A frame's text may instead go to one of the `waiting` traces,
/// whose frame number was torn from it.
void apply(Piece& piece, Draft& draft, const Drafts& waiting);

/// Keeps the line that a piece was read from.
void keep_text(Draft& draft, const Line& line, std::string_view printed, bool is_telling);

/// Turns the sections of an ended trace into `draft.crash`. Returns false if it is no crash.
bool complete(Draft& draft);

/// The same, for what has no frames.
bool complete_stackless(Draft& draft);

}  // namespace crashfold
