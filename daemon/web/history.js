// What was done to a group, the latest first.

import { el, outLink } from "./dom.js";
import { card, groupLink, when } from "./parts.js";

/** @typedef {import("./triage.js").Triage} Triage */

/**
 * @param {HistoryEntry} entry
 * @returns {Child}
 */
function deed({ action, group, other = "", text = "" }) {
  const release = text && ` in ${text}`;
  /** @type {Record<string, Child>} */
  const deeds = {
    new: `First stored${release}`,
    regressed: `Regressed${release}`,
    resolve: `Resolved${release}`,
    ignore: "Ignored",
    reopen: "Reopened",
    note: el("q", {}, text),
    link: text ? ["Linked to ", outLink(text, text)] : "Unlinked",
    merge: ["Merged ", groupLink(group), " into ", groupLink(other)],
    unmerge: ["Took ", groupLink(group), " out of ", groupLink(other)],
    split: [`Split ${text} off as `, groupLink(other)],
    unsplit: ["Returned ", groupLink(group), " to ", groupLink(other)],
    moved: ["Crashes came from ", groupLink(other), text && `: ${text}`],
    undo: `Undid “${text.split(" ")[0]}”`,
    forget: `Forgot crashes: ${text}`,
  };
  return deeds[action] ?? `${action} ${text}`;
}

/**
 * What each Undo button takes back, by the entry that it stands beside.
 * @param {HistoryEntry[]} entries The oldest first.
 * @param {string} id The group's.
 */
function undoable(entries, id) {
  /** @type {HistoryEntry[]} */
  let inForce = [];
  for (const entry of entries) {
    const { action, group, text } = entry;
    /** @type {Record<string, (old: HistoryEntry) => boolean>} */
    const undoes = {
      undo: (old) => text === `${old.action} #${old.id}`,
      unmerge: (old) => old.action === "merge" && old.group === group,
      unsplit: (old) => old.action === "split" && old.other === group,
    };
    inForce =
      action in undoes ? inForce.filter((old) => !undoes[action](old)) : [...inForce, entry];
  }
  /** @type {Map<HistoryEntry, number[]>} */
  const buttons = new Map();
  /** @type {HistoryEntry | undefined} */
  let previous;
  for (const entry of inForce.filter(({ action }) => action === "merge" || action === "split")) {
    // A merge of several groups has an entry for each, and one button.
    const isSameRequest =
      entry.action === "merge" &&
      previous?.id === entry.id - 1 &&
      [previous.time, previous.who, previous.other].join() ===
        [entry.time, entry.who, entry.other].join();
    buttons.set(entry, [...((isSameRequest && previous && buttons.get(previous)) || []), entry.id]);
    if (isSameRequest && previous) buttons.delete(previous);
    previous = entry;
  }
  const decision = inForce
    .filter(({ group }) => group === id)
    .filter(({ action }) => ["resolve", "ignore", "reopen", "regressed"].includes(action))
    .at(-1);
  if (decision && decision.action !== "regressed") buttons.set(decision, [decision.id]);
  return buttons;
}

/**
 * @param {GroupDetail} group
 * @param {Triage} triage
 */
export function historyCard({ history: entries = [], group }, triage) {
  const latestFirst = [...entries].reverse();
  const buttons = undoable(entries, group);
  /** @param {HistoryEntry} entry */
  function undoButton(entry) {
    const ids = buttons.get(entry);
    return ids && [" · ", el("button", { class: "quiet", click: () => triage.undo(ids) }, "Undo")];
  }
  return card(
    "History",
    el("button", { class: "quiet", click: triage.note }, "Add a note"),
    el(
      "ul",
      { class: "rows history" },
      latestFirst.map((entry) =>
        el(
          "li",
          {},
          el("span", {}, deed(entry)),
          el(
            "span",
            { class: "muted" },
            entry.who && `${entry.who} · `,
            when(entry.time),
            undoButton(entry),
          ),
        ),
      ),
    ),
  );
}
