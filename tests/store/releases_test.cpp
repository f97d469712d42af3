#include "store/record/releases.h"

#include <doctest/doctest.h>

namespace crashfold::test {
namespace {

using store::compare_versions;

TEST_CASE("versions are ordered as people expect") {
  const std::vector<std::string> ascending{
      "0.9",         "1.1.1",    "1.1.1a",    "1.9",     "1.10.dev3",       "1.10a1",
      "1.10-beta.2", "1.10-RC2", "1.10rc10",  "v1.10.0", "1.10-3-g5d2f1c0", "1.10-12-g0a1b2c3",
      "1.10.1",      "2",        "2026.03.01"};
  for (size_t i = 0; i < ascending.size(); ++i) {
    for (size_t j = i + 1; j < ascending.size(); ++j) {
      CHECK_MESSAGE(std::is_lt(compare_versions(ascending[i], ascending[j])), ascending[i], " ",
                    ascending[j]);
    }
  }
  CHECK(std::is_eq(compare_versions("v2.0", "2.0.0+cuda12")));
  CHECK(std::is_lt(compare_versions("mesh-2.9", "mesh-2.10")));
}

TEST_CASE("hashes and names have no order of their own") {
  for (const auto& [a, b] : {std::pair("5d2f1c0", "9a1b2c3"),
                             {"a123456", "a123457"},
                             {"1.2", "5d2f1c0"},
                             {"main-5d2f1c0", "main-9a1b2c3"},
                             {"bookworm", "trixie"},
                             {"mesh-1", "grid-2"}}) {
    CHECK_MESSAGE((compare_versions(a, b) == std::partial_ordering::unordered), std::string(a));
  }
}

}  // namespace
}  // namespace crashfold::test
