#include "signature/normalize.h"

#include <algorithm>
#include <array>
#include <vector>

#include "proto/pattern.h"
#include "proto/text.h"
#include "signature/memo.h"

namespace crashfold {
namespace {

struct Rewrite {
  Pattern pattern;
  std::string_view replacement;
};

std::string rewritten(std::string_view text, const std::vector<Rewrite>& rewrites) {
  std::string result(text);
  for (const auto& [pattern, replacement] : rewrites) {
    if (pattern.occurs_in(result)) result = pattern.replace(result, replacement);
  }
  return result;
}

}  // namespace

std::string normalize_function(std::string_view name) {
  static const std::vector<Rewrite> rewrites{
      // Thunks, and the aliases by which a library calls itself.
      {Pattern(R"(^(?:(?:non-virtual|virtual|covariant return) thunk to |\*?_*GI_|IA__)+)"), ""},
      // Closures in C++, Rust, Go, JavaScript and Objective-C; local classes stay.
      {Pattern(R"(::(?:\{lambda|\$_\d|'lambda|<lambda|\{\{closure|\{closure|\{async_|\{unnamed).*)"
               R"(|(?:\.(?:func|gowrap|deferwrap)\d+(?:\.\d+)*)+$|-fm$|/<.*|_block_invoke.*)"),
       ""},
      {Pattern(R"(\.lambda\$(\w+?)\$\d+$)"), R"(.\1)"},
      {Pattern(R"(\$\$Lambda[$/][\w/]+|(\$Proxy|Accessor)\d+|\[\.\.\.\])"), R"(\1)"},
      // Namespaces that only say which library version or which file this is.
      {Pattern(R"((?:\(anonymous(?: namespace)?\)|\{anonymous\}|`anonymous namespace')::)"), ""},
      {Pattern(R"(::(?:__1|__ndk1|__cxx11|__debug|_V2|lts_\w+|__Cr|v\d+)::)"), "::"},
      // OpenMP bodies from GCC, clang, Intel and NVIDIA, and clones that kept their suffix.
      {Pattern(
           R"((\w)\.(?:_?omp_\w+|constprop|isra|part|cold|lto_priv|localalias|llvm|avx\w*)(?:\.\w*)*$)"),
       R"(\1)"},
      {Pattern(R"(^(?:L_(\w+?)__?\d+__par_\w+|__nv_(\w+?)_+F\d+L\d+_\d+_?)$)"), R"(\1\2)"},
      // Fortran procedures from GCC, Intel and Flang.
      {Pattern(R"(^(?:__(\w+)_MOD_(\w+)|([a-z]\w*?)_mp_([a-z]\w*)_|_QM([a-z0-9_]+)P(\w+))$)"),
       R"(\1\3\5::\2\4\6)"},
      {Pattern(R"(^(?:MAIN__?|_QQmain)$)"), "main"},
      {Pattern(R"(^([a-z][a-z0-9_]*[a-z0-9])_$)"), R"(\1)"},
      // The copy of a libc or BLAS function for this CPU.
      {Pattern(
           R"(^__([a-z0-9]+)(?:_chk)?_(?:sse\d|ssse3|avx|evex|erms|ia32|generic|simd|sve|a64fx|neon|power\d|fma)\w*$)"),
       R"(\1)"},
      {Pattern(
           R"(_(?:HASWELL|SKYLAKEX|COOPERLAKE|SAPPHIRERAPIDS|SANDYBRIDGE|NEHALEM|PRESCOTT|ZEN|ARMV8\w*|NEOVERSE\w+)$)"),
       ""},
  };
  thread_local Memo<std::string> known;
  return known.get(Key::of(name), [&] { return rewritten(name, rewrites); });
}

std::string normalize_module(std::string_view path) {
  static const std::vector<Rewrite> rewrites{
      {Pattern(R"(\s*\(deleted\)$)"), ""},
      {Pattern(R"((\.so)(?:\.[\w.+~-]*)?$)"), R"(\1)"},
      {Pattern(R"(\.(?:cpython-[\w-]+|abi3)(\.so)$)"), R"(\1)"},
      // A version, the hash that a wheel's copy gets, or the number of an unpacked JNI library.
      {Pattern(R"((?:-\d[\w.+-]*|-[0-9a-f]{8}|\.\d[\d.]*|\d{6,}\.?)(\.(?:so|dylib|dll))$)"),
       R"(\1)"},
  };
  thread_local Memo<std::string> known;
  return known.get(Key::of(path), [&] { return rewritten(file_name(path), rewrites); });
}

std::string normalize_expression(std::string_view text) {
  constexpr size_t kLongest = 160;
  static const std::vector<Rewrite> rewrites{
      {Pattern(R"(\b0x[0-9a-f]{6,}\b)"), "0x_"},
      {Pattern(R"(\s+)"), " "},
      // What NULL and the like expand to differs between compilers.
      {Pattern(R"(\(\(void ?\*\) ?0\)|\b__null\b)"), "NULL"},
  };
  return rewritten(trim(text), rewrites).substr(0, kLongest);
}

std::string lambda_owner_in(std::string_view function) {
  static const Pattern lambda(R"(\)(?: const)?::(?:\{lambda|<lambda|'lambda|\$_\d))");
  const Match found = lambda.search(function);
  if (!found) return "";
  // Walk left over the owner's parameters and name, and drop all that is in brackets.
  std::string name;
  int depth = 0;
  for (size_t i = found.start + 1; i-- > 0;) {
    const char c = function[i];
    const bool opens = c == '(' || c == '<' || c == '[';
    if (depth == 0 && (opens || c == ' ' || c == ',')) break;
    depth += static_cast<int>(c == ')' || c == '>' || c == ']');
    if (depth == 0) name += c;
    depth -= static_cast<int>(opens);
  }
  std::ranges::reverse(name);
  return name.starts_with("::") ? name.substr(2) : name;
}

std::string normalize_message(std::string_view message) {
  constexpr size_t kLongest = 100;
  static const Pattern heading(R"(^(?:[IWEF]\d{4,8} [^\]]*\]|\[[\d:]+\]|\S+:\d+:) *)");
  static const Pattern quoted(R"re((^|[^\w])(?:'[^']*'|"[^"]*"))re");
  static const Pattern value(R"([^\s(=:]*/[^\s),:]+|[-+]?\b\d[\w.+-]*|\b\w+\d\w*\.\w+)");
  std::string text =
      heading.replace(heading.replace(message.substr(0, message.find('\n')), ""), "");
  text = value.replace(quoted.replace(text, R"(\1_)"), "_");
  return std::string(trim(std::string_view(text).substr(0, kLongest)));
}

std::string gist_of(const Cause& cause) {
  // A signal's explanation differs from printer to printer.
  const bool explains_signal =
      !cause.signal.empty() && cause.signal != "SIGABRT" && cause.message_file.empty();
  return explains_signal || !cause.assertion.empty() || cause.ended_from_outside()
             ? ""
             : normalize_message(cause.message);
}

}  // namespace crashfold
