// The rules in force live in the database, so that every process signs alike, and neither an edited
// file nor an upgrade refiles a bug behind its owner's back.

#include <algorithm>

#include "service/service.h"
#include "service/statements.h"
#include "settings/user_rules.h"
#include "signature/signature.h"
#include "store/errors.h"

namespace crashfold {
namespace {

StoredRules to_store(const RuleTexts& texts) {
  return {kSignatureVersion, texts.built_in, texts.user, texts.user_origin, texts.learnt};
}

/// Other code may not read the built-in rules of another version.
RuleTexts from_store(const StoredRules& stored) {
  return {stored.version == kSignatureVersion ? stored.built_in : std::string(built_in_rule_text()),
          stored.user, stored.user_origin, stored.learnt};
}

/// Signing by older code would undo what the newer has regrouped, and it would redo that in turn.
void refuse_newer(int version) {
  if (version <= kSignatureVersion) return;
  throw store::Unavailable(
      "a newer crashfold has grouped this database, so this one only reads it.\n"
      "  Upgrade crashfold, or name another database with --db PATH.");
}

/// For each rule in `toml`, the word by which to find the stacks that it may apply to. Normalizing
/// a name changes what joins its words, but not the words.
std::vector<std::string> words_of_rules(std::string_view toml) {
  static const Pattern word("[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*");
  std::vector<std::string> words;
  for (const Rules rules = Rules::parse(toml, "learnt"); const auto& rule : rules.all()) {
    const std::string& name = rule->functions.exact().front();
    std::string& longest = words.emplace_back();
    for (Match found = word.search(name); found; found = word.search(name, found.end)) {
      if (found[0].size() >= longest.size()) longest = found[0];
    }
  }
  return words;
}

}  // namespace

RuleTexts Service::current_rules() const {
  return current_rule_texts(Settings{.rules = rules_file_, .in_app = in_app_});
}

Signer& Service::signer() {
  if (const std::int64_t revision = store_.rules_revision(); !signer_ || revision != revision_) {
    const std::optional<StoredRules> stored = store_.rules();
    signer_.emplace(stored ? from_store(*stored) : current_rules());
    revision_ = revision;
    rules_version_ = stored ? stored->version : 0;
  }
  return *signer_;
}

void Service::check_rules(const std::function<void(const std::string&)>& warning) {
  const RuleTexts current = current_rules();
  const std::optional<StoredRules> stored = store_.rules();
  if (!current.user.empty() && (!stored || stored->user != current.user)) {
    for (const Rules rules = Rules::parse(current.user, current.user_origin);
         const auto& rule : rules.all()) {
      if (!rule->message_has_number) continue;
      warning(rule->origin +
              ": this rule's message has a number. Messages that differ only in numbers are "
              "stored as one, so the first to arrive decides for all");
    }
  }
  if (!stored) return;
  std::string notice;
  if (stored->user == current.user) {
    if (from_store(*stored).built_in == current.built_in) return;
    notice = "this version has other built-in rules than those that group this database";
  } else if (current.user_origin.empty()) {
    notice = "this database is grouped by the rules of " + stored->user_origin +
             ", which aren't named now";
  } else {
    notice = current.user_origin + " differs from the rules that group this database";
  }
  warning(
      notice +
      ".\n  The stored rules stay in force. See what would change: crashfold regroup --dry-run");
}

Regrouped Service::adopt(Signer next, const std::string& who, const std::string& why) {
  if (const auto stored = store_.rules(); stored && stored->version < kSignatureVersion)
    store_.amend_samples(restore_statements);
  store_.for_each_stack([&](std::int64_t, const Crash& crash) { next.learn_from(crash); });
  const Rules& rules = next.rules();
  store_.set_rules(to_store(next.texts()));
  return store_.regroup([&](const Crash& crash) { return sign(crash, rules); }, who, why);
}

void Service::bring_rules_up_to_date() {
  const Signer& in_force = signer();
  refuse_newer(rules_version_);
  if (rules_version_ < kSignatureVersion) adopt(in_force, "", "an upgrade");
}

Moves Service::learn_from(const std::vector<const Crash*>& crashes) {
  if (crashes.empty()) return {};
  const Rules before = rules();
  const size_t known = signer().texts().learnt.size();
  Signer next = signer();
  bool has_learnt = false;
  for (const Crash* crash : crashes) {
    if (AbortWatch::sighting_in(*crash, next.rules())) {
      for (const Crash& peer : store_.variant_samples(sign(*crash, before).group))
        has_learnt |= next.learn_from(peer);
    }
    has_learnt |= next.learn_from(*crash);
  }
  if (!has_learnt) return {};
  store_.set_rules(to_store(next.texts()));
  const auto sign_if_changed = [&](const Crash& crash) -> std::optional<Signature> {
    Signature now = sign(crash, next.rules());
    const Signature then = sign(crash, before);
    const bool same =
        now.group == then.group && now.variant == then.variant &&
        std::ranges::equal(now.verdicts, then.verdicts, {}, &Verdict::role, &Verdict::role);
    return same ? std::nullopt : std::optional(std::move(now));
  };
  const auto words = words_of_rules(std::string_view(next.texts().learnt).substr(known));
  return {.moves = store_.refile(sign_if_changed, words, "a learnt rule").moves};
}

RulesInForce Service::handle(const ShowRules& /*request*/) {
  const RuleTexts& texts = signer().texts();
  return {texts.user, texts.user_origin, texts.learnt, texts.built_in};
}

Regrouped Service::handle(const Regroup& request) {
  RuleTexts texts = request.rules_origin.empty()
                        ? current_rules()
                        : current_rule_texts(request.rules, request.rules_origin);
  store::Transaction transaction = store_.begin_writing();
  if (const auto stored = store_.rules()) {
    refuse_newer(stored->version);
    texts.learnt = stored->learnt;
  }
  Regrouped result = adopt(Signer(std::move(texts)), request.who, "a regroup");
  if (!request.dry_run) transaction.commit();
  return result;
}

}  // namespace crashfold
