#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/pattern.h"
#include "signature/globs.h"

namespace crashfold {

/// What a rule looks at: one function of a stack.
struct Subject {
  std::string_view function;  ///< Normalized.
  std::string_view module;    ///< Normalized.
  std::string_view file;
  std::string_view format;
};

struct Rule {
  enum class Action : std::uint8_t {
    skip,     ///< Never the culprit while there is anything else.
    helper,   ///< Fails on its caller's behalf. A memory fault in it is still its own.
    handler,  ///< A signal handler: it and all above it came after the crash.
    own,      ///< The program's code, whatever later rules say.
  };

  std::string name;
  Action action = Action::skip;
  /// A function matches if it is in every list that isn't empty.
  Globs functions;
  Globs modules;
  Globs files;
  Globs formats;
  std::string kind;  ///< The kind of fault that this function shows, above a culprit.

  [[nodiscard]] bool matches(const Subject& subject) const;
};

/// An ordered set of rules, in which the first match decides. Cheap to copy.
class Rules {
 public:
  /// signature/rules.toml.
  static Rules built_in();
  /// Throws `Error` with `origin` and the line for a bad rule.
  static Rules parse(std::string_view toml, std::string_view origin);

  [[nodiscard]] const Rule* first_match(const Subject& subject) const;

 private:
  std::vector<std::shared_ptr<const Rule>> rules_;
};

}  // namespace crashfold
