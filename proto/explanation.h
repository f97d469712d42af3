#pragma once

#include <string>

#include "proto/signature.h"

namespace crashfold {

/// The TOML of the rules that group a store.
struct RulesInForce {
  std::string user;
  std::string user_origin;
  std::string learnt;
  std::string built_in;

  static void fields(auto& self, auto& field) {
    field("user", self.user);
    field("user_origin", self.user_origin);
    field("learnt", self.learnt);
    field("built_in", self.built_in);
  }
};

struct ShowRules {
  using Result = RulesInForce;
  std::string request = "rules";

  static void fields(auto& self, auto& field) { field("request", self.request); }
};

/// Why a stack has its signature.
struct Explanation : Signature {
  std::vector<Frame> frames;

  static void fields(auto& self, auto& field) {
    Signature::fields(self, field);
    field.always("frames", self.frames);
  }
};

}  // namespace crashfold
