// The list's rows, with a cursor and a selection that outlive a refresh.

import { sparkline } from "./chart.js";
import { el, fill } from "./dom.js";
import { causeChip, groupPath, statusChip, when } from "./parts.js";
import {
  causeDetail,
  culpritName,
  fullLocation,
  number,
  shortId,
  shortLocation,
} from "./wording.js";

/** The group last under the cursor, so that coming back to the list resumes there. */
let cursor = "";

export class GroupTable {
  /** @type {Group[]} */
  groups = [];
  /** @type {Map<string, Group>} Also those that another search has shown. */
  selected = new Map();
  body = el("tbody");
  trendHeading = el("th", { class: "trend" });
  element = el(
    "table",
    { class: "groups" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("td", { class: "pick" }),
        el("th", {}, "Group"),
        this.trendHeading,
        el("th", { class: "count" }, "Crashes"),
        el("th", { class: "seen last" }, "Last seen"),
        el("th", { class: "seen first" }, "First seen"),
      ),
    ),
    this.body,
  );

  /** @param {() => void} selectionChanged */
  constructor(selectionChanged) {
    this.selectionChanged = selectionChanged;
  }

  /**
   * @param {Group[]} groups
   * @param {string} period That their trends cover.
   */
  show(groups, period) {
    const hadFocus = this.body.contains(document.activeElement);
    const place = this.position();
    this.groups = groups;
    for (const group of groups) {
      if (this.selected.has(group.group)) this.selected.set(group.group, group);
    }
    fill(this.trendHeading, period);
    fill(
      this.body,
      groups.map((group) => this.row(group)),
    );
    // A row that triage took away leaves the cursor on its successor.
    if (hadFocus) this.focus(this.position() < 0 ? place : this.position(), true);
    this.selectionChanged();
  }

  position = () => this.groups.findIndex(({ group }) => group === cursor);

  /** The selected groups, else the one that has the focus. */
  chosen() {
    if (this.selected.size > 0) return [...this.selected.values()];
    const hasFocus = this.body.contains(document.activeElement);
    return this.groups.filter(({ group }) => hasFocus && group === cursor);
  }

  /** @param {number} index */
  focus(index, preventScroll = false) {
    const row = this.body.rows[Math.max(Math.min(index, this.groups.length - 1), 0)];
    row?.querySelector("a")?.focus({ preventScroll });
  }

  /** @param {number} step */
  move(step) {
    this.focus(
      this.body.contains(document.activeElement) ? this.position() + step : this.position(),
    );
  }

  toggle() {
    this.body.querySelector("tr:focus-within")?.querySelector("input")?.click();
  }

  /** @param {Group} group */
  row(group) {
    const id = group.group;
    const change = () => {
      if (!this.selected.delete(id)) this.selected.set(id, group);
      this.selectionChanged();
    };
    const label = `Select ${culpritName(group)}`;
    return el(
      "tr",
      { focusin: () => (cursor = id) },
      el(
        "td",
        { class: "pick" },
        el("input", {
          type: "checkbox",
          checked: this.selected.has(id),
          "aria-label": label,
          change,
        }),
      ),
      el(
        "td",
        {},
        el(
          "div",
          { class: "line" },
          el(
            "a",
            { class: "code name", href: groupPath(id), title: group.signature },
            culpritName(group),
          ),
          causeChip(group),
          group.status !== "open" && statusChip(group.status),
          group.provisional && statusChip("provisional"),
          group.secondary && statusChip("secondary"),
        ),
        el(
          "div",
          { class: "line muted code" },
          el("span", { class: "id" }, shortId(id)),
          group.culprit.file &&
            el("span", { title: fullLocation(group.culprit) }, shortLocation(group.culprit)),
          causeDetail(group) && el("span", { class: "detail" }, causeDetail(group)),
        ),
      ),
      el("td", { class: "trend" }, group.trend && sparkline(group.trend)),
      el(
        "td",
        { class: "count" },
        number(group.count),
        group.growth !== undefined &&
          el(
            "div",
            { class: group.growth > 0 ? "rising" : "muted" },
            group.growth > 0 && "+",
            number(group.growth),
          ),
        el("div", { class: "narrow muted" }, when(group.last_seen)),
      ),
      el("td", { class: "seen last" }, when(group.last_seen)),
      el("td", { class: "seen first muted" }, when(group.first_seen)),
    );
  }
}
