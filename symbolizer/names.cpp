#include "symbolizer/names.h"

#include <algorithm>

#include "proto/text.h"
#include "symbolizer/demangle.h"

namespace crashfold {
namespace {

constexpr std::string_view kLambda = "{lambda}";
constexpr std::string_view kAnonymous = "(anonymous namespace)";

// Each comes before those that it starts with.
constexpr std::string_view kOperators[] = {
    "<=>", "<<=", ">>=", "->*", "()", "[]", "<<", ">>", "<=", ">=", "==", "!=", "&&",
    "||",  "++",  "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<",
    ">",   "+",   "-",   "*",   "/",  "%",  "&",  "|",  "^",  "~",  "!",  "=",  ","};

constexpr std::string_view kCloneSuffixes[] = {
    ".isra",  ".part",   ".constprop",   ".cold",    ".llvm",         ".lto_priv",
    ".clone", ".__uniq", ".specialized", "._omp_fn", ".omp_outlined", ".localalias"};

bool starts_word(std::string_view text, std::string_view word) {
  return consume(text, word) && (text.empty() || !is_word(text.front()));
}

/// Takes the sign that follows the word `operator`. Empty if a word follows.
std::string_view take_sign(std::string_view& text) {
  // GCC's debug info and old demanglers write `operator< <int>`, and LLVM's `operator<<int>`.
  const bool is_less = text.size() > 2 && text.starts_with("<<") && is_word(text[2]);
  for (const std::string_view sign : kOperators) {
    if (!(is_less && sign == "<<") && consume(text, sign)) return sign;
  }
  return {};
}

/// Takes the bracket that `text` starts with, through its partner or else to the end.
std::string_view take_group(std::string_view& text) {
  const std::string_view whole = text;
  const bool is_angled = text.starts_with('<');
  int angles = 0;
  int others = 0;  // Within these, `<` and `>` may be comparisons.
  do {
    if (text.front() == 'o' && starts_word(text, "operator") &&
        !is_word(whole[whole.size() - text.size() - 1])) {
      consume(text, "operator");
      take_sign(text);
      continue;
    }
    if (consume(text, "->")) continue;
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '(' || c == '[' || c == '{') ++others;
    if ((c == ')' || c == ']' || c == '}') && others > 0) --others;
    if (is_angled && others == 0 && c == '<') ++angles;
    if (is_angled && others == 0 && c == '>') --angles;
  } while (!text.empty() && (angles > 0 || others > 0));
  return whole.substr(0, whole.size() - text.size());
}

/// A type without its template arguments and tags.
std::string bare_type(std::string_view type) {
  std::string bare;
  while (!type.empty()) {
    if (type.starts_with('<') || type.starts_with("[abi:")) {
      take_group(type);
    } else {
      bare += type.front();
      type.remove_prefix(1);
    }
  }
  return std::string(trim(bare));
}

/// Reads from the left. What came before a blank was a return type, or "thunk to", and is dropped.
class NameReader {
 public:
  explicit NameReader(std::string_view function) : rest_(function) {}

  std::string read() && {
    while (!rest_.empty()) {
      if (!(starts_part() && read_special_part())) read_next();
    }
    while (name_.ends_with(':')) name_.pop_back();
    return std::move(name_);
  }

 private:
  [[nodiscard]] bool starts_part() const { return name_.empty() || name_.ends_with("::"); }

  bool read_special_part() {
    if (consume(rest_, kAnonymous) || consume(rest_, "{anonymous}")) {
      name_ += kAnonymous;
    } else if (starts_word(rest_, "operator")) {
      read_operator();
    } else if (starts_word(rest_, "decltype")) {
      rest_ = trim_left(rest_.substr(8));
      if (rest_.starts_with('(')) take_group(rest_);
    } else if (rest_.starts_with("{lambda") || rest_.starts_with("<lambda") ||
               rest_.starts_with("(lambda at ")) {
      take_group(rest_);
      name_ += kLambda;
    } else if (consume(rest_, "'lambda") || consume(rest_, "$_")) {
      skip_while("0123456789'");
      name_ += kLambda;
    } else if (rest_.starts_with("{unnamed type") || rest_.starts_with("<unnamed")) {
      take_group(rest_);
      name_ += "{unnamed type}";
    } else if (rest_.starts_with('<')) {
      read_rust_path();
    } else {
      return false;
    }
    return true;
  }

  /// `<T as Trait>::f` and `m::<impl T>::f` name a type, while `f::<T>` has arguments.
  void read_rust_path() {
    std::string_view inside = take_group(rest_).substr(1);
    if (inside.ends_with('>')) inside.remove_suffix(1);
    if (name_.empty() || inside.starts_with("impl ")) {
      name_ += '<' + bare_type(inside) + '>';
    } else {
      name_.resize(name_.size() - 2);
    }
  }

  void read_operator() {
    rest_ = trim_left(rest_.substr(8));
    name_ += "operator";
    if (const std::string_view sign = take_sign(rest_); !sign.empty()) {
      name_ += sign;
      rest_ = trim_left(rest_);
      return;
    }
    // `new[]`, a literal's suffix, or the type of a conversion.
    const std::string_view start = rest_;
    while (!rest_.empty() &&
           (!rest_.starts_with('(') || rest_.starts_with(kAnonymous) || rest_.starts_with("(*"))) {
      const bool is_pointer = rest_.starts_with("(*");
      rest_.starts_with('<') || rest_.starts_with('(') ? void(take_group(rest_))
                                                       : rest_.remove_prefix(1);
      if (is_pointer && rest_.starts_with('(')) take_group(rest_);
    }
    std::string type = bare_type(start.substr(0, start.size() - rest_.size()));
    if (type.ends_with(" []")) type.erase(type.size() - 3, 1);
    if (!type.empty()) name_ += (type.starts_with('"') ? "" : " ") + type;
  }

  void read_next() {
    const char c = rest_.front();
    if (c == '<' || c == '[') {
      take_group(rest_);
    } else if (c == '{' || (c == '(' && name_.ends_with('.'))) {  // Go has `pkg.(*T).f`.
      name_ += take_group(rest_);
    } else if (c == '(') {
      read_parentheses();
    } else if (c == ' ' || c == '*' || c == '&') {
      skip_while(" *&");
      if (!rest_.empty() && !rest_.starts_with('[') && !starts_parameters()) name_.clear();
    } else {
      name_ += c;
      rest_.remove_prefix(1);
    }
  }

  [[nodiscard]] bool starts_parameters() const {
    return rest_.starts_with('(') && !rest_.starts_with(kAnonymous);
  }

  void read_parentheses() {
    // In `void (*f(int))(char)` the name is inside the type that it returns.
    if (consume(rest_, "(*") || consume(rest_, "(&")) return name_.clear();
    take_group(rest_);
    while (consume(rest_, " const") || consume(rest_, " volatile") || consume(rest_, " &") ||
           consume(rest_, "&") || consume(rest_, " mutable")) {
    }
    if (!rest_.starts_with("::")) rest_ = {};  // Else it is the function around a local entity.
  }

  void skip_while(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  std::string_view rest_;
  std::string name_;
};

std::string_view without_clone_suffix(std::string_view name) {
  for (size_t dot = 0; (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
    const auto is_here = [&](std::string_view suffix) {
      return starts_word(name.substr(dot), suffix);
    };
    if (std::ranges::any_of(kCloneSuffixes, is_here)) return name.substr(0, dot);
  }
  return name;
}

std::string_view without_rust_hash(std::string_view name) {
  constexpr size_t kSize = 3 + 16;
  if (name.size() <= kSize) return name;
  std::string_view hash = name.substr(name.size() - kSize);
  const bool is_hash = consume(hash, "::h") && std::ranges::all_of(hash, is_hex);
  return is_hash ? name.substr(0, name.size() - kSize) : name;
}

}  // namespace

std::string plain_name(std::string_view function) {
  function = trim(without_version(trim(function)));
  if (function.starts_with("-[") || function.starts_with("+[")) {  // Objective-C
    return std::string(without_clone_suffix(function));
  }
  const std::string name = NameReader(function).read();
  return std::string(name.empty() ? function : without_rust_hash(without_clone_suffix(name)));
}

std::string_view without_version(std::string_view symbol) {
  const size_t at = symbol.find('@');
  const bool is_suffix = at != 0 && symbol.find_first_of(" /)>", at) == std::string_view::npos;
  return is_suffix ? symbol.substr(0, at) : symbol;
}

void name_after(Place& place, std::string_view symbol) {
  symbol = without_version(symbol);
  if (symbol.starts_with("__Z")) symbol.remove_prefix(1);  // Mach-O adds an underscore.
  std::optional<std::string> demangled = demangle(symbol);
  if (!demangled && contains(symbol, ".")) demangled = demangle(symbol.substr(0, symbol.find('.')));
  const std::string leading = demangled ? "" : leading_names(symbol);
  place.function = demangled ? std::move(*demangled) : std::string(symbol);
  place.name = plain_name(leading.empty() ? place.function : leading);
}

}  // namespace crashfold
