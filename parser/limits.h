#pragma once

// docs/formats.md states these limits.

#include <cstddef>

namespace crashfold::limits {

/// A longer line is read in parts of this size. Flattened mail and JSON logs reach some 100 KB.
constexpr size_t kLineBytes = 2 << 20;
/// Frames of one stack. Java prints at most 1,024 and Python about 1,000.
constexpr size_t kFrames = 4096;
/// Frames of one report, in all its threads.
constexpr size_t kFramesInAll = 32768;
/// How much of a report's text is kept as its sample.
constexpr size_t kSampleBytes = 64 << 10;
constexpr size_t kMessageBytes = 4 << 10;
/// Reports that are being read at once. Past it, the oldest counts as cut off.
constexpr size_t kOpenTraces = 12288;
/// The memory for the frames of those reports, likewise.
constexpr size_t kOpenBytes = 24 << 20;

/// With more labelled ranks printing at once, their lines are sorted before they are read.
constexpr size_t kWritersAtOnce = 100;
/// The memory for those lines, and for a log system's export, unless the caller allows less.
constexpr size_t kSortedBytes = 1 << 30;
/// How many lines below a marker are read. More than the unwrapper looks ahead.
constexpr size_t kLinesBelowMarker = 40;
/// Ranks that one line of a launcher may name.
constexpr size_t kRanksInLine = 65536;

}  // namespace crashfold::limits
