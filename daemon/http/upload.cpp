#include "daemon/http/upload.h"

#include <unistd.h>

#include <algorithm>

#include "daemon/conversation.h"
#include "daemon/forward/forwarder.h"
#include "daemon/http/body.h"
#include "ingest/job_logs.h"
#include "input/bundle.h"
#include "proto/forwarding.h"
#include "proto/http_results.h"
#include "proto/json.h"
#include "proto/text.h"
#include "service/job_verdict.h"
#include "signature/signature.h"

namespace crashfold::daemon::http {
namespace {

constexpr size_t kSliceBytes = 256 << 10;

std::string match(Service& service, const Caller& /*caller*/, const Work& work) {
  const Submit& submit = work.batch.submit;
  MatchStacks question;
  for (const Sample& sample : submit.stacks) question.stacks.push_back(sample.symbolized);
  question.occurrences = submit.occurrences;
  Matches answer = service.handle(question);
  for (size_t i = 0; i < question.stacks.size(); ++i) {
    answer.matches.at(i).signature.verdicts = sign(question.stacks[i], service.rules()).verdicts;
  }
  std::string lines;
  for (size_t i = 0; i < work.crashes(); ++i) {
    const Occurrence& event = submit.occurrences[i];
    lines += to_json(JudgedMatch{{work.batch.crash(i), answer.matches.at(event.stack),
                                  std::ranges::binary_search(answer.repeats, i)}});
    lines += '\n';
  }
  return lines;
}

std::string explain(Service& service, Batch batch, std::vector<Remark> remarks,
                    const std::string& job) {
  std::vector<Signature> signatures;
  signatures.reserve(batch.submit.stacks.size());
  for (const Sample& sample : batch.submit.stacks)
    signatures.push_back(sign(sample.symbolized, service.rules()));
  JobLogs logs;
  logs.add(batch, std::move(signatures));
  logs.add_log("", std::move(remarks));
  std::string lines;
  for (const JobLogs::Job& one : logs.take(job)) {
    JobVerdict verdict = explain_job(one.record, service.rules());
    add_precedent(verdict, [&](const auto& request) { return service.handle(request); });
    lines += to_json(verdict) + '\n';
  }
  return lines;
}

/// Feeds a body to a conversation a slice at a time, so that other connections get their turns.
/// It has one batch in the intake at most, so a busy store slows its senders down.
class Upload : public std::enable_shared_from_this<Upload> {
 public:
  Upload(const Call& call, std::string body, const Conversation::Terms& terms, Job::Task task)
      : body_(std::move(body)),
        connection_(call.connection),
        intake_(call.intake),
        conversation_(geteuid(), terms),
        task_(std::move(task)),
        only_submits_(call.right == Right::submit),
        is_one_job_(terms.remarks != nullptr) {}

  void advance() {
    if (!conversation_.ended() && !conversation_.is_full()) {
      feed_slice();
      return connection_.resume([self = shared_from_this()] { self->advance(); });
    }
    Work work = conversation_.take_work();
    if (!work.request.empty()) {
      return connection_.respond(
          error_response(400, "the body is a request, and those go to /api/v1/requests"));
    }
    if (!work.empty() || is_one_job_) return submit(std::move(work));
    if (conversation_.found_fault()) status_ = std::max(status_, 400U);
    connection_.respond({status_, conversation_.take_output(), kLines});
  }

 private:
  void feed_slice() {
    const std::string_view slice = rest_.substr(0, kSliceBytes);
    rest_.remove_prefix(slice.size());
    conversation_.receive(slice, {});
    if (rest_.empty()) conversation_.end("");
  }

  void submit(Work work) {
    // Their copies stay if they aren't stored, or aren't this sender's to remove.
    if (task_ || only_submits_) work.spooled.clear();
    auto done = [self = shared_from_this()](Reply reply) mutable {
      const auto resume = self->connection_.resume;
      resume([upload = std::move(self), reply = std::move(reply)] { upload->take(reply); });
    };
    intake_.submit(
        {{geteuid()}, std::move(work), std::move(done), task_, task_ != nullptr, only_submits_});
  }

  void take(const Reply& reply) {
    if (is_one_job_) return connection_.respond({reply.refused ? 503U : 200U, reply.lines, kLines});
    if (reply.refused) status_ = 503;
    conversation_.answer(reply);
    advance();
  }

  std::string body_;
  std::string_view rest_ = body_;
  Connection connection_;
  Intake& intake_;
  Conversation conversation_;
  Job::Task task_;  ///< What to do with the crashes, if not to store them.
  bool only_submits_;
  bool is_one_job_;  ///< The task gets all of it at once, and its reply is the response.
  unsigned status_ = 200;
};

Conversation::Terms take_terms(Query& query) {
  Conversation::Terms terms;
  Greeting& greeting = terms.greeting;
  greeting.id = query.take("id");
  greeting.job = query.take("job");
  greeting.project = query.take("project");
  greeting.release = query.take("release");
  for (const std::string& tag : query.take_all("tag")) {
    const size_t equals = tag.find('=');
    if (equals == 0 || equals == std::string::npos)
      fail("tag: expected KEY=VALUE, not \"{}\"", tag);
    greeting.tags[tag.substr(0, equals)] = tag.substr(equals + 1);
  }
  terms.by_content = query.take_switch("once");
  query.expect_no_more();
  return terms;
}

}  // namespace

void store_crashes(Call& call) {
  Conversation::Terms terms = take_terms(call.request.target.query);
  std::string body = plain_body(call.request);
  call.connection.hold(body.size());
  terms.takes_bundles = begins_bundle(std::string_view(body).substr(0, kSliceBytes));
  if (terms.takes_bundles && Labels(terms.greeting) != Labels())
    fail("a bundle's crashes keep their own labels");
  std::make_shared<Upload>(call, std::move(body), terms, nullptr)->advance();
}

void match_crashes(Call& call) {
  if (const Forwarder* node = call.intake.forwarder()) node->refuse_query();
  Conversation::Terms terms = take_terms(call.request.target.query);
  terms.keep = Batcher::Keep::particulars;
  std::string body = plain_body(call.request);
  call.connection.hold(body.size());
  if (begins_bundle(std::string_view(body).substr(0, kSliceBytes))) {
    fail("that is a bundle, which can be stored but not looked up");
  }
  std::make_shared<Upload>(call, std::move(body), terms, match)->advance();
}

void explain_log(Call& call) {
  if (const Forwarder* node = call.intake.forwarder()) node->refuse_query();
  Conversation::Terms terms = take_terms(call.request.target.query);
  terms.keep = Batcher::Keep::particulars;
  terms.remarks = std::make_shared<std::vector<Remark>>();
  std::string body = plain_body(call.request);
  call.connection.hold(body.size());
  const auto task = [terms](Service& service, const Caller&, const Work& work) {
    return explain(service, work.batch, *terms.remarks, terms.greeting.job);
  };
  std::make_shared<Upload>(call, std::move(body), terms, task)->advance();
}

void store_batch(Call& call) {
  Query& query = call.request.target.query;
  const bool wants_receipt = query.take_switch("receipt");
  query.expect_no_more();
  const Key digest = Key::of(call.request.body);
  const std::string text = plain_body(call.request);
  call.connection.hold(text.size());
  Submit crashes = read_bundle(text);
  const auto acknowledge = [count = crashes.occurrences.size(), digest](Receipt receipt) {
    return to_json(Acknowledgement{std::move(receipt), count, digest}) + '\n';
  };
  if (wants_receipt && call.right == Right::all && call.intake.forwarder() == nullptr) {
    return call.answer_with(
        store::Access::write,
        [acknowledge, own = std::move(crashes)](Service& service, const Caller&, const Work&) {
          return acknowledge(service.handle(own));
        });
  }
  Batcher batcher;
  batcher.add(std::move(crashes));
  auto done = [respond = call.connection.respond, acknowledge](const Reply& reply) {
    respond(reply.failure ? response_to(reply.failure) : Response{200, acknowledge({})});
  };
  call.intake.submit({.sender = {geteuid()},
                      .work = {.batch = batcher.take()},
                      .done = std::move(done),
                      .only_submits = call.right == Right::submit});
}

}  // namespace crashfold::daemon::http
