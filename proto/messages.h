#pragma once

// The lines of the daemon's socket and of `--json`, other than requests and their results.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/requests.h"

namespace crashfold {

constexpr std::string_view kGreetingPrefix = "crashfold: ";

/// A connection's optional first line.
struct Greeting : Labels {
  std::string id;       ///< Makes it safe to send the same text again.
  std::string request;  ///< If set, the line is that request, and no text follows.
  std::string job;

  static void fields(auto& self, auto& field) {
    field("request", self.request);
    field("id", self.id);
    field("job", self.job);
    Labels::fields(self, field);
  }
};

/// What became of one crash.
struct Answer {
  Signature signature;
  std::optional<Filing> filing;  ///< If it was given to a store.

  static void fields(auto& self, auto& field) {
    field.always("culprit", self.signature.culprit);
    field.always("signature", self.signature.text);
    field("kind", self.signature.kind);
    field("variant", self.signature.variant);
    field("provisional", self.signature.provisional);
    if (self.filing) {
      Filing::fields(*self.filing, field);
    } else {
      field("group", self.signature.group);
    }
  }
};

struct AnsweredCrash : Answer {
  Crash crash;

  static void fields(auto& self, auto& field) {
    Crash::fields(self.crash, field);
    Answer::fields(self, field);
  }
};

/// In place of an answer or a result.
struct Refusal {
  std::string error;

  static void fields(auto& self, auto& field) { field.always("error", self.error); }
};

/// The last line to a client that sent text.
struct Done {
  bool done = true;
  std::uint64_t crashes = 0;     ///< Found in the text.
  std::uint64_t refused = 0;     ///< Of those, not stored.
  std::uint64_t unanswered = 0;  ///< Answers that were left out, as too many lay unread.
  std::uint64_t signals_without_trace = 0;
  std::vector<std::string> warnings;

  static void fields(auto& self, auto& field) {
    field.always("done", self.done);
    field.always("crashes", self.crashes);
    field("refused", self.refused);
    field("unanswered", self.unanswered);
    field("signals_without_trace", self.signals_without_trace);
    field("warnings", self.warnings);
  }
};

}  // namespace crashfold
