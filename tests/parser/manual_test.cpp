#include <set>

#include "os/file.h"
#include "parser/catalog.h"
#include "parser/format.h"
#include "proto/pattern.h"
#include "tests/parser/parse.h"

namespace crashfold::test {

TEST_CASE("The manual has an example of every format, and each is read as that format") {
  const Pattern example(R"((?s)\n## `([\w-]+)`\n.*?```text\n(.*?)```)");
  const std::string page = read_file(source_dir() / "docs/formats.md", 1 << 20);
  std::set<std::string_view> shown;
  for (Match found = example.search(page); found; found = example.search(page, found.end)) {
    CHECK(parse_one(found[2]).format == std::string(found[1]));
    shown.insert(found[1]);
  }
  for (const Format* format : catalog().formats()) {
    CHECK_MESSAGE(shown.contains(format->name), std::string(format->name));
  }
}

}  // namespace crashfold::test
