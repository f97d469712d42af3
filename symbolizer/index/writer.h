#pragma once

#include "symbolizer/elf/elf_image.h"
#include "symbolizer/index/format.h"

namespace crashfold::index {

/// An index of `image` that knows where its code lies, and no more.
Draft start_draft(const SurveyedImage& image);

/// Sets what checks a trace against the build. `image` must have instructions.
void write_checks(const SurveyedImage& image, Draft& draft);

/// Sets what names an address, by asking `image` wherever its answer may change. Uses every core.
void write_lines(const SurveyedImage& image, Draft& draft);

}  // namespace crashfold::index
