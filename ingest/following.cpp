#include <algorithm>
#include <thread>

#include "ingest/pipeline.h"
#include "input/follower.h"
#include "os/stop_request.h"
#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr std::chrono::milliseconds kPollInterval{200};

class FollowedLog final : public Follower::Reader {
 public:
  FollowedLog(const std::string& path, Pipeline& pipeline)
      : pipeline_(pipeline), decoder_(pipeline.decoder_for(path, {}, {})) {}

  void feed(std::string_view bytes, const LogFile& file) override {
    Source& source = decoder_->source();
    const bool names_job = source.file.names_job;
    (source.file = file).names_job = names_job;
    source.modified =
        Time(std::chrono::floor<std::chrono::seconds>(std::chrono::nanoseconds(file.modified)));
    decoder_->feed(bytes);
    pipeline_.advance(bytes.size());
  }
  void pause() override { decoder_->pause(); }
  void finish() override { pipeline_.add_summary(decoder_->source().name, decoder_->finish()); }
  void leave() override { pipeline_.add_summary(decoder_->source().name, decoder_->leave()); }

 private:
  Pipeline& pipeline_;
  std::unique_ptr<Decoder> decoder_;
};

/// Reading a pipe follows it.
bool is_one_stream(const std::vector<std::string>& names) {
  const InputList inputs = list_inputs(names);
  if (inputs.bytes && std::ranges::count(inputs.paths, kStandardInput) == 0) return false;
  if (names.size() > 1) fail("--follow takes either files and folders, or a single pipe");
  return true;
}

}  // namespace

ReadingSummary follow_inputs(const InputRequest& request, const Settings& settings,
                             const ReadingSinks& sinks) {
  const StopRequest stop;
  const std::vector<std::string>& names = request.names;
  if (is_one_stream(names)) return read_inputs(request, settings, sinks);
  for (const std::string& name : names) {
    std::error_code reported_on_opening;
    if (!std::filesystem::exists(name, reported_on_opening)) {
      sinks.warning(fmt::format("{}: not there yet; waiting for it", name));
    }
  }
  Pipeline pipeline(request, settings, sinks);
  const auto begin = [&](const std::string& path, std::string_view head) {
    const bool grows = !is_packed(head) && Decoder::is_text(head) && pipeline.wants(path) &&
                       !SpoolEntry::from_name(file_name(path));
    return grows ? std::make_unique<FollowedLog>(path, pipeline) : nullptr;
  };
  const auto read_whole = [&](const std::string& path) {
    if (pipeline.wants(path)) pipeline.read(path);
  };
  Follower follower(names, {begin, read_whole, std::bind_front(&Pipeline::add_failure, &pipeline)});
  sinks.live();
  while (!stop.is_made()) {
    const bool has_more = follower.poll();
    pipeline.give_batch();
    if (!has_more) std::this_thread::sleep_for(kPollInterval);
  }
  follower.stop();
  return pipeline.finish();
}

}  // namespace crashfold
