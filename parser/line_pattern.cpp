#include "parser/line_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <mutex>
#include <utility>

#include "parser/formats/native_frame.h"
#include "parser/signals.h"
#include "proto/error.h"
#include "proto/message.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using Text = std::string_view;

bool is_about_a_frame(const Piece& piece) {
  return piece.kind == Piece::frame || piece.kind == Piece::location;
}

std::optional<Address> hex_or_decimal(Text text) {
  return text.starts_with("0x") ? parse_hex(text) : parse_number<Address>(text);
}

/// Python and torchrun give a signal as a negative status, and shells add 128 to it.
void set_status(Piece& piece, Text text) {
  constexpr std::array kSignalsOfShells{132, 134, 135, 136, 137, 139, 143};
  const std::int64_t status = parse_number(text).value_or(0);
  if (status < 0 || std::ranges::count(kSignalsOfShells, status) > 0) {
    piece.cause.signal = signal_name(status < 0 ? -status : status - 128);
  } else {
    piece.cause.code = "exit status " + std::string(text);
  }
}

struct Group {
  Text name;
  void (*set)(Piece& piece, Text text);
};

constexpr std::array kGroups{
    Group{"index", [](Piece& p, Text t) { p.index = parse_number<int>(t); }},
    Group{"function", [](Piece& p, Text t) { formats::set_symbol(p.content, t); }},
    Group{"function_offset", [](Piece& p, Text t) { p.content.symbol_offset = hex_or_decimal(t); }},
    Group{"module", [](Piece& p, Text t) { p.content.module = t; }},
    Group{"offset", [](Piece& p, Text t) { p.content.offset = parse_hex(t); }},
    Group{"address", [](Piece& p, Text t) { p.content.address = parse_hex(t); }},
    Group{"build_id", [](Piece& p, Text t) { p.content.build_id = t; }},
    Group{"file", [](Piece& p, Text t) { formats::set_source(p.content, t, ""); }},
    Group{"line",
          [](Piece& p, Text t) { p.content.line = parse_number<std::uint32_t>(t).value_or(0); }},
    Group{"glibc", [](Piece& p, Text t) { formats::read_glibc_frame(t, p.content); }},
    Group{"label", [](Piece& p, Text t) { p.label = t; }},
    Group{"crashing", [](Piece& p, Text) { p.crashing = true; }},
    Group{"signal", [](Piece& p, Text t) { p.cause.signal = signal_spelt(t); }},
    Group{"status", set_status},
    Group{"code", [](Piece& p, Text t) { p.cause.code = t; }},
    Group{"xid", [](Piece& p, Text t) { p.cause.code = "Xid " + std::string(t); }},
    Group{"fault", [](Piece& p, Text t) { p.cause.fault = t; }},
    Group{"fault_address",
          [](Piece& p, Text t) { p.cause.fault_address = parse_hex(t).value_or(0); }},
    Group{"exception", [](Piece& p, Text t) { p.cause.exception = t; }},
    Group{"assertion", [](Piece& p, Text t) { p.cause.assertion = t; }},
    Group{"message", [](Piece& p, Text t) { p.cause.message = t; }},
    Group{"host", [](Piece& p, Text t) { p.host = t; }},
    Group{"pid",
          [](Piece& p, Text t) {
            if (parse_number(t) > 0) p.pid = parse_number(t);
          }},
    Group{"rank", [](Piece& p, Text t) { p.ranks = t; }},
    Group{"job", [](Piece& p, Text t) { p.job = t; }},
    Group{"step", [](Piece& p, Text t) { p.step = t; }},
    Group{"program", [](Piece& p, Text t) { p.program = t; }},
    Group{"thread", [](Piece& p, Text t) { p.thread = t; }},
    Group{"test", [](Piece& p, Text t) { p.test = t; }},
    // Where the module's code is mapped, for a line that gives an address but no offset.
    Group{"base",
          [](Piece& p, Text t) {
            if (!p.content.offset)
              p.content.offset = p.content.address.value_or(0) - parse_hex(t).value_or(0);
          }},
};

/// In a line that is no frame, a function and a file say where the message was raised.
void move_place_to_cause(Piece& piece) {
  const Frame place = std::exchange(piece.content, {});
  piece.cause.message_file = place.file;
  piece.cause.message_line = place.file.empty() ? 0 : place.line;
  piece.cause.message_function =
      place.offset && !place.module.empty()
          ? fmt::format("{}+{:#x}", file_name(place.module), *place.offset)
      : place.symbol.empty() ? ""
                             : bare_name(place.symbol);
}

}  // namespace

struct LinePattern::Compiled {
  std::once_flag once;
  std::optional<Pattern> above;
  std::optional<Pattern> line;
  std::vector<const Group*> groups;  ///< Null for a group with no name.
};

LinePattern::LinePattern(std::string expression)
    : expression_(std::move(expression)), compiled_(std::make_shared<Compiled>()) {}

const LinePattern::Compiled& LinePattern::compiled() const {
  std::call_once(compiled_->once, [&] {
    Text own = expression_;
    if (const size_t at = own.find("\\n"); at != Text::npos) {
      compiled_->above.emplace(own.substr(0, at));
      own.remove_prefix(at + 2);
    }
    for (const std::string& name : compiled_->line.emplace(own).group_names()) {
      const auto* group = std::ranges::find(kGroups, name, &Group::name);
      if (group == kGroups.end() && !name.empty()) {
        std::vector<Text> known;
        known.reserve(std::size(kGroups));
        for (const Group& other : kGroups) known.push_back(other.name);
        fail("a pattern has no group \"{}\"; it takes {}", name, fmt::join(known, ", "));
      }
      compiled_->groups.push_back(name.empty() ? nullptr : group);
    }
  });
  return *compiled_;
}

void LinePattern::check() const {
  const Compiled& pattern = compiled();
  if (!pattern.above && pattern.line->occurs_in(""))
    fail("the pattern '{}' matches any line", expression_);
}

bool LinePattern::read(Text line, Text above, Piece::Kind kind, Piece& piece) const {
  const Compiled& pattern = compiled();
  if ((pattern.above && !pattern.above->occurs_in(above)) || !pattern.line->occurs_in(line))
    return false;
  boost::container::small_vector<Text, 16> found(pattern.groups.size());
  pattern.line->search(line, {found.data(), found.size()});
  const auto start = static_cast<size_t>(found[0].data() - line.data());
  piece.is(kind, trim(line.substr(0, start)).empty() ? 0 : start);
  for (size_t i = 1; i < found.size(); ++i) {
    if (pattern.groups[i] != nullptr && !found[i].empty()) pattern.groups[i]->set(piece, found[i]);
  }
  if (!is_about_a_frame(piece)) move_place_to_cause(piece);
  return true;
}

Text line_above(const Trace* trace) {
  if (trace == nullptr || trace->strays > 0 || trace->crash.text.empty()) return "";
  const Text text(trace->crash.text.data(), trace->crash.text.size() - 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace crashfold
