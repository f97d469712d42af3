#pragma once

// CI systems, launchers and loggers put a prefix before each line. There is no list of them: what
// stands before a format's grammar is a prefix, and later lines of the same shape have one too.

#include <optional>
#include <string>
#include <string_view>

#include "proto/crash.h"

namespace crashfold {

/// The length of the prefix of `line` that has the shape of `example`: the same punctuation, with
/// any numbers and, in a prefix of several fields, any words.
std::optional<size_t> prefix_like(std::string_view example, std::string_view line);

/// What is left of a prefix without the parts that change from line to line: who wrote the line.
std::string writer_of(std::string_view prefix);

/// Whether two writers are alike but for their last number, which is one more in the later.
bool counts_on(std::string_view earlier, std::string_view later);

/// Fills in the rank and host that a prefix gives and `event` lacks.
void read_prefix(std::string_view prefix, Event& event);

/// Whether the text before some words shows that they are only quoted: in a sentence, in a string
/// or in a comment.
bool is_quoted(std::string_view lead);

/// The length of the launcher's label that `line` begins with, such as "12:" or "[rank3]:". Or 0.
size_t label_length(std::string_view line);

}  // namespace crashfold
