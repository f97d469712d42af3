#include "signature/stackless.h"

#include <fmt/format.h>

#include "proto/text.h"
#include "signature/normalize.h"

namespace crashfold {

void sign_stackless(const Crash& crash, Signature& signature) {
  const std::string function =
      crash.message_function.empty() ? "" : normalize_function(crash.message_function);
  const std::string program = crash.program.empty() ? "" : normalize_module(crash.program);
  std::string place = function.empty() ? std::string(file_name(crash.message_file)) : function;
  if (place == "main" && (!program.empty() || !crash.message_file.empty())) {
    const std::string_view file = file_name(crash.message_file);
    place += " in " + (program.empty() ? std::string(file.substr(0, file.rfind('.'))) : program);
  }
  const std::string gist = gist_of(crash);
  // Two checks in one file may have the same words.
  if (function.empty() && crash.assertion.empty() && crash.message_line > 0 &&
      crash.fault == "panic")
    place += fmt::format(":{}", crash.message_line);
  if (signature.kind.empty() && place.empty())
    signature.kind = crash.signal.empty() ? crash.code : crash.signal;
  if (crash.ended_from_outside() && program.empty()) place = "the job";
  if (place.empty() && gist.empty()) {
    place = !crash.event.test.empty() ? "test " + crash.event.test
            : !program.empty()        ? program
                                      : "no stack";
  }
  signature.text =
      place.empty() || gist.empty() ? place + gist : fmt::format("{}: {}", place, gist);
  signature.culprit = {.name = function, .file = crash.message_file, .line = crash.message_line};
  signature.variant = KeyBuilder().add(crash.message_line).take().hex().substr(0, 8);
  signature.notes.emplace_back(
      "No stack was printed, so the message and its place stand in for the culprit.");
  if (!signature.kind.empty()) signature.text += fmt::format(" [{}]", signature.kind);
}

}  // namespace crashfold
