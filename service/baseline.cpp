#include "service/baseline.h"

#include <algorithm>

#include "proto/error.h"
#include "proto/json.h"
#include "proto/text.h"
#include "report/terminal.h"
#include "signature/signature.h"

namespace crashfold {
namespace {

constexpr size_t kMaxBytes = 256 << 20;
constexpr std::string_view kHeading =
    "# Known crashes, for: crashfold symbolize --baseline FILE\n"
    "# A line is a signature and one of its stacks. Delete a bug's lines once it is fixed.\n";

/// Without what no rule can ask for, or what differs from run to run.
Crash essence(Crash crash) {
  constexpr Address kPageMask = 0xfff;
  crash.event = {.test = crash.frames.empty() ? crash.event.test : ""};
  crash.thread = crash.text = crash.command = crash.os = "";
  crash.environment.clear();
  drop_values(crash);
  crash.warnings.clear();
  crash.modules.clear();
  std::erase_if(crash.other_stacks, std::not_fn(&Stack::is_call_path));
  for_each_frame(crash, [](Frame& frame) {
    if (frame.address && frame.address != frame.offset && !frame.module.empty())
      *frame.address &= kPageMask;
    frame.build_id.clear();
  });
  return crash;
}

/// What a rebuild leaves the same.
Key call_path(const Signature& signature) {
  KeyBuilder key;
  for (const Verdict& verdict : signature.verdicts) {
    if (verdict.role == Role::own || verdict.role == Role::helper) key.add(verdict.name);
  }
  return key.add(signature.group).take();
}

std::vector<Crash> parse_all(const std::set<std::string>& lines) {
  std::vector<Crash> crashes;
  crashes.reserve(lines.size());
  for (const std::string& json : lines) crashes.push_back(from_json<Crash>(json));
  return crashes;
}

}  // namespace

Baseline::Baseline(Path path, bool may_create) : path_(std::move(path)) {
  if (!exists(path_)) {
    if (may_create) return;
    fail("{}: no such baseline. Add --update-baseline to write it", path_.native());
  }
  const std::string text = read_file(path_, kMaxBytes);
  std::string_view rest = text;
  consume(rest, "\xef\xbb\xbf");
  size_t number = 0;
  for (std::string_view line : split(rest, '\n')) {
    ++number;
    line = trim(line.substr(0, line.find('\r')));
    const size_t tab = line.find("\t{");
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (tab == std::string_view::npos) fail("expected a signature, a tab and a stack");
      known_.push_back(from_json<Crash>(line.substr(tab + 1)));
    } catch (const Error& error) {
      fail("{}:{}: {}\n  Restore the line or delete it.", path_.native(), number, error.what());
    }
  }
}

void Baseline::add(const Crash& symbolized) { added_.insert(to_json(essence(symbolized))); }

std::map<std::string, std::string> Baseline::unknown(Signer& signer) const {
  for (const Crash& crash : known_) signer.learn_from(crash);
  const std::vector<Crash> added = parse_all(added_);
  for (const Crash& crash : added) signer.learn_from(crash);
  std::set<std::string> known;
  for (const Crash& crash : known_) known.insert(sign(crash, signer.rules()).group);
  std::map<std::string, std::string> groups;
  for (Crash crash : added) {
    if (crash.secondary) continue;
    const Signature signature = sign(crash, signer.rules());
    // A line that release 0.1 wrote has no statements, and stands for its whole function.
    for_each_frame(crash, [](Frame& frame) { frame.statement.clear(); });
    if (known.contains(signature.group) || known.contains(sign(crash, signer.rules()).group))
      continue;
    crash.other_stacks.clear();  // Nor has it a native failure's callers in Python.
    if (!known.contains(sign(crash, signer.rules()).group))
      groups[signature.group] = signature.text;
  }
  return groups;
}

void Baseline::write(Signer& signer) const {
  // A line that a rule is learnt from must stay, although its call path may be there already.
  Signer pupil(current_rule_texts(signer.texts().user, signer.texts().user_origin));
  std::set<Key> paths;
  std::set<std::string> lines;
  const auto keep = [&](const Crash& crash, bool always) {
    const Signature signature = sign(crash, signer.rules());
    const bool teaches = pupil.learn_from(crash);
    if (paths.insert(call_path(signature)).second || teaches || always) {
      const std::string label = report::one_line(signature.text);
      lines.insert(
          fmt::format("{}{}\t{}\n", label.starts_with('#') ? "\\" : "", label, to_json(crash)));
    }
  };
  for (const Crash& crash : known_) keep(crash, true);
  for (const Crash& crash : parse_all(added_)) keep(crash, false);
  std::string text(kHeading);
  for (const std::string& line : lines) text += line;
  write_file_atomically(path_, text);
}

}  // namespace crashfold
