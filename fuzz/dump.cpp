#include "unwind/dump.h"

#include <algorithm>

#include "fuzz/target.h"
#include "proto/error.h"
#include "unwind/sieve.h"

namespace crashfold::fuzz {

void test(std::string_view input) {
  try {
    unwind::Sieve sieve;
    sieve.feed(input.substr(0, input.size() / 2));
    sieve.feed(input.substr(input.size() / 2));
    sieve.finish();
    require(sieve.gaps().size() % 2 == 0 && std::ranges::is_sorted(sieve.gaps()),
            "gaps are in order");
    const unwind::Dump dump =
        unwind::begins_core(input) ? unwind::read_core(input) : unwind::read_minidump(input);
    require(!dump.threads.empty(), "a dump has a thread");
    for (const unwind::Extent& extent : dump.memory) {
      require(extent.bytes.begin() >= input.begin() && extent.bytes.end() <= input.end(),
              "its memory lies in its file");
    }
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal says why");
  }
}

}  // namespace crashfold::fuzz
