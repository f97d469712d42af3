#include "report/markup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "proto/pattern.h"
#include "proto/text.h"
#include "report/terminal.h"

namespace crashfold::embedded {
std::string_view report_css();
}

namespace crashfold::report {
namespace {

using Text = std::string_view;
using Items = std::span<const std::string>;

constexpr size_t kNoLimit = std::string::npos;

std::string lines_of(Text raw) {
  std::string text = printable(raw);
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

std::string plain_paragraph(Text marked) { return fmt::format("{}\n\n", marked); }

std::string dashed_list(Items items) { return fmt::format("- {}\n\n", fmt::join(items, "\n- ")); }

/// A run of backticks that `text` can't close.
std::string backticks(Text text, size_t fewest) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    fewest = std::max(fewest, run + 1);
  }
  std::string ticks(fewest, '`');
  return ticks;
}

std::string code_span(Text raw) {
  const std::string text = one_line(raw);
  // Two runs with nothing between them would be one, and open a span instead of closing it.
  const char* padding = text.empty() || contains(text, "`") ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", backticks(text, 1), padding, text);
}

constexpr Dialect kMarkdown{
    .body_limit = 65'536,
    .code = code_span,
    .strong = [](Text marked) { return fmt::format("**{}**", marked); },
    .link = [](Text marked, Text url) { return fmt::format("[{}]({})", marked, url); },
    .heading = [](int level,
                  Text marked) { return fmt::format("{:#>{}} {}\n\n", "", level, marked); },
    .paragraph = plain_paragraph,
    .list = dashed_list,
    .listing =
        [](Text raw) {
          const std::string text = lines_of(raw);
          return fmt::format("{0}text\n{1}\n{0}\n\n", backticks(text, 3), text);
        },
    .aside =
        [](Text title, Text blocks) {
          return fmt::format("<details>\n<summary>{}</summary>\n\n{}</details>\n\n", title, blocks);
        },
};

/// Jira reads effects, links, emoticons and issue keys inside {{monospace}} too.
std::string jira_code(Text raw) {
  static const Pattern active(R"([-{}\[\]|*_+^~?!#()]|:(?:/|[DPp]\b))");
  const std::string line = one_line(raw);
  std::string text;
  for (const char c : trim(line)) {
    // No backslash escapes these. An entity's semicolon makes no emoticon, as ")" is escaped.
    text += c == '\\' || c == '&' || c == '@' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  static const Pattern entity(R"(&\\#(\d+;))");
  text = entity.replace(active.replace(text, R"(\\\0)"), R"(&#\1)");
  return text.empty() ? "(empty)" : fmt::format("{{{{{}}}}}", text);
}

std::string jira_heading(int level, Text marked) {
  return fmt::format("h{}. {}\n\n", level, marked);
}

constexpr Dialect kJira{
    .body_limit = 32'767,
    .code = jira_code,
    .strong = [](Text marked) { return fmt::format("*{}*", marked); },
    .link = [](Text marked, Text url) { return fmt::format("[{}|{}]", marked, url); },
    .heading = jira_heading,
    .paragraph = plain_paragraph,
    .list = [](Items items) { return fmt::format("* {}\n\n", fmt::join(items, "\n* ")); },
    .listing =
        [](Text raw) {
          // Nothing escapes the closing tag, so a blank has to break it.
          static const Pattern tag(R"((?i)\{(noformat))");
          return "{noformat}\n" + tag.replace(lines_of(raw), R"({ \1)") + "\n{noformat}\n\n";
        },
    .aside = [](Text title, Text blocks) { return jira_heading(2, title).append(blocks); },
};

std::string underlined(int level, Text marked) {
  constexpr size_t kWidth = 80;
  const std::string rule(std::min(columns(marked), kWidth), level == 1 ? '=' : '-');
  return fmt::format("{}\n{}\n\n", marked, rule);
}

constexpr Dialect kText{
    .body_limit = kNoLimit,
    .code = one_line,
    .strong = [](Text marked) { return std::string(marked); },
    .link = [](Text marked, Text url) { return fmt::format("{} <{}>", marked, url); },
    .heading = underlined,
    .paragraph = plain_paragraph,
    .list = dashed_list,
    .listing =
        [](Text raw) {
          return fmt::format("    {}\n\n", fmt::join(split(lines_of(raw), '\n'), "\n    "));
        },
    .aside = [](Text title, Text blocks) { return underlined(2, title).append(blocks); },
};

/// Most Bugzillas show plain text, and some Markdown. Backticks and indents are safe in both.
constexpr Dialect kBugzilla = [] {
  Dialect dialect = kText;
  dialect.body_limit = 65'535;
  dialect.code = code_span;
  return dialect;
}();

std::string html_text(Text text) {
  std::string escaped;
  for (const char c : text) {
    escaped += contains("<>&\"'", {&c, 1}) ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string html_listing(Text raw) {
  static const Pattern marked_line(R"((?m)^ *&#62; +\d+ .*$)");
  return fmt::format("<pre>\n{}</pre>\n\n",
                     marked_line.replace(html_text(lines_of(raw)), R"(<mark>\0</mark>)"));
}

constexpr Dialect kHtml{
    .body_limit = kNoLimit,
    .code = [](Text raw) { return fmt::format("<code>{}</code>", html_text(one_line(raw))); },
    .strong = [](Text marked) { return fmt::format("<b>{}</b>", marked); },
    .link = [](Text marked,
               Text url) { return fmt::format("<a href=\"{}\">{}</a>", html_text(url), marked); },
    .heading = [](int level,
                  Text marked) { return fmt::format("<h{0}>{1}</h{0}>\n\n", level, marked); },
    .paragraph = [](Text marked) { return fmt::format("<p>{}</p>\n\n", marked); },
    .list =
        [](Items items) {
          return fmt::format("<ul>\n<li>{}</li>\n</ul>\n\n", fmt::join(items, "</li>\n<li>"));
        },
    .listing = html_listing,
    .aside = kMarkdown.aside,
};

}  // namespace

const std::vector<std::string_view>& names_of(Markup) {
  static const std::vector<std::string_view> names{"markdown", "jira", "bugzilla", "text", "html"};
  return names;
}

const Dialect& dialect_of(Markup markup) {
  static constexpr std::array kDialects{kMarkdown, kJira, kBugzilla, kText, kHtml};
  return kDialects.at(static_cast<size_t>(markup));
}

std::string without_mentions(std::string_view raw) {
  static const Pattern sigil(R"((@)(\w)|([#!])(\d))");
  return sigil.replace(one_line(raw), "\\1\\3\u2060\\2\\4");  // A word joiner, which takes no room.
}

std::string html_page(std::string_view raw_title, std::string_view blocks) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>
{}</style>
<main>
{}</main>
</html>
)",
                     html_text(one_line(raw_title)), embedded::report_css(), blocks);
}

}  // namespace crashfold::report
