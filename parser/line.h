#pragma once

#include <memory>
#include <optional>
#include <string>

#include "parser/markers.h"
#include "parser/position.h"

namespace crashfold {

/// What a log system's export says about a record, beside its text.
struct Envelope {
  std::string stream;  ///< Equal for the records of one process, as far as the export tells.
  std::string host;
  std::string test;
  std::optional<std::int64_t> pid;
};

/// A decoded line on its way to the formats.
struct Line {
  std::string text;
  std::string tag;   ///< mpirun's tag for the rank that wrote it.
  std::string lead;  ///< What stood before the tag.
  Position position;
  size_t width = 0;  ///< Of its last physical line, to tell whether a terminal wrapped it.
  MarkerHits markers;
  bool continues =
      false;  ///< It came in one physical line with the line before, whose prefix it shares.
  bool is_split = false;    ///< It was searched for lost line breaks already.
  std::string record_time;  ///< From the JSON record that held it, and a blank.
  std::shared_ptr<const Envelope> envelope;
};

}  // namespace crashfold
