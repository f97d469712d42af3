// Is this crash known? It is stored only when the reader says so.

import { listGroups, upload } from "./api.js";
import { toast } from "./dialogs.js";
import { el, fill } from "./dom.js";
import {
  blank,
  card,
  causeChip,
  groupLink,
  hint,
  problem,
  similarList,
  statusChip,
  when,
} from "./parts.js";
import { stackNotes, stackView } from "./stack.js";
import { submitOnControlEnter } from "./triage.js";
import { counted, crashes, culpritName } from "./wording.js";

const MOST_GROUPS = 50;

/** Outlives the page, for a reader who follows a link and comes back. */
let draft = "";

/** @param {string} text */
export function setDraft(text) {
  draft = text;
}

/** @param {MatchedCrash[]} alike The crashes of one group. */
function matchCard(alike) {
  const [crash] = alike;
  const { verdicts } = crash;
  const standing = crash.new
    ? [statusChip("new"), "No stored group has this crash."]
    : [
        statusChip(crash.status ?? "open"),
        groupLink(crash.group),
        el(
          "span",
          {},
          `has ${crashes(crash.count ?? 0)}, the last `,
          when(crash.last_seen ?? ""),
          ".",
          alike.every(({ repeat }) => repeat) && " This one is among them.",
        ),
      ];
  const element = card(
    culpritName(crash),
    el("span", { class: "muted" }, `${crashes(alike.length)} in this text`),
    el("p", { class: "line" }, causeChip(crash), standing),
    crash.message && el("pre", { class: "message" }, crash.message),
    stackView(crash.frames, verdicts),
    stackNotes(crash, verdicts),
    crash.similar && [el("h3", {}, "Similar groups"), similarList(crash.similar)],
  );
  element.classList.add("match");
  return element;
}

/** @param {{crashes: MatchedCrash[], done: Done}} answer */
function findings({ crashes: found, done }) {
  const warnings = done.warnings?.map((warning) => hint(warning));
  if (found.length === 0) {
    return blank(
      "No trace was found in that text",
      warnings,
      el(
        "p",
        {},
        "Include the frames, and the line before them that names the signal or exception.",
      ),
    );
  }
  /** @type {Map<string, MatchedCrash[]>} */
  const groups = new Map();
  for (const crash of found) {
    if (!groups.get(crash.group)?.push(crash)) groups.set(crash.group, [crash]);
  }
  return [
    warnings,
    (done.unanswered &&
      hint(`Only the first ${crashes(found.length)} are shown. Storing takes all.`)) ||
      null,
    [...groups.values()].slice(0, MOST_GROUPS).map(matchCard),
    groups.size > MOST_GROUPS && hint(`And ${counted(groups.size - MOST_GROUPS, "more group")}.`),
  ];
}

/** @returns {Promise<Page>} */
export async function pastePage() {
  // Asks for the token before anything is typed.
  await listGroups(new URLSearchParams({ limit: "1" }));
  const results = el("div", { class: "matches" });
  const project = el("input", { placeholder: "Project", "aria-label": "Project" });
  const release = el("input", { placeholder: "Release", "aria-label": "Release" });
  /** @type {File | undefined} Sent as it is, in place of the text. */
  let file;
  let latest = 0;

  /** @param {boolean} stores */
  async function send(stores) {
    const body = file ?? draft;
    if (!file && !draft.trim()) return text.focus();
    const turn = ++latest;
    results.setAttribute("aria-busy", "true");
    let content;
    try {
      if (stores) {
        const stored = await upload("crashes", body, {
          project: project.value.trim(),
          release: release.value.trim(),
        });
        const added =
          stored.crashes.filter(({ repeat }) => !repeat).length + (stored.done.unanswered ?? 0);
        toast(
          added === 0 && stored.done.crashes > 0
            ? "That is stored already"
            : `Stored ${crashes(added)}`,
        );
      }
      content = findings(await upload("match", body, {}));
    } catch (error) {
      content = problem(error);
    }
    if (turn !== latest) return;
    results.removeAttribute("aria-busy");
    fill(results, file && hint(`From ${file.name}:`), content);
  }

  /** @param {DragEvent} event */
  function drop(event) {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    file = event.dataTransfer.files[0];
    text.value = draft = "";
    send(false);
  }

  /** @type {HTMLTextAreaElement} */
  const text = el("textarea", {
    class: "code",
    rows: 12,
    wrap: "off",
    spellcheck: "false",
    "aria-label": "Trace",
    placeholder: "Paste a backtrace or a whole log, or drop a file here.",
    keydown: submitOnControlEnter,
    drop,
    input: ({ inputType }) => {
      draft = text.value;
      file = undefined;
      if (inputType === "insertFromPaste") send(false);
    },
  });
  text.value = draft;
  const form = el(
    "form",
    {
      submit: (event) => {
        event.preventDefault();
        send(false);
      },
    },
    text,
    el(
      "div",
      { class: "controls" },
      el("button", { class: "primary", title: "Ctrl+Enter" }, "Look up"),
      el("span", { class: "muted grow" }, "Looking up stores nothing."),
      project,
      release,
      el("button", { type: "button", click: () => send(true) }, "Store"),
    ),
  );
  return {
    title: "Paste a trace",
    element: el("div", { class: "paste" }, form, results),
    shown: () => send(false),
  };
}
