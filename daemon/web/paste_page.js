// Is this crash known? It is stored only when the reader says so.

import { explainLog, listGroups, upload } from "./api.js";
import { toast } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { copyOf, draft, draftFiles, setDraft, setDraftFiles } from "./draft.js";
import { verdictCard } from "./job_page.js";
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
/** A longer text is a log, and no mail with a trace in it. */
const LONGEST_NOTE = 50_000;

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
    stackView(crash.frames ?? [], verdicts),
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

/**
 * A trace with no time or pid is known by all the text up to its end. So that a greeting above it
 * doesn't make it another crash, what stands above is left out if that changes nothing.
 * @param {string | File} body
 */
async function lookUp(body) {
  let best = { body, answer: await upload("match", body, {}) };
  const [first] = best.answer.crashes;
  if (typeof body !== "string" || body.length > LONGEST_NOTE || !first || first.repeat) return best;
  /** @param {MatchedCrash[]} found */
  const gist = (found) =>
    JSON.stringify(found.map((crash) => ({ ...crash, key: 0, time: 0, repeat: 0, quotes: 0 })));
  const wanted = gist(best.answer.crashes);
  const lines = body.split("\n");
  for (let low = 0, high = lines.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    const rest = lines.slice(middle).join("\n");
    const answer = await upload("match", rest, {});
    if (gist(answer.crashes) === wanted) [low, best] = [middle, { body: rest, answer }];
    else high = middle;
  }
  return best;
}

/** @param {(string | File)[]} bodies */
async function store(bodies) {
  let added = 0;
  let found = 0;
  for (const given of bodies) {
    const { body } = await lookUp(given);
    const labels = { project: draft.project.trim(), release: draft.release.trim() };
    const { crashes: stored, done } = await upload("crashes", body, labels);
    added += stored.filter(({ repeat }) => !repeat).length + (done.unanswered ?? 0);
    found += done.crashes;
  }
  toast(added === 0 && found > 0 ? "That is stored already" : `Stored ${crashes(added)}`);
}

/** @param {string | File} body */
async function section(body) {
  const { answer } = await lookUp(body);
  // One crash is its own explanation.
  const isJob = answer.crashes.length > 1 || answer.crashes[0]?.frames?.length === 0;
  return [
    body instanceof File && hint(`From ${body.name}:`),
    isJob && (await explainLog(body)).map(verdictCard),
    findings(answer),
  ];
}

/** @returns {Promise<Page>} */
export async function pastePage() {
  // Asks for the token before anything is typed.
  await listGroups(new URLSearchParams({ limit: "1" }));
  const results = el("div", { class: "matches" });
  const fileList = el("div");
  let latest = 0;

  /** @param {boolean} stores */
  async function send(stores) {
    const bodies = [...(draft.text.trim() ? [draft.text] : []), ...draftFiles];
    const turn = ++latest;
    showFiles();
    if (bodies.length === 0) {
      fill(results);
      return text.focus();
    }
    results.setAttribute("aria-busy", "true");
    storeButton.disabled ||= stores;
    const content = [];
    try {
      if (stores) await store(bodies);
      for (const body of bodies) content.push(await section(body));
    } catch (error) {
      content.push(problem(error));
    }
    if (stores) storeButton.disabled = false;
    if (turn !== latest) return;
    results.removeAttribute("aria-busy");
    fill(results, content);
  }

  function showFiles() {
    const names = draft.fileNames.join(", ");
    const remove = el("button", { type: "button", class: "quiet", click: () => take([]) }, "Remove");
    const isLost = draftFiles.length === 0;
    fill(fileList, names && hint(isLost ? `Choose again: ${names} ` : `With ${names} `, remove));
  }

  /** @param {File[]} files */
  async function take(files) {
    try {
      setDraftFiles(await Promise.all(files.map(copyOf)));
      await send(false);
    } catch (error) {
      fill(results, problem(error));
    }
  }

  /**
   * @param {"project" | "release"} name
   * @param {string} label
   */
  const field = (name, label) =>
    el("input", {
      placeholder: label,
      "aria-label": label,
      value: draft[name],
      input: ({ target }) => setDraft({ [name]: target.value }),
    });

  /** @type {HTMLTextAreaElement} */
  const text = el("textarea", {
    class: "code",
    rows: 12,
    wrap: "off",
    spellcheck: "false",
    "aria-label": "Trace",
    placeholder: "Paste a backtrace or a whole log, or drop files here.",
    keydown: submitOnControlEnter,
    input: ({ inputType }) => {
      setDraft({ text: text.value });
      if (inputType === "insertFromPaste") send(false);
    },
  });
  text.value = draft.text;
  const chooser = el("input", {
    type: "file",
    multiple: true,
    hidden: true,
    change: ({ target }) => take([...target.files]).then(() => (target.value = "")),
  });
  /** @type {HTMLButtonElement} */
  const storeButton = el("button", { type: "button", click: () => send(true) }, "Store");
  const form = el(
    "form",
    {
      submit: (event) => {
        event.preventDefault();
        send(false);
      },
    },
    text,
    fileList,
    el(
      "div",
      { class: "controls" },
      el("button", { class: "primary", title: "Ctrl+Enter" }, "Look up"),
      el("button", { type: "button", click: () => chooser.click() }, "Choose files"),
      chooser,
      el("span", { class: "muted grow" }, "Looking up stores nothing."),
      field("project", "Project"),
      field("release", "Release"),
      storeButton,
    ),
  );
  return {
    title: "Paste a trace",
    element: el("div", { class: "paste" }, form, results),
    shown: () => send(false),
    dropped: take,
  };
}
