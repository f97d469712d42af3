// One job: why it ended, in which order its processes did, and where they ran.

import { showJob } from "./api.js";
import { el } from "./dom.js";
import { card, groupPath, hint } from "./parts.js";
import { blamedStackView } from "./stack.js";
import { counted, date } from "./wording.js";

/** The most ranks of one range that are drawn. */
const MOST_CELLS = 512;

/** @param {JobVerdict} verdict */
const fatesOf = ({ alike, others = [], secondary = [] }) =>
  [
    ...(alike ? [{ ...alike, part: "cause" }] : []),
    ...others.map((fate) => ({ ...fate, part: "other" })),
    ...secondary.map((fate) => ({ ...fate, part: "secondary" })),
  ].sort((a, b) => (a.order ?? 0) - (b.order ?? 0));

/** @param {JobVerdict} verdict */
export function verdictCard({ job, reason, cause, evidence = [], known }) {
  return card(
    `${job ? `Job ${job}` : "The job"} ${reason}`,
    null,
    cause?.message && el("pre", { class: "message" }, cause.message),
    cause?.frames?.length ? blamedStackView(cause) : null,
    known &&
      hint(`This bug is ${known.status}, and was in ${counted(known.other_jobs, "other job")}.`),
    evidence.map((line) => hint(line)),
  );
}

/** @param {JobVerdict} verdict */
const timelineCard = (verdict) =>
  card(
    "Timeline",
    null,
    el(
      "ol",
      { class: "rows timeline" },
      fatesOf(verdict).map(({ group, signature, part, count, ranks, time }) =>
        el(
          "li",
          { class: part },
          el("a", { class: "code", href: groupPath(group) }, signature),
          el(
            "span",
            { class: "muted" },
            `${part} · `,
            ranks ? `rank${count > 1 ? "s" : ""} ${ranks}` : counted(count, "process", "processes"),
            time && ` · ${date(time)}`,
          ),
        ),
      ),
    ),
  );

/** @param {string} ranges Such as "0-1,3". */
const ranksIn = (ranges) =>
  ranges.split(",").flatMap((range) => {
    const [first, last] = range.split("-").map(Number);
    const length = Math.min((last ?? first) - first + 1, MOST_CELLS);
    return Array.from({ length }, (_, step) => first + step);
  });

/** @param {JobVerdict} verdict */
function rankMapCard(verdict) {
  const fates = new Map(fatesOf(verdict).map((fate) => [fate.order, fate]));
  /** @type {Map<string, {rank: number, order?: number}[]>} */
  const hosts = new Map();
  for (const { host = "(unknown host)", ranks, order } of verdict.placings ?? []) {
    if (!ranks) continue;
    const cells = ranksIn(ranks).map((rank) => ({ rank, order }));
    hosts.set(host, [...(hosts.get(host) ?? []), ...cells]);
  }
  const rows = [...hosts].map(([host, cells]) =>
    el(
      "li",
      {},
      host,
      el(
        "div",
        { class: "ranks" },
        cells
          .sort((a, b) => a.rank - b.rank)
          .map(({ rank, order }) =>
            el("span", { class: fates.get(order)?.part, title: fates.get(order)?.signature }, rank),
          ),
      ),
    ),
  );
  return rows.length > 0 && card("Ranks", null, el("ul", { class: "rows" }, rows));
}

/**
 * @param {string} id
 * @returns {Promise<Page>}
 */
export async function jobPage(id) {
  const verdict = await showJob(id);
  const element = el(
    "div",
    { class: "columns" },
    el("div", {}, verdictCard(verdict), rankMapCard(verdict)),
    el("aside", {}, timelineCard(verdict)),
  );
  return { title: `Job ${verdict.job}`, element };
}
