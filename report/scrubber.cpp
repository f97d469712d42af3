#include "report/scrubber.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "proto/text.h"
#include "report/secrets.h"
#include "report/terminal.h"
#include "report/user_folders.h"

namespace crashfold::report {
namespace {

using Text = std::string_view;

/// How much of a text can be private without its meaning being lost.
enum class Sort : std::uint8_t {
  ours,
  code,
  signature,
  kind,  ///< This and the next may be cut out of a message.
  message_file,
  label,
  link,
  file,
  path,
  host,
  user,
  prose
};

/// A field that isn't listed is prose, so that a new one is hidden too well and not too little.
Sort sort_of(Text field) {
  static const std::unordered_map<Text, Sort> sorts = [] {
    std::unordered_map<Text, Sort> all;
    const auto add = [&](Sort sort, Text fields) {
      for (const Text name : split(fields, ' ')) all[name] = sort;
    };
    add(Sort::ours, "request group former_id other variant build_id format status action");
    add(Sort::code, "function name symbol callers shared exception rule lines");
    add(Sort::signature, "signature");
    add(Sort::link, "link");
    add(Sort::label, "project projects release releases fixed_in");
    add(Sort::file, "file");
    add(Sort::kind, "kind");
    add(Sort::message_file, "message_file");
    add(Sort::path, "module program source origin");
    add(Sort::host, "host hosts");
    add(Sort::user, "who user");
    return all;
  }();
  const auto found = sorts.find(field);
  return found == sorts.end() ? Sort::prose : found->second;
}

/// Visits every text of a value that lists its fields.
struct EachText {
  std::function<void(std::string& text, Sort sort)> visit;

  void always(Text field, auto& value) { (*this)(field, value); }

  void operator()(Text field, std::string& text) {
    if (!text.empty()) visit(text, sort_of(field));
  }
  void operator()(Text /*field*/, Variable& variable) {
    std::string both =
        fmt::format("{}={}", variable.name, variable.value);  // Its name may mark it as a secret.
    visit(both, Sort::prose);
    variable.value = both.substr(both.find('=') + 1);
  }
  void operator()(Text field, Share& share) { (*this)(field, share.name); }
  void operator()(Text /*field*/, std::map<std::string, std::string>& tags) {
    for (auto& [key, value] : tags) {
      std::string tag = fmt::format("{}={}", key, value);  // The key may mark it as a secret.
      visit(tag, Sort::prose);
      value = tag.substr(tag.find('=') + 1);
    }
  }
  template <typename T>
  void operator()(Text field, std::vector<T>& items) {
    for (T& item : items) (*this)(field, item);
  }
  template <typename T>
  void operator()(Text /*field*/, T& value) {
    if constexpr (requires { T::fields(value, *this); }) T::fields(value, *this);
  }
};

class Scrubber {
 public:
  explicit Scrubber(const Private& known) : known_(known) {}

  void learn(const std::string& text, Sort sort) {
    if (sort == Sort::host) return add_host(text);
    if (sort == Sort::user) return add_user(text);
    if (sort == Sort::label) labels_.insert(text);
    if (sort == Sort::ours || !learnt_.insert(text).second) return;
    for (const Home& home : homes_in(text)) add_user(home.user);
    if (sort != Sort::prose) return;
    note_hidden_words(text);
    // As in a dump of the environment, a call's arguments, or gdb's `user=0x55d0 "name"`.
    constexpr Text kIs = R"((?:@entry)?(?:=|["']: *)(?:0x\w+ )?["']?)";
    static const Pattern user(
        fmt::format(R"((?:\b|_)(?:USER(?:NAME)?|LOGNAME|[Uu]ser(?:_?name| I[dD])?){}([\w.-]*\w)|)"
                    R"(\bfor user ["']([\w.-]+))",
                    kIs));
    static const Pattern host(fmt::format(
        R"(\[([A-Za-z][\w.-]*):\d+ *:\d+: *\d+\]|\[([A-Za-z][\w-]*):\d+\] |)"
        R"((?:\b|_)(?i:host(?:name)?|nodename)(?:{}|: +["']?)([A-Za-z][\w.-]*\w)|)"
        R"(\bon node ([A-Za-z][\w.-]*) exited|\bserver at "([A-Za-z][\w.-]*)|'@'([A-Za-z][\w.-]*)')",
        kIs));
    static const Pattern prompt(
        R"(\b([a-z][\w.-]*)@([\w-]+)(?::[~/]\S*| \S+\])[$#](?:\s|$)|\bssh (?:-\S+ )*([\w.-]+)@([\w-]+))");
    for (Match names; (names = prompt.search(text, names.end));) {
      const size_t first = names[1].empty() ? 3 : 1;
      add_user(names[first]);
      add_host(names[first + 1]);
    }
    for (Match name; (name = user.search(text, name.end));) add_user(named(name));
    for (Match name; (name = host.search(text, name.end));) add_host(named(name));
  }

  void add_user(Text name) { add_alias(name, "<user>"); }

  void add_host(Text name) {
    const auto [entry, unseen] =
        hosts_.try_emplace(lower_case(name), fmt::format("host-{}", hosts_.size() + 1));
    if (!unseen) return;
    add_alias(name, entry->second);
    add_alias(name.substr(0, name.find('.')), entry->second);
  }

  void hide(std::string& text, Sort sort) {
    if (sort == Sort::ours) return;
    // A bundle has the same few labels and paths many thousand times.
    const auto [entry, unseen] = hidden_.try_emplace({sort, text});
    if (unseen) entry->second = hidden(text, sort);
    text = entry->second;
  }

 private:
  void add_alias(Text name, Text alias) {
    constexpr size_t kLongestName = 253;  // Of a host, by the DNS.
    if (name.size() > kLongestName || is_anyones(name)) return;
    aliases_.try_emplace(lower_case(name), alias);
    longest_alias_ = std::max(longest_alias_, name.size());
  }

  static const Pattern& word() {
    static const Pattern letters("[A-Za-z][A-Za-z0-9]{3,}");
    return letters;
  }

  void note_hidden_words(const std::string& text) {
    const std::string left = without_addresses(without_secrets(text));
    if (left == text) return;
    for (Match found; (found = word().search(text, found.end));) {
      if (!contains(left, found[0])) hidden_words_.emplace(found[0]);
    }
  }

  /// A piece of a host or a password has no look of its own to be known by.
  [[nodiscard]] std::string without_hidden_words(const std::string& text) const {
    return rewrite(text, word(), [&](Text piece) -> std::optional<std::string> {
      const auto whole = hidden_words_.lower_bound(std::string(piece));
      return whole != hidden_words_.end() && whole->starts_with(piece) ? std::optional("_")
                                                                       : std::nullopt;
    });
  }

  static Text named(const Match& match) {
    return *std::find_if(match.groups.begin() + 1, match.groups.end(), std::not_fn(&Text::empty));
  }

  [[nodiscard]] std::string hidden(const std::string& raw, Sort sort) const {
    if (sort == Sort::host) return hosts_.at(lower_case(raw));
    if (sort == Sort::user) return "<user>";
    if (sort == Sort::prose && labels_.contains(raw)) sort = Sort::label;  // As a history has them.
    if (sort == Sort::signature) {
      const size_t kind = std::min(raw.find(" ["), raw.size());
      return hidden(raw.substr(0, kind), Sort::code) + hidden(raw.substr(kind), Sort::kind);
    }
    if (sort == Sort::kind) return without_hidden_words(hidden(raw, Sort::prose));
    if (sort == Sort::message_file) return without_hidden_words(hidden(raw, Sort::file));
    std::string text = printable(raw);  // An escape in the middle of a secret would disguise it.
    for (const Pattern& pattern : known_.patterns) text = rewrite(text, pattern, "<scrubbed>");
    const bool is_url = sort == Sort::link || (sort == Sort::file && contains(text, "://"));
    text = sort == Sort::prose || is_url ? without_secrets(text) : without_keys(text);
    if (sort == Sort::link) return text;
    text = without_homes(std::move(text));
    if (sort == Sort::prose || is_url) return without_names(without_addresses(text));
    if (sort == Sort::path) return without_names(text);
    if (sort != Sort::file) return text;
    // A source file's own name is code.
    const size_t name = text.size() - file_name(text).size();
    return without_names(Text(text).substr(0, name)) + text.substr(name);
  }

  [[nodiscard]] std::string without_homes(std::string text) const {
    const std::string own = known_.home + '/';
    for (size_t at = 0; own.size() > 2 && (at = text.find(own, at)) != std::string::npos; ++at) {
      if (at == 0 || !is_word(text[at - 1])) text.replace(at, own.size(), "~/");
    }
    return without_user_folders(text);
  }

  /// Tries each run of a word's parts, the longest first: "core.node07.1234", "pytest-of-alice".
  [[nodiscard]] std::string without_names(Text text) const {
    const auto is_part = [&](size_t at) {
      return at < text.size() && (is_letter(text[at]) || is_digit(text[at]));
    };
    std::string result;
    for (size_t at = 0; at < text.size();) {
      const std::string* alias = nullptr;
      size_t next = at + 1;
      if (is_part(at) && (at == 0 || !is_part(at - 1)) && !text.substr(0, at).ends_with("::")) {
        for (size_t end = at + 1; end <= text.size() && end - at <= longest_alias_; ++end) {
          if (!is_part(end - 1) && !contains("._-", text.substr(end - 1, 1))) break;
          if (is_part(end) || text.substr(end).starts_with("::")) continue;
          const auto found = aliases_.find(lower_case(text.substr(at, end - at)));
          if (found != aliases_.end()) std::tie(alias, next) = std::pair(&found->second, end);
        }
      }
      result += alias != nullptr ? Text(*alias) : text.substr(at, 1);
      at = next;
    }
    return result;
  }

  const Private& known_;
  std::set<std::string> learnt_;
  std::set<std::string> labels_;
  std::set<std::string> hidden_words_;
  std::unordered_map<std::string, std::string> hosts_;    ///< By their names in lower case.
  std::unordered_map<std::string, std::string> aliases_;  ///< Of hosts and users, within any text.
  size_t longest_alias_ = 0;
  std::map<std::pair<Sort, std::string>, std::string> hidden_;
};

template <typename Value>
void scrub_value(Value& value, const Private& known) {
  Scrubber scrubber(known);
  EachText learn{std::bind_front(&Scrubber::learn, &scrubber)};
  Value::fields(value, learn);
  scrubber.add_user(known.user);
  if (!known.host.empty()) scrubber.add_host(known.host);
  EachText hide{std::bind_front(&Scrubber::hide, &scrubber)};
  Value::fields(value, hide);
}

}  // namespace

void scrub(GroupDetail& group, const Private& known) { scrub_value(group, known); }
void scrub(GroupList& list, const Private& known) { scrub_value(list, known); }
void scrub(Submit& crashes, const Private& known) { scrub_value(crashes, known); }

}  // namespace crashfold::report
