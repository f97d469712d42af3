#include "service/service.h"

#include <algorithm>
#include <array>

#include "input/bundle.h"
#include "proto/error.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "proto/pattern.h"
#include "service/job_verdict.h"
#include "service/source.h"
#include "service/stack_key.h"
#include "signature/signature.h"
#include "symbolizer/demangle.h"

namespace crashfold {
namespace {

constexpr size_t kMaxVariants = 10;
constexpr size_t kMaxCallers = 4;

Path named(const Path& database) {
  if (database.empty()) fail("HOME is not set, so name a database with --db PATH");
  return database;
}

auto find_culprit(std::span<const Verdict> verdicts) {
  return std::ranges::find(verdicts, Role::culprit, &Verdict::role);
}

std::vector<std::string> callers_of(std::span<const Verdict> verdicts) {
  std::vector<std::string> callers;
  for (auto verdict = find_culprit(verdicts);
       verdict != verdicts.end() && callers.size() < kMaxCallers; ++verdict) {
    if (verdict->role == Role::own && std::ranges::count(callers, verdict->name) == 0) {
      callers.push_back(verdict->name);
    }
  }
  return callers;
}

bool line_from_binary(const Sample& sample, std::span<const Verdict> verdicts) {
  const auto culprit = find_culprit(verdicts);
  if (culprit == verdicts.end() || culprit->frame >= sample.received.frames.size()) return false;
  if (std::ranges::count(sample.received.warnings, kSymbolizedElsewhere) > 0) return false;
  const Frame& printed = sample.received.frames[culprit->frame];
  const Binary binary = sample.symbolized.frames.at(culprit->frame).binary;
  return printed.file.empty() && printed.inlined.empty() &&
         (binary == Binary::verified || binary == Binary::consistent);
}

/// Another thread is judged as a captured one, whose waiting is plumbing too.
Crash as_crash(const Stack& stack, const Crash& of) {
  const bool is_waiting = stack.role == StackRole::thread;
  return {.format = of.format,
          .frames = stack.frames,
          .unwinder = is_waiting ? Unwinder::snapshot : of.unwinder};
}

template <typename Request>
Request read_request(std::string_view json) {
  try {
    limit_values(json);
    auto request = from_json<Request>(json);
    if constexpr (std::is_same_v<Request, Submit>) validate(request);
    return request;
  } catch (const Error& error) {
    throw BadRequest(error.what());
  }
}

std::string author(const Caller& caller, std::string_view claimed) {
  constexpr size_t kMaxName = 64;
  if (caller.via.empty()) return user_name(caller.user.uid);
  if (claimed.size() > kMaxName) fail("\"who\" is longer than {} bytes", kMaxName);
  return fmt::format("{} ({})", claimed.empty() ? "someone" : claimed, caller.via);
}

// For a caller who may see and store only their own crashes.
void confine(Submit& request, const std::string& user) {
  request.suggest = false;
  attribute(request, user);
}
void confine(ListGroups& request, const std::string& user) {
  request.filter.users = {user};
  request.filter.new_in.clear();
}
void confine(auto& request, const std::string& user) {
  if constexpr (requires { request.user; }) request.user = user;
}

struct Route {
  std::string request;
  std::string (*handle)(Service& service, std::string_view json, const Caller& caller);
};

template <typename Request>
Route route() {
  return {Request{}.request, [](Service& service, std::string_view json, const Caller& caller) {
            auto request = read_request<Request>(json);
            if (!caller.may_query) confine(request, user_name(caller.user.uid));
            if constexpr (requires { request.who; }) request.who = author(caller, request.who);
            auto result = service.handle(request);
            if constexpr (std::is_same_v<Request, ShowGroup>) {
              result.line_from_binary &= !caller.is_shared;
              result.source = find_source_under(caller.source_roots, result, caller.user);
            }
            return to_json(result);
          }};
}

}  // namespace

Service::Service(const Path& database, store::Access access, std::string rules_file,
                 std::vector<std::string> in_app)
    : store_(named(database), access),
      rules_file_(std::move(rules_file)),
      in_app_(std::move(in_app)) {}

Receipt Service::handle(const Submit& request) {
  validate(request);
  std::vector<SignedStack> stacks;
  stacks.reserve(request.stacks.size());
  for (const Sample& sample : request.stacks) {
    stacks.push_back({.key = stack_key(sample.symbolized), .sample = &sample});
  }
  // One transaction, so that no regroup comes between signing and storing.
  store::Transaction transaction = store_.begin_writing();
  bring_rules_up_to_date();
  std::vector<std::optional<Signature>> stored = store_.signatures(stacks);
  std::vector<const Crash*> unseen;
  for (size_t i = 0; i < stacks.size(); ++i) {
    if (!stored[i]) unseen.push_back(&stacks[i].sample->symbolized);
  }
  const std::int64_t revision = store_.rules_revision();
  learn_from(unseen);
  if (store_.rules_revision() != revision) stored = store_.signatures(stacks);
  Receipt receipt;
  for (size_t i = 0; i < stacks.size(); ++i) {
    Signature& signature = stacks[i].signature;
    signature = stored[i] ? std::move(*stored[i]) : sign(stacks[i].sample->symbolized, rules());
    receipt.signatures.emplace_back(signature).verdicts.clear();
  }
  receipt.filings = store_.record(stacks, request);
  transaction.commit();
  if (observer_) observer_(receipt);
  return receipt;
}

GroupList Service::handle(const ListGroups& request) {
  ListGroups readable = request;
  for (std::string& part : readable.filter.frames) part = demangle(part).value_or(part);
  return store_.list(readable);
}

JobVerdict Service::handle(const ExplainJob& request) {
  JobRecord record = store_.job(request);
  for (size_t i = 0; i < record.stacks.size(); ++i) {
    const std::string group = record.signatures[i].group;
    (record.signatures[i] = sign(record.stacks[i], rules())).group = group;
  }
  JobVerdict verdict = explain_job(record, rules());
  if (verdict.outcome == Outcome::failure && verdict.alike && request.user.empty()) {
    Precedent known = precedent_in(store_.group(verdict.alike->group, 0).detail, request.job);
    if (known.other_jobs > 0 || known.status != "open") verdict.known = std::move(known);
  }
  return verdict;
}

Breakdown Service::handle(const BreakDown& request) { return store_.break_down(request); }

SimilarGroups Service::handle(const FindSimilar& request) {
  return {store_.similar(request.group)};
}

Bundle Service::handle(const BundleGroups& request) { return store_.bundle(request); }

Matches Service::handle(const MatchStacks& request) {
  Matches result{.repeats = store_.repeats(request.occurrences)};
  std::vector<Occurrence> bare(request.events.size());
  for (size_t i = 0; i < bare.size(); ++i) bare[i].key = request.events[i];
  for (const std::uint32_t i : store_.repeats(bare)) result.stored.push_back(bare[i].key);
  for (const Crash& stack : request.stacks) {
    result.matches.push_back(store_.match(stack, sign(stack, rules())));
  }
  return result;
}

MissingModules Service::handle(const ListMissing& request) { return store_.missing(request); }

StoredStacks Service::handle(const FindStacks& request) { return store_.stacks(request); }

Moves Service::handle(const ImproveStacks& request) {
  store::Transaction transaction = store_.begin_writing();
  bring_rules_up_to_date();
  std::vector<const Crash*> crashes;
  crashes.reserve(request.stacks.size());
  for (const StoredStack& stack : request.stacks) crashes.push_back(&stack.symbolized);
  Moves moves = learn_from(crashes);
  std::vector<Signature> signatures;
  signatures.reserve(request.stacks.size());
  for (const StoredStack& stack : request.stacks)
    signatures.push_back(sign(stack.symbolized, rules()));
  moves.add(store_.improve(request.stacks, signatures));
  transaction.commit();
  return moves;
}

GroupDetail Service::handle(const ShowGroup& request) {
  auto [detail, sample, variant_samples] =
      store_.group(request.group, request.all_variants ? SIZE_MAX : kMaxVariants, request.user);
  for (size_t i = 0; i < variant_samples.size(); ++i) {
    const Signature signature = sign(variant_samples[i], rules());
    detail.variants[i].culprit = signature.culprit;
    detail.variants[i].callers = callers_of(blamed_stack(variant_samples[i], signature).verdicts);
  }
  Signature signature = sign(sample.symbolized, rules());
  detail.verdicts = std::move(signature.verdicts);
  detail.other_verdicts = std::move(signature.other_verdicts);
  detail.other_verdicts.resize(sample.symbolized.other_stacks.size());
  for (size_t i = 0; std::vector<Verdict>& verdicts : detail.other_verdicts) {
    const Stack& stack = sample.symbolized.other_stacks[i++];
    if (!verdicts.empty()) continue;
    verdicts = sign(as_crash(stack, sample.symbolized), rules()).verdicts;
    for (Verdict& verdict : verdicts) {
      if (verdict.role == Role::culprit) verdict.role = Role::own;
    }
  }
  if (request.user.empty()) detail.history = store_.history(detail.id);
  detail.line_from_binary = line_from_binary(sample, detail.verdicts);
  detail.sample = std::move(sample.symbolized);
  detail.sample.text = std::move(sample.received.text);
  return std::move(detail);
}

std::string Service::handle_json(std::string_view request, const Caller& caller) {
  static const std::array routes{
      route<Submit>(),      route<ListGroups>(),    route<ShowGroup>(), route<ShowRules>(),
      route<MatchStacks>(), route<FindSimilar>(),   route<BreakDown>(), route<ListMissing>(),
      route<FindStacks>(),  route<ImproveStacks>(), route<Triage>(),    route<Forget>(),
      route<Regroup>(),     route<BundleGroups>(),  route<ExplainJob>()};
  const std::string name = read_request<Greeting>(request).request;
  const std::array open_to_all{Submit{}.request, ListGroups{}.request, ShowGroup{}.request,
                               ExplainJob{}.request};
  if (!caller.may_query && std::ranges::count(open_to_all, name) == 0) {
    throw BadRequest(
        "you may submit crashes to this daemon and see your own, but only members of its group may "
        "do more.\n"
        "  For the system's daemon: sudo adduser $USER crashfold, and log in again");
  }
  const auto found = std::ranges::find(routes, name, &Route::request);
  if (found == routes.end()) fail("this daemon knows no request \"{}\"; it may be older", name);
  return found->handle(*this, request, caller);
}

bool is_query(std::string_view request) {
  static const Pattern query(
      R"re(^\s*\{\s*"request"\s*:\s*")re"
      R"re((?:list|show|why|similar|break_down|match|bundle|rules|missing|stacks)")re");
  return query.occurs_in(request);
}

GroupDetail describe_stack(const Sample& sample, const Signature& signature) {
  GroupDetail detail{{{},
                      signature.group,
                      signature.text,
                      signature.kind,
                      sample.symbolized.signal,
                      signature.culprit,
                      "",
                      signature.provisional},
                     sample.symbolized,
                     signature.verdicts,
                     {},
                     line_from_binary(sample, signature.verdicts)};
  detail.fault = signature.fault;
  detail.secondary = sample.symbolized.secondary;
  detail.other_verdicts = signature.other_verdicts;
  return detail;
}

}  // namespace crashfold
