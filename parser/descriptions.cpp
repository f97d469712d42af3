#include "parser/descriptions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "parser/formats/described.h"
#include "parser/markers.h"
#include "parser/signals.h"
#include "proto/error.h"
#include "proto/text.h"
#include "proto/toml_reader.h"

namespace crashfold {
namespace {

constexpr int kMostPatience = 10'000;
constexpr int kUsualPatience = 3;

/// The patterns of frames and details are often loose, so they are tried last.
constexpr std::array<std::pair<std::string_view, Piece::Kind>, 8> kLines{{
    {"head", Piece::head},
    {"header", Piece::header},
    {"section", Piece::section},
    {"end", Piece::end},
    {"filler", Piece::filler},
    {"location", Piece::location},
    {"frame", Piece::frame},
    {"detail", Piece::detail},
}};

class DescriptionReader : public TomlReader {
 public:
  DescriptionReader(std::string_view origin, bool checks_patterns)
      : TomlReader(origin), checks_patterns_(checks_patterns) {}

  void read(const toml::table& table, Printer& printer) const {
    Format& format = printer.format;
    format.unwinder = Unwinder::runtime;
    for (const auto& [key, value] : table) {
      if (key == "outermost-first") {
        printer.outermost_first = truth(value);
      } else if (key == "above") {
        printer.above = patterns(value);
      } else if (key == "ignore") {
        printer.ignored = patterns(value);
      } else if (key == "thrown") {
        format.thrown = printer.thrown = text(value);
      } else if (key == "handled") {
        printer.handled = truth(value);
      } else if (key == "adjusted") {
        printer.adjusted = truth(value);
      } else if (key == "headless") {
        printer.headless = truth(value);
      } else if (key == "stackless") {
        format.stackless = truth(value);
      } else if (key == "language") {
        format.language = one_of<Language>(value, "language");
      } else if (key == "unwinder") {
        format.unwinder = one_of<Unwinder>(value, "unwinder");
      } else if (key == "other-stacks") {
        format.other_stacks = one_of<StackRole>(value, "role of other stacks");
      } else if (std::ranges::count(kLines, key.str(), [](auto& line) { return line.first; }) ==
                 0) {
        read_common(key, value, printer,
                    "head, header, section, frame, location, detail, filler, end, above, ignore, "
                    "thrown, handled, adjusted, outermost-first, headless, "
                    "stackless, language, unwinder, other-stacks");
      }
    }
    for (const auto& [key, kind] : kLines) {
      if (!table.contains(key)) continue;
      for (LinePattern& line : patterns(table.at(key)))
        printer.lines.emplace_back(kind, std::move(line));
    }
    require(table, {"name", "markers", "frame"});
    if (!printer.headless && !table.contains("head") && !table.contains("header") &&
        !table.contains("section"))
      refuse(table.source(),
             R"(a printer needs a "head", a "header" or a "section", unless it is "headless")");
    complete(table, printer);
    formats::describe(printer, format);
  }

  void read(const toml::table& table, Death& death) const {
    for (const auto& [key, value] : table) {
      if (key == "line") {
        death.lines = patterns(value);
      } else if (key == "more") {
        death.more = patterns(value);
      } else if (key == "witness") {
        death.witness = truth(value);
      } else if (key == "needs-more") {
        death.needs_more = truth(value);
      } else if (key == "yields") {
        death.yields = truth(value);
      } else if (key == "alone") {
        death.alone = truth(value);
      } else if (key == "aftermath") {
        death.aftermath = one_of<Aftermath>(value, "aftermath");
      } else {
        read_common(key, value, death, "line, more, needs-more, witness, alone, yields, aftermath");
      }
    }
    require(table, {"name", "line"});
    if (death.alone) require(table, {"markers"});
    complete(table, death);
    death.format.unwinder = Unwinder::unknown;
    death.format.has_weak_markers = true;
    // They are read only above a stack, so the scanner needn't look for them.
    if (!death.alone) death.format.markers.clear();
  }

  [[nodiscard]] SecondaryError read_secondary(const toml::table& table) const {
    require(table, {"words"});
    const toml::node& words = table.at("words");
    if (checks_patterns_)
      for_each_item(words, [&](const toml::node& item) { (void)pattern(item); });
    SecondaryError error{Pattern(fmt::format("(?:{})", fmt::join(texts(words), ")|(?:")))};
    for (const auto& [key, value] : table) {
      if (key == "aftermath") {
        error.aftermath = one_of<Aftermath>(value, "aftermath");
      } else if (key != "words") {
        refuse(key.source(),
               fmt::format("this takes words and aftermath, and no \"{}\"", key.str()));
      }
    }
    return error;
  }

  [[nodiscard]] Wording read_wording(const toml::table& table) const {
    static constexpr std::array<std::string_view, 5> kMeanings{"nothing", "success", "verdict",
                                                               "fatal", "error"};
    require(table, {"means", "line"});
    Wording wording{static_cast<Wording::Meaning>(choice(table.at("means"), "meaning", kMeanings)),
                    patterns(table.at("line"))};
    for (const auto& [key, value] : table) {
      if (key == "fault") {
        wording.fault = text(value);
      } else if (key != "means" && key != "line") {
        refuse(key.source(),
               fmt::format("this takes means, line and fault, and no \"{}\"", key.str()));
      }
    }
    return wording;
  }

 private:
  void read_common(const toml::key& key, const toml::node& value, Description& description,
                   std::string_view other_keys) const {
    if (key == "name") {
      description.name = text(value);
    } else if (key == "markers") {
      description.markers = texts(value);
      for (const std::string& marker : description.markers) {
        if (const std::string problem = problem_of_marker(marker); !problem.empty())
          refuse(value.source(), problem);
      }
    } else if (key == "signal") {
      description.cause.signal = signal_spelt(text(value));
      if (description.cause.signal.empty())
        refuse(value.source(), R"(expected a signal, such as "SIGABRT")");
    } else if (key == "fault") {
      description.cause.fault = text(value);
    } else if (key != "patience") {
      refuse(key.source(),
             fmt::format(
                 "there is no \"{}\" here; it takes name, markers, {}, signal, fault and patience",
                 key.str(), other_keys));
    }
  }

  void complete(const toml::table& table, Description& description) const {
    Format& format = description.format;
    format.name = description.name;
    format.markers.assign(description.markers.begin(), description.markers.end());
    format.patience =
        table.contains("patience") ? number(table.at("patience"), kMostPatience) : kUsualPatience;
  }

  void require(const toml::table& table, std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
      if (!table.contains(key)) refuse(table.source(), fmt::format("this needs \"{}\"", key));
    }
  }

  static void for_each_item(const toml::node& value, const auto& visit) {
    if (!value.is_array() || value.as_array()->empty()) return visit(value);
    for (const toml::node& item : *value.as_array()) visit(item);
  }

  [[nodiscard]] std::vector<LinePattern> patterns(const toml::node& value) const {
    std::vector<LinePattern> result;
    for_each_item(value, [&](const toml::node& item) {
      const LinePattern& pattern = result.emplace_back(text(item));
      try {
        if (checks_patterns_) pattern.check();
      } catch (const Error& error) {
        refuse(item.source(), error.what());
      }
    });
    return result;
  }

  template <typename Enum>
  [[nodiscard]] Enum one_of(const toml::node& value, std::string_view what) const {
    return static_cast<Enum>(choice(value, what, names_of(Enum())));
  }

  bool checks_patterns_;
};

}  // namespace

void Descriptions::read(std::string_view toml, std::string_view origin, bool checks_patterns) {
  static constexpr std::array<std::string_view, 4> kKinds{"printer", "death", "secondary",
                                                          "wording"};
  const DescriptionReader reader(origin, checks_patterns);
  reader.read_tables(toml, kKinds, [&](std::string_view kind, const toml::table& table) {
    if (kind == "printer") reader.read(table, printers.emplace_back());
    if (kind == "death") reader.read(table, deaths.emplace_back());
    if (kind == "secondary") secondary_errors.push_back(reader.read_secondary(table));
    if (kind == "wording") wordings.push_back(reader.read_wording(table));
  });
}

}  // namespace crashfold
