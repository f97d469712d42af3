// A group's crashes by host, release and so on: one bad node, or all of them?

import { breakDown } from "./api.js";
import { el, fill } from "./dom.js";
import { card, hint, jobPath, problem } from "./parts.js";
import { queryValue, setQuery } from "./router.js";
import { FILTERS, searchPath } from "./search.js";
import { counted, crashes, number } from "./wording.js";

const FIRST_ROWS = 8;

/**
 * @param {string} by
 * @param {Share[]} shares
 * @param {number} total
 */
function shareList(by, shares, total) {
  const named = shares.filter(({ name }) => name);
  if (named.length === 0) return hint(`No crash names its ${by}.`);
  const unknown = total - named.reduce((sum, { count }) => sum + count, 0);
  // A crash may have several tags, so those don't add up.
  const rest = unknown > 0 && by !== "tag" ? [{ count: unknown }] : [];
  /** @param {string} name */
  const pathOf = (name) => (by === "job" ? jobPath(name) : searchPath(by, name));
  /** @param {{name?: string, count: number}} share */
  function row({ name = "", count }) {
    const bar = el("i");
    bar.style.width = `${(100 * count) / total}%`;
    return el(
      "li",
      { title: `${name || "unknown"}: ${crashes(count)}` },
      bar,
      name && FILTERS.includes(by)
        ? el("a", { href: pathOf(name) }, name)
        : el("span", { class: name ? "" : "muted" }, name || "(unknown)"),
      el("span", {}, number(count)),
      el(
        "span",
        { class: "muted" },
        200 * count < total ? "<1%" : `${Math.round((100 * count) / total)}%`,
      ),
    );
  }
  const list = el("ul", { class: "shares" }, [...named.slice(0, FIRST_ROWS), ...rest].map(row));
  const all = el("button", { class: "quiet" }, `Show all ${counted(named.length, by)}`);
  all.addEventListener("click", () => {
    fill(list, [...named, ...rest].map(row));
    all.remove();
  });
  const warning = `The ${by} of ${crashes(unknown)} is unknown, so these shares may mislead.`;
  return [list, named.length > FIRST_ROWS && all, rest.length > 0 && hint(warning)];
}

/** @param {GroupDetail} group */
export function breakdownCard(group) {
  const { hosts, releases, jobs, projects, tags } = group;
  const known = new Map(
    Object.entries({ host: hosts, release: releases, job: jobs, project: projects, tag: tags }),
  );
  // These two cost a query each, so they wait to be asked for.
  const choices = [...known.keys()].filter((by) => known.get(by)).concat("rank", "day");
  const current = choices.includes(queryValue("by"))
    ? queryValue("by")
    : choices.find((by) => by !== "rank");
  const content = el("div");
  let latest = "";

  /** @param {string} by */
  async function show(by) {
    latest = by;
    try {
      const shares = known.get(by) ?? (await breakDown(group.group, by)).shares;
      if (by === latest)
        fill(content, shareList(by, by === "day" ? shares.reverse() : shares, group.count));
    } catch (error) {
      fill(content, problem(error));
    }
  }

  show(current ?? "day");
  const tabs = el(
    "div",
    { class: "tabs", role: "radiogroup", "aria-label": "Count by" },
    choices.map((by) =>
      el(
        "label",
        {},
        el("input", {
          type: "radio",
          name: "by",
          checked: by === current,
          change: () => {
            setQuery({ by });
            show(by);
          },
        }),
        by,
      ),
    ),
  );
  return card("Breakdown", null, tabs, content);
}
