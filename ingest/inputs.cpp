#include "ingest/inputs.h"

#include "ingest/pipeline.h"

namespace crashfold {

ReadingSummary read_inputs(const InputRequest& request, const Settings& settings,
                           const ReadingSinks& sinks) {
  InputList inputs = list_inputs(request.names);
  Pipeline pipeline(request, settings, sinks);
  pipeline.expect(inputs.bytes);
  std::erase_if(inputs.paths, [&](const std::string& path) { return !pipeline.wants(path); });
  for (const std::string& problem : inputs.problems) pipeline.add_failure(problem);
  for (const std::string& path : inputs.paths) pipeline.read(path);
  if (inputs.paths.empty() && inputs.problems.empty()) sinks.warning("no files to read");
  return pipeline.finish();
}

ReadingSummary read_spool(const Spool& spool, const Settings& settings, const ReadingSinks& sinks) {
  const InputRequest request{.names = {spool.folder()}, .stores = true};
  Pipeline pipeline(request, settings, sinks);
  for (const SpoolEntry& entry : spool.list()) pipeline.read(spool.path(entry));
  return pipeline.finish();
}

}  // namespace crashfold
