// "Copy as report": the daemon writes and scrubs it, as for `crashfold export`.

import { remember, remembered, report } from "./api.js";
import { openDialog, toast, toastError } from "./dialogs.js";
import { el } from "./dom.js";
import { hint } from "./parts.js";
import { counted } from "./wording.js";

const FORMATS = {
  markdown: "Markdown",
  jira: "Jira",
  bugzilla: "Bugzilla",
  text: "Text",
  html: "HTML",
};

/** What the scrubber leaves in place of what it hides, as any format writes it. */
const STAND_IN =
  /((?:\\?<|&lt;)(?:secret|host|user|ip|email|mac|scrubbed)(?:\\?>|&gt;)|\bhost-\d+\b|~(?=\/))/;

/** @param {string} id */
export function reportControl(id) {
  /** @type {HTMLSelectElement} */
  const format = el(
    "select",
    { "aria-label": "Report format", change: () => remember("format", format.value) },
    Object.entries(FORMATS).map(([value, name]) =>
      el("option", { value, selected: value === remembered("format") }, name),
    ),
  );

  async function write() {
    const { body } = await report(id, format.value);
    const parts = body.split(STAND_IN);
    const text = el(
      "pre",
      { class: "report", tabindex: 0, "aria-label": "Report" },
      parts.map((part, index) => (index % 2 ? el("mark", {}, part) : part)),
    );
    async function act() {
      // A page that came over plain HTTP from another machine has no clipboard.
      await navigator.clipboard?.writeText(body);
      if (navigator.clipboard)
        return toast(`Copied the report as ${format.selectedOptions[0].text}`);
      getSelection()?.selectAllChildren(text);
      throw new Error("The browser keeps this page from the clipboard, so press Ctrl+C.");
    }
    const hidden = counted((parts.length - 1) / 2, "hidden part is", "hidden parts are");
    const advice = hint(`${hidden} marked. Read the rest before you post it.`);
    openDialog("Copy the report", [advice, text], { label: "Copy", act });
  }

  const copy = () => write().catch(toastError);
  return {
    copy,
    element: el(
      "span",
      { class: "joined" },
      el("button", { click: copy }, "Copy as report"),
      format,
    ),
  };
}
