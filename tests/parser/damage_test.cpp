// Prints random stacks in every format, damages them in every way, and reads them back.

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "proto/pattern.h"
#include "tests/parser/parse.h"
#include "tests/parser/printers.h"

namespace crashfold::test {
namespace {

constexpr unsigned kSeeds = 12;

using Text = const std::string&;

std::vector<std::string_view> lines_of(Text text) {
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  return lines;
}

/// In `layout`, {0} is the line, {1} its number and {2} a second that changes.
auto each_line(std::string_view layout) {
  return [layout](Text text) {
    std::string result;
    for (int number = 98; const std::string_view line : lines_of(text)) {
      result += fmt::format(fmt::runtime(layout), line, number, 10 + number / 3 % 50) + '\n';
      ++number;
    }
    return result;
  };
}

std::string replaced(std::string text, std::initializer_list<std::array<const char*, 2>> rewrites) {
  for (const auto& [from, to] : rewrites) text = Pattern(from).replace(text, to);
  return text;
}

std::string escaped(Text text) {
  return replaced(text,
                  {{"\"", R"(\\")"}, {"\n", R"(\\n)"}, {"\t", R"(\\t)"}, {"<", R"(\\u003c)"}});
}

auto each_line_escaped(std::string_view layout) {
  return [layout](Text text) {
    std::string result;
    for (const std::string_view line : lines_of(text)) {
      result += fmt::format(fmt::runtime(layout), escaped(std::string(line))) + '\n';
    }
    return result;
  };
}

auto hard_wrapped(size_t width) {
  return [width](Text text) {
    std::string result;
    for (std::string_view line : lines_of(text)) {
      for (; line.size() > width; line.remove_prefix(width))
        result.append(line.substr(0, width)) += '\n';
      result.append(line) += '\n';
    }
    return result;
  };
}

std::string mailed(Text text) {
  constexpr size_t kWidth = 72;
  std::string result = "Someone wrote:\n";
  for (std::string_view line : lines_of(text)) {
    while (line.size() > kWidth) {
      size_t blank = line.rfind(' ', kWidth);
      if (blank == std::string_view::npos || trim(line.substr(0, blank)).empty())
        blank = line.find(' ', kWidth);
      if (blank == std::string_view::npos) break;
      result += fmt::format("> {}\n", trim_right(line.substr(0, blank)));
      line = trim_left(line.substr(blank));
    }
    result += fmt::format("> {}\n", line);
  }
  return result;
}

/// A log line after each frame or so, though never between a frame and its own second line.
std::string interrupted(Text text) {
  std::string result;
  const std::vector<std::string_view> lines = lines_of(text);
  for (size_t i = 0; i < lines.size(); ++i) {
    result.append(lines[i]) += '\n';
    if (i > 3 && i % 4 == 0) result += "INFO heartbeat sent, 3 peers alive\n";
  }
  return result;
}

const std::map<std::string, std::function<std::string(Text)>> kDamage{
    {"other text", [](Text t) { return "It fails like this:\n```\n" + t + "```\nAny idea?\n"; }},
    {"CRLF and a BOM", [](Text t) { return "\xef\xbb\xbf" + replaced(t, {{"\n", "\r\n"}}); }},
    {"colours", each_line("\x1b[1;31m{0}\x1b[0m")},
    {"colours inside",
     [](Text t) { return replaced(t, {{"(0x[0-9a-f]+|[a-z]+_[a-z]+)", "\x1b[34m\\1\x1b[m"}}); }},
    {"blank lines", each_line("{0}\n")},
    {"trailing blanks", each_line("{0}  ")},
    {"indented", each_line("    {0}")},
    {"quoted", each_line("> > {0}")},
    {"GitHub Actions", each_line("build\tRun tests\t2026-03-01T12:00:{2}.{1}4567Z {0}")},
    {"Jenkins", each_line("12:00:{2}  {0}")},
    {"Taskcluster",
     each_line("[task 2026-03-01T12:00:{2}.{1}Z] 12:00:{2}     INFO - GECKO(816) | {0}")},
    {"docker compose", each_line("solver-1  | {0}")},
    {"kubectl", each_line("[pod/solver-7d9f8/main] 2026-03-01T12:00:{2}.{1}000000Z {0}")},
    {"container runtime", each_line("2026-03-01T12:00:{2}.{1}000000Z stderr F {0}")},
    {"journalctl", each_line("Mar 01 12:00:{2} node07 solve[4242]: {0}")},
    {"srun", each_line(" 17: {0}")},
    {"mpirun", each_line("Sun Mar  1 12:00:{2} 2026[1,17]<stderr>:{0}")},
    {"torchrun", each_line("[default3]:[rank3]: {0}")},
    {"a counter", each_line("{1:5} | {0}")},
    {"an unheard-of prefix", each_line("<<w7 ~ {2}.{1}000>> {0}")},
    {"escaped", [](Text t) { return "error = b'" + escaped(t) + "'\n"; }},
    {"syslog",
     [](Text t) {
       return "Mar  1 12:00:01 node07 solve: " + replaced(t, {{"\n", "#012"}, {"\t", "#011"}}) +
              "\n";
     }},
    {"a JSON record",
     [](Text t) { return R"({"level":"error","stack":")" + escaped(t) + "\",\"n\":1}\n"; }},
    {"docker's JSON",
     each_line_escaped(R"({{"log":"{}\n","stream":"stderr","time":"2026-03-01T12:00:00Z"}})")},
    {"a notebook", each_line_escaped(R"(      "{}\n",)")},
    {"HTML",
     [](Text t) {
       return "<pre>" +
              replaced(t, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) +
              "</pre>\n";
     }},
    {"wrapped at 80", hard_wrapped(80)},
    {"wrapped at 61", hard_wrapped(61)},
    {"mailed", mailed},
    {"flattened", [](Text t) { return "It prints: " + replaced(t, {{R"(\s+)", " "}}) + "\n"; }},
    {"other lines between", interrupted},
};

/// All that a crash's group and lines depend on.
std::string essence(const Crash& crash) {
  std::string text =
      fmt::format("{} {} {} {}:", crash.format, crash.signal, crash.exception, crash.assertion);
  for (const Frame& frame : crash.frames) {
    text += fmt::format(" {}|{}{}|{}:{}|{:x}", frame.module, frame.symbol, frame.name, frame.file,
                        frame.line, frame.address.value_or(frame.offset.value_or(0)));
  }
  std::erase(text, ' ');
  return text;
}

std::string sorted_lines(std::vector<std::string> lines) {
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string essences(Text text) {
  std::vector<std::string> all;
  for (const Crash& crash : parse(text).crashes) all.push_back(essence(crash));
  return sorted_lines(all);
}

void for_each_printing(const std::function<void(const Printer&, std::mt19937&)>& check) {
  for (const Printer& printer : kPrinters) {
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
      std::mt19937 random(seed);
      INFO(printer.format, " #", &printer - kPrinters.data(), ", seed ", seed);
      check(printer, random);
    }
  }
}

TEST_CASE("every format's stack is read back as it was printed") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    const Process process = random_process(random);
    const Crash crash = parse_one(printer.print(process));
    CHECK(crash.format == printer.format);
    CHECK_FALSE((crash.head_missing || crash.tail_missing));
    REQUIRE(crash.frames.size() == process.calls.size());
    for (size_t i = 0; i < crash.frames.size(); ++i) {
      CHECK_CONTAINS(crash.frames[i].symbol + crash.frames[i].name, process.calls[i].name);
      if (contains(printer.frame, "{3}")) CHECK(crash.frames[i].line == process.calls[i].line);
    }
  });
}

TEST_CASE("no damage changes what is read") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    const std::string clean = printer.print(random_process(random));
    const std::string expected = essence(parse_one(clean));
    for (const auto& [name, damage] : kDamage) {
      CHECK_MESSAGE(essences(damage(clean)) == expected, "damage: ", name, "\n", damage(clean));
    }
  });
}

TEST_CASE("traces that follow one another stay apart") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    const std::string first = printer.print(random_process(random));
    const Printer& other = random() % 2 == 0 ? printer : kPrinters[random() % kPrinters.size()];
    const std::string second = other.print(random_process(random));
    const std::string between = &other == &printer ? "" : "next job\nstarts\nright\nhere\n";
    const std::string expected = sorted_lines({essences(first), essences(second)});
    CHECK_MESSAGE(essences(first + between + second) == expected, first, between, second);
  });
}

std::string shuffled_together(std::vector<std::string> texts, std::mt19937& random) {
  std::string mixed;
  while (!texts.empty()) {
    std::string& text = texts[random() % texts.size()];
    const size_t end = text.find('\n') + 1;
    mixed += text.substr(0, end);
    text.erase(0, end);
    std::erase(texts, "");
  }
  return mixed;
}

TEST_CASE("labelled ranks that print at once are told apart") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    const std::array<std::string, 3> layouts{"{}: {{0}}", "[rank{}]: {{0}}",
                                             "[1,{}]<stderr>:{{0}}"};
    const std::string& layout = layouts[random() % layouts.size()];
    std::vector<std::string> texts;
    std::vector<std::string> expected;
    for (int rank = 8; rank < 13; ++rank) {
      const std::string clean = printer.print(random_process(random));
      expected.push_back(essence(parse_one(clean)));
      texts.push_back(each_line(fmt::format(fmt::runtime(layout), rank))(clean));
    }
    const std::string mixed = shuffled_together(texts, random);
    CHECK_MESSAGE(essences(mixed) == sorted_lines(expected), mixed);
  });
}

TEST_CASE("unlabelled ranks are never spliced without a warning") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    // JavaScript prints a stack in one write, which nothing can come into.
    if (printer.format == "v8" || printer.format == "spidermonkey") return;
    std::vector<Process> processes{random_process(random), random_process(random),
                                   random_process(random)};
    std::vector<std::string> texts;
    texts.reserve(processes.size());
    for (const Process& process : processes) texts.push_back(printer.print(process));
    // They start together, as ranks that hit one bug do.
    std::string mixed;
    for (std::string& text : texts) {
      mixed += text.substr(0, text.find('\n') + 1);
      text.erase(0, text.find('\n') + 1);
    }
    mixed += shuffled_together(texts, random);
    for (const Crash& crash : parse(mixed).crashes) {
      const auto holds_all = [&](const Process& process) {
        return std::ranges::all_of(crash.frames, [&](const Frame& frame) {
          return std::ranges::any_of(process.calls, [&](const Call& call) {
            return contains(frame.symbol + frame.name, call.name);
          });
        });
      };
      CHECK_MESSAGE((std::ranges::any_of(processes, holds_all) || !crash.warnings.empty()), mixed);
    }
  });
}

TEST_CASE("a trace that has lost its head is read, and marked") {
  for_each_printing([](const Printer& printer, std::mt19937& random) {
    const Process process = random_process(random);
    const std::string clean = printer.print(process);
    const size_t lost = lines_of(printer.head).size() + 2 * lines_of(printer.frame).size();
    const Crash crash = parse_one(clean.substr(lines_of(clean)[lost].data() - clean.data()));
    // Rust's first frame is only a numbered name, until the position below it has been seen.
    CHECK(crash.frames.size() == process.calls.size() - (printer.format == "rust" ? 3 : 2));
    // glibc's frames have neither numbers nor a heading of their own.
    CHECK(crash.head_missing == (printer.format != "glibc"));
  });
}

}  // namespace
}  // namespace crashfold::test
