// The small pieces that several pages show.

import { el } from "./dom.js";
import { age, cause, crashes, date, shortId } from "./wording.js";

/** @param {string} id */
export const groupPath = (id) => `/groups/${shortId(id)}`;

/** @param {string} id */
export const groupLink = (id) => el("a", { class: "code", href: groupPath(id) }, shortId(id));

/** @param {string} id */
export const jobPath = (id) => `/jobs/${encodeURIComponent(id)}`;

/** @param {string} time */
export const when = (time) => el("time", { datetime: time, title: date(time) }, age(time));

/** @param {string} status */
export const statusChip = (status) => el("span", { class: `chip ${status}` }, status);

/** @param {Bug} bug */
export const causeChip = (bug) => el("span", { class: "chip cause" }, cause(bug));

/**
 * @param {string} title
 * @param {Child} aside Stands at the heading's other end.
 * @param {...Child} content
 */
export const card = (title, aside, ...content) =>
  el("section", { class: "card" }, el("header", {}, el("h2", {}, title), aside), content);

/** @param {...Child} content */
export const hint = (...content) => el("p", { class: "hint" }, content);

/**
 * Stands where content would.
 * @param {string} title
 * @param {...Child} content
 */
export const blank = (title, ...content) =>
  el("div", { class: "blank" }, el("h2", {}, title), content);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const problem = (error) => el("p", { class: "problem", role: "alert" }, messageOf(error));

/**
 * @param {Similar[]} similar
 * @param {(other: Similar) => void} [merge]
 */
export const similarList = (similar, merge) =>
  el(
    "ul",
    { class: "rows similar" },
    similar.map((other) =>
      el(
        "li",
        { title: `Both have: ${other.shared?.join(", ") ?? "no frame"}` },
        el("a", { class: "code", href: groupPath(other.group) }, other.signature),
        el(
          "span",
          { class: "muted" },
          `${Math.round(other.score * 100)}% alike · ${crashes(other.count ?? 0)} · ${other.status}`,
          merge && [" · ", el("button", { class: "quiet", click: () => merge(other) }, "Merge")],
        ),
      ),
    ),
  );
