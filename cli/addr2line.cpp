#include <unistd.h>

#include <unordered_map>

#include "cli/command.h"
#include "cli/console.h"
#include "proto/error.h"
#include "proto/text.h"
#include "symbolizer/demangle.h"
#include "symbolizer/locate.h"
#include "symbolizer/parallel.h"

namespace crashfold::cli {
namespace {

constexpr size_t kInputSize = 1 << 20;  // What is read, and so answered, at a time.
constexpr size_t kOutputSize = 1 << 16;
constexpr size_t kSlices = 64;

struct Options {
  std::string exe = "a.out";
  bool addresses = false;
  bool functions = false;
  bool inlines = false;
  bool demangle = false;
  bool pretty = false;
  bool basenames = false;
  std::vector<std::string> words;
  Settings settings;

  void declare(Flags& flags) {
    flags.option("-e,--exe", "ELF", exe, "The executable, library or debug file (default: a.out)");
    flags.flag("-a,--addresses", addresses, "Show each address before its answer");
    flags.flag("-f,--functions", functions, "Show function names");
    flags.flag("-i,--inlines", inlines, "Show the callers of inlined functions too");
    flags.flag("-C,--demangle", demangle, "Demangle function names");
    flags.flag("-p,--pretty-print", pretty, "Put each function and its place on one line");
    flags.flag("-s,--basenames", basenames, "Leave out the folders of source files");
    flags.positional("ADDRESS", words, "In hex. With none, they are read from standard input");
    flags.settings(settings, {});
  }
};

/// Lays answers out as GNU addr2line does.
class Printer {
 public:
  Printer(const Options& options, const Image& image) : options_(options), image_(image) {}

  /// The text is valid until the next call.
  std::string_view answer(std::optional<Address> address) {
    text_.clear();
    if (options_.addresses) {
      text_ = fmt::format("{:#0{}x}", address.value_or(0), 2 + 2 * image_.identity().address_size);
      text_ += options_.pretty ? ": " : "\n";
    }
    const InlineChain chain = address ? image_.lookup(*address) : InlineChain{};
    if (chain.empty()) {
      if (options_.functions) text_ += options_.pretty ? "?? " : "??\n";
      return text_ += "??:0\n";
    }
    for (size_t depth = 0; depth < (options_.inlines ? chain.size() : 1); ++depth) {
      if (depth > 0 && options_.pretty) text_ += " (inlined by) ";
      add(chain[depth]);
    }
    return text_;
  }

 private:
  void add(const Location& location) {
    if (options_.functions) {
      text_ += location.function.empty() ? "??" : spelled(location.function);
      text_ += options_.pretty ? " at " : "\n";
    }
    const std::string_view file = location.file.empty() ? "??" : location.file;
    text_ += options_.basenames ? file_name(file) : file;
    text_ += ':';
    text_ += location.line == 0 ? "?" : std::to_string(location.line);
    text_ += '\n';
  }

  std::string_view spelled(std::string_view function) {
    if (!options_.demangle || !is_mangled(function)) return function;
    const auto [known, is_new] = demangled_.try_emplace(function.data());
    if (is_new) known->second = demangle(function);
    return known->second ? *known->second : function;
  }

  const Options& options_;
  const Image& image_;
  std::string text_;
  std::unordered_map<const char*, std::optional<std::string>> demangled_;
};

/// Answers in the order asked. What isn't an address is answered as an unknown one, which programs
/// that drive addr2line rely on to find the end of an answer.
void answer_all(const Options& options, const Image& image,
                const std::vector<std::string_view>& words) {
  std::vector<std::pair<std::optional<Address>, size_t>> sorted;
  sorted.reserve(words.size());
  for (const std::string_view word : words) sorted.emplace_back(parse_hex(word), sorted.size());
  // Neighbours share a unit and most of their names, so each core takes a slice of the code.
  std::ranges::sort(sorted);
  std::vector<std::string> answers(words.size());
  const size_t slices = std::min(kSlices, words.size());
  in_parallel(slices, [&](size_t slice) {
    Printer printer(options, image);
    for (size_t at = words.size() * slice / slices; at < words.size() * (slice + 1) / slices;
         ++at) {
      answers[sorted[at].second] = printer.answer(sorted[at].first);
    }
  });
  std::string text;
  for (const std::string& answer : answers) {
    text += answer;
    if (text.size() < kOutputSize) continue;
    print(text);
    text.clear();
  }
  print(text);
}

/// Answers the lines that have arrived before it waits for more.
void answer_input(const Options& options, const Image& image) {
  std::string buffer(kInputSize, '\0');
  size_t held = 0;
  for (bool at_end = false; !at_end;) {
    if (held == buffer.size()) fail("standard input: a line of over {} bytes is no address", held);
    const size_t size = read_some(STDIN_FILENO, std::span(buffer).subspan(held), "standard input");
    at_end = size == 0;
    std::vector<std::string_view> lines = split({buffer.data(), held + size}, '\n');
    const std::string unfinished(lines.back());
    if (!at_end || unfinished.empty()) lines.pop_back();
    for (std::string_view& line : lines) line = trim(line.substr(0, line.find('\r')));
    answer_all(options, image, lines);
    held = unfinished.copy(buffer.data(), unfinished.size());
  }
}

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  for (const std::string& word : options.words) {
    if (!parse_hex(word)) fail("\"{}\" is not an address. Give it in hex, such as 0x1c41", word);
  }
  const OpenedImage opened = open_image(options.settings.symbols, options.exe);
  if (!opened.image) fail("{}. Name the executable or library with -e", opened.failure);
  if (!opened.skipped_debug_file.empty()) {
    warn(opened.skipped_debug_file + ". Point to the right debug file with --debug-dir");
  }
  if (options.words.empty()) {
    answer_input(options, *opened.image);
  } else {
    answer_all(options, *opened.image, {options.words.begin(), options.words.end()});
  }
  if (const std::string damage = opened.image->damage(); !damage.empty()) {
    warn(fmt::format("{}: unreadable debug info ({}), so lines may be missing", options.exe,
                     damage));
  }
  return kDone;
}

}  // namespace

const Command kAddr2line{"addr2line", "Turn addresses in one binary into functions and lines", R"(
  crashfold addr2line -e libmesh.so -Cfip 0x1c41
  crashfold addr2line -e server --debug-dir symbols -afiC < addresses.txt
)",
                         run};

}  // namespace crashfold::cli
