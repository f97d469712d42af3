//   ________ test_refine ________                 KeyError     Traceback (most recent call last)
//       def test_refine():                        Cell In[3], line 2
//   >       refine(grid)                          ----> 2 refine(grid)
//   test_grid.py:8:                               File ~/grid.py:31, in refine(grid)
//   grid.py:31: in refine
//   E   KeyError: 'cell'

#include "parser/formats/python_tools.h"

#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool is_frame(Piece& piece, std::string_view name, std::string_view file, std::string_view line,
              size_t column = 0) {
  piece.content.function = piece.content.name = name.empty() ? "<module>" : name;
  set_source(piece.content, file, line);
  return piece.is(Piece::frame, column, Piece::open);
}

bool awaits_location(const Trace& trace) {
  return !trace.frames().empty() && trace.frames().back().file.empty();
}

}  // namespace

/// The test's name is kept as the thread's.
bool is_pytest(const Trace& trace) { return !trace.crash.thread.empty(); }

bool read_pytest(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern title(R"(_{3,} ((?:test|Test|ERROR )\S*.*?) _{3,}$)");
  static const Pattern short_frame(R"((\S+\.pyx?):(\d+): in (\S+)$)");
  static const Pattern definition(R"(^\s+(?:async )?def (\w+)\()");
  static const Pattern location(R"(^\s*(\S+\.py):(\d+):(?: ([\w.]+))?$)");
  static const Pattern error(R"(^\s*E {3,}(?:([\w.]+)(?:: (.*))?|(assert .*))$)");
  static const Pattern end(R"(^\s*(?:={3,} |-{3,} Captured ))");
  if (const Match found = title.search(line)) {
    piece.test = piece.thread = found[1];
    return piece.is(Piece::head, found.start);
  }
  if (const Match found = short_frame.search(line)) {
    piece.begins = open != nullptr && !open->sections.back().cause.exception.empty();
    return is_frame(piece, found[3], found[1], found[2], found.start);
  }
  if (open == nullptr) return false;
  if (const Match found = error.search(line);
      found && open->sections.back().cause.exception.empty()) {
    piece.cause.exception = found[3].empty() ? found[1] : "AssertionError";
    piece.cause.message = std::max(found[2], found[3]);
    piece.guessed = true;
    return piece.is(Piece::detail, 0, Piece::open);
  }
  if (!is_pytest(*open)) return false;
  // The long layout marks the statement, and the short one has it below the position.
  const std::string_view text = trim_left(line);
  if (text.starts_with(">  ") || (open->last_kind == Piece::frame && open->strays == 0 &&
                                  !awaits_location(*open) && line.starts_with("    "))) {
    piece.content.statement =
        trim(text.substr(text.starts_with('>') ? 1 : 0)).substr(0, kLongestStatement);
    piece.guessed = true;
    return piece.is(Piece::filler);
  }
  // In the long layout, a function's source comes before its position.
  if (const Match found = definition.search(line); found && !awaits_location(*open)) {
    return is_frame(piece, found[1], "", "");
  }
  if (const Match found = location.search(line)) {
    if (!awaits_location(*open)) return is_frame(piece, "", found[1], found[2]);
    set_source(piece.content, found[1], found[2]);
    return piece.is(Piece::location);
  }
  return end.occurs_in(line) && piece.is(Piece::end);
}

bool read_ipython(std::string_view line, const Trace& open, Piece& piece) {
  static const Pattern current(
      R"(^\s*(?:File ([^"]+?):(\d+)(?:, in (?:[^\s(]+\.)?([\w<>]+).*)?|((?:Cell|Input) In ?\[\d+\])(?:, line (\d+))?(?:, in (?:<cell .*|(?:[^\s(]+\.)?([\w<>]+).*))?)$)");
  static const Pattern older(
      R"(^\s*((?:\S+|(?:[/~]|[A-Za-z]:\\).*)\.pyx?|<ipython-input-\S+>|<timed \w+>) in(?: <cell .*| (?:[^\s(]+\.)?([\w<>]+|\?)(?:\(.*)?| ?\(\))?$)");
  static const Pattern arrow(R"(^\s*-+> *(\d+)(?: +(.*))?$)");
  if (!open.has_head || !open.sections.back().cause.exception.empty()) return false;
  if (const Match found = current.search(line)) {
    return is_frame(piece, std::max(found[3], found[6]), std::max(found[1], found[4]),
                    std::max(found[2], found[5]));
  }
  if (const Match found = older.search(line)) return is_frame(piece, found[2], found[1], "");
  const Match found = arrow.search(line);
  if (!found || open.frames().empty()) return false;
  piece.content.statement = found[2].substr(0, kLongestStatement);
  set_source(piece.content, open.frames().back().file, found[1]);
  return piece.is(Piece::location);
}

bool read_rich(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern top(R"((?:╭|┌|\+)(?:─|-)+ Traceback \(most recent call last\) (?:─|-))");
  static const Pattern bottom(R"(^\s*(?:╰|└|\+-)(?:─|-)+(?:╯|┘|\+)$)");
  static const Pattern row(R"(^\s*(?:│|\|) (.*?) *(?:│|\|)?$)");
  static const Pattern title(R"(^(.+):(\d+) ?in ?([\w<>]+)$)");
  static const Pattern marked(R"(^(?:❱|>) +\d+ (?:│| )*(.*))");
  static const Pattern other(R"(^(?: |│|╭|╰|in |\d+ (?:│| )))");
  if (const Match found = contains(line, " Traceback (most") ? top.search(line) : Match()) {
    const bool is_chained = open != nullptr && open->sections.size() > 1 && open->frames().empty();
    return piece.is(is_chained ? Piece::filler : Piece::head, found.start);
  }
  if (open == nullptr || !open->sections.back().cause.exception.empty() ||
      !top.occurs_in(std::string_view(open->crash.text).substr(0, 1024)))
    return false;
  if (bottom.occurs_in(line)) {
    piece.label = kBelowBox;
    return piece.is(Piece::filler);
  }
  const Match inside = row.search(line);
  if (!inside) return false;
  if (const Match found = marked.search(inside[1]))
    piece.content.statement = found[1].substr(0, kLongestStatement);
  if (inside[1].empty() || !piece.content.statement.empty() ||
      (open->carried.empty() && other.occurs_in(inside[1])))
    return piece.is(Piece::filler);
  // A long path is folded to the box's width.
  std::string whole = open->carried + std::string(inside[1]);
  if (const Match found = title.search(whole))
    return is_frame(piece, found[3], found[1], found[2]) && piece.is(Piece::frame);
  if (whole.size() < 4 * kLongestStatement) piece.label = std::move(whole);
  return piece.is(Piece::filler);
}

}  // namespace crashfold::formats
