// One bug: what happened and where on the left, how often and to whom on the right.

import { showGroup } from "./api.js";
import { breakdownCard } from "./breakdowns.js";
import { chart } from "./chart.js";
import { reportControl } from "./copy_report.js";
import { el, outLink } from "./dom.js";
import { historyCard } from "./history.js";
import { card, causeChip, groupLink, hint, similarList, statusChip, when } from "./parts.js";
import { queryValue, reload, setQuery } from "./router.js";
import { stackNotes, stackView } from "./stack.js";
import { Triage } from "./triage.js";
import {
  cause,
  counted,
  crashes,
  culpritName,
  fullLocation,
  number,
  shortId,
  shortLocation,
} from "./wording.js";

/** @param {GroupDetail} group */
function heading(group) {
  const { culprit, link, fixed_in: fixedIn } = group;
  const sourceLink =
    group.source_links?.[group.verdicts?.findIndex(({ role }) => role === "culprit") ?? -1];
  return el(
    "div",
    {},
    el("h1", { class: "code", title: culprit.function }, culpritName(group)),
    el(
      "div",
      { class: "line muted" },
      causeChip(group),
      statusChip(group.status),
      group.provisional && statusChip("provisional"),
      group.secondary && statusChip("secondary"),
      fixedIn && el("span", {}, `fixed in ${fixedIn}`),
      el("span", { class: "code id" }, shortId(group.group)),
      culprit.file &&
        el(
          "span",
          { class: "code", title: fullLocation(culprit) },
          outLink(sourceLink, shortLocation(culprit)),
        ),
      link && outLink(link, link.replace(/^https?:\/\//, "")),
    ),
  );
}

/** @param {GroupDetail} group */
function movedNotice({ former_id: formerId, successors = [] }) {
  if (successors.length === 0) return null;
  return el(
    "p",
    { class: "notice" },
    formerId
      ? `The crashes of ${shortId(formerId)} are now in `
      : "Some of its crashes are now in ",
    successors.map(({ group, count }, index) => [
      index > 0 && ", ",
      groupLink(group),
      ` (${number(count)})`,
    ]),
  );
}

/** @param {Crash} sample */
function messageCard({ exception, assertion, message }) {
  const lines = [exception, assertion].filter((part) => part && !message?.includes(part));
  const text = [...lines, message].join("\n").trim();
  return text && card("Message", null, el("pre", { class: "message" }, text));
}

/** @param {GroupDetail} group */
function sourceCard({ source, culprit }) {
  if (!source) return null;
  return card(
    "Source",
    el("span", { class: "muted code", title: source.file }, shortLocation(source)),
    el(
      "div",
      { class: "source" },
      source.lines.map((line, index) => {
        const lineNumber = source.first_line + index;
        return el(
          "div",
          { class: lineNumber === culprit.line ? "culprit" : "", "data-line": lineNumber },
          line,
        );
      }),
    ),
    source.modified && hint("The file has changed since this crash, so its lines may have moved."),
  );
}

/** @param {GroupDetail} group */
function stackCard({
  sample,
  culprit,
  source,
  verdicts,
  other_verdicts: otherVerdicts,
  source_links: links,
}) {
  const { format, program, host, rank, pid } = sample;
  const origin = [
    `${format} trace`,
    program,
    host,
    rank !== undefined && `rank ${rank}`,
    pid && `pid ${pid}`,
  ];
  return card(
    "Stack",
    el("span", { class: "muted" }, origin.filter(Boolean).join(" · ")),
    stackView(sample.frames ?? [], verdicts, links),
    stackNotes(sample, verdicts),
    culprit.file &&
      !source &&
      hint(
        "No source is shown: the file isn't under a ",
        el("code", {}, "--source-root"),
        " of the daemon.",
      ),
    sample.other_stacks?.map(({ label, frames }, index) =>
      el(
        "details",
        { class: "extra", open: otherVerdicts?.[index]?.some(({ role }) => role === "culprit") },
        el("summary", {}, label ?? "Another stack"),
        stackView(frames, otherVerdicts?.[index]),
      ),
    ),
    sample.text &&
      el(
        "details",
        { class: "extra" },
        el("summary", {}, "As it was printed"),
        el("pre", {}, sample.text),
      ),
  );
}

/**
 * @param {GroupDetail} group
 * @param {Triage} triage
 */
function variantsCard({ variants = [], variant_count: count = 0 }, triage) {
  if (count < 2) return null;
  function showAll() {
    setQuery({ variants: "all" });
    reload();
  }
  const shown =
    count > variants.length
      ? `the commonest ${variants.length} of ${number(count)}`
      : counted(count, "call path");
  return card(
    "Variants",
    el("span", { class: "muted" }, shown),
    el(
      "ul",
      { class: "rows variants" },
      variants.map((variant) =>
        el(
          "li",
          {},
          el("span", { class: "code" }, variant.callers?.join(" ← ") ?? "no caller is known"),
          el(
            "span",
            { class: "muted" },
            [variant.variant, shortLocation(variant.culprit ?? {}), crashes(variant.count)]
              .filter(Boolean)
              .join(" · "),
            " · ",
            el("button", { class: "quiet", click: () => triage.split(variant) }, "Split off"),
          ),
        ),
      ),
    ),
    count > variants.length && el("button", { class: "quiet", click: showAll }, "Show all"),
  );
}

/** @param {GroupDetail} group */
function trendCard(group) {
  /** @type {(label: string, value: Child) => HTMLElement} */
  const figure = (label, value) => el("div", {}, el("dt", {}, label), el("dd", {}, value));
  return el(
    "section",
    { class: "card totals" },
    el(
      "dl",
      { class: "figures" },
      figure("Crashes", number(group.count)),
      figure("Last seen", when(group.last_seen)),
      figure("First seen", when(group.first_seen)),
    ),
    group.trend && chart(group.trend),
  );
}

/**
 * @param {string} id
 * @returns {Promise<Page>}
 */
export async function groupPage(id) {
  const group = await showGroup(id, queryValue("variants") === "all");
  const triage = new Triage(() => [group], reload);
  const report = reportControl(group.group);
  /** @param {Similar} other */
  const mergeWith = (other) => triage.mergeAll([group, { count: 0, ...other }]);
  const isActive = group.status === "open" || group.status === "regressed";
  const actions = el(
    "div",
    { class: "actions" },
    isActive
      ? [
          el("button", { class: "primary", click: triage.resolve }, "Resolve"),
          el("button", { click: triage.ignore }, "Ignore"),
        ]
      : el("button", { click: triage.reopen }, "Reopen"),
    el("button", { click: triage.link }, "Link"),
    report.element,
  );
  const element = el(
    "article",
    { class: "group" },
    el("header", {}, heading(group), actions),
    movedNotice(group),
    el(
      "div",
      { class: "columns" },
      el(
        "div",
        {},
        messageCard(group.sample),
        sourceCard(group),
        stackCard(group),
        variantsCard(group, triage),
        historyCard(group, triage),
      ),
      el(
        "aside",
        {},
        trendCard(group),
        breakdownCard(group),
        group.similar && card("Similar groups", null, similarList(group.similar, mergeWith)),
      ),
    ),
  );

  function toggleFrames() {
    const folds = /** @type {NodeListOf<HTMLDetailsElement>} */ (
      element.querySelectorAll(".stack details")
    );
    const open = [...folds].some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  }

  return {
    title: `${cause(group)} in ${culpritName(group)}`,
    element,
    shortcuts: [
      ...triage.shortcuts(),
      ["n", "Add a note", triage.note],
      ["l", "Link to a tracker", triage.link],
      ["c", "Copy as report", report.copy],
      ["f", "Unfold or fold all frames", toggleFrames],
    ],
  };
}
