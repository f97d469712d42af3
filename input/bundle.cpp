#include "input/bundle.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "proto/error.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {

std::string submit_line(const Submit& crashes) {
  return fmt::format("{}{}\n", kGreetingPrefix, to_json(crashes));
}

Submit read_submit(std::string_view line) {
  if (!consume(line, kGreetingPrefix)) fail("not a spooled request");
  limit_values(line);
  auto request = from_json<Submit>(line);
  if (request.request != Submit().request) {
    throw FromNewerRelease(
        fmt::format("a \"{}\" request, which needs a newer crashfold", request.request));
  }
  for (const Occurrence& occurrence : request.occurrences) {
    if (occurrence.stack >= request.stacks.size() || occurrence.key.empty()) {
      fail("a damaged request: a crash lacks its stack or its key");
    }
  }
  return request;
}

std::string pack_bundle(const Submit& crashes) {
  constexpr int kLevel = 9;
  const std::string line = submit_line(crashes);
  if (line.size() > kMaxBundleBytes) {
    throw BadRequest(
        fmt::format("the bundle would unpack to more than {} MB; put fewer groups or crashes in it",
                    kMaxBundleBytes >> 20));
  }
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> gzip(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  std::string packed(libdeflate_gzip_compress_bound(gzip.get(), line.size()), '\0');
  packed.resize(
      libdeflate_gzip_compress(gzip.get(), line.data(), line.size(), packed.data(), packed.size()));
  return packed;
}

bool begins_bundle(std::string_view head) {
  static const Pattern opening(R"(^(?:\xef\xbb\xbf)?\s*crashfold: \{"request":"submit")");
  return opening.occurs_in(head);
}

Submit read_bundle(std::string_view line) {
  if (!begins_bundle(line)) fail("a line is no part of a bundle");
  Submit crashes = read_submit(line.substr(line.find(kGreetingPrefix)));
  for (Sample& sample : crashes.stacks) {
    std::vector<std::string>& warnings = sample.received.warnings;
    if (std::ranges::count(warnings, kSymbolizedElsewhere) == 0) {
      warnings.emplace_back(kSymbolizedElsewhere);
    }
  }
  return crashes;
}

}  // namespace crashfold
