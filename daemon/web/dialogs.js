// What appears over the page: a question, or a passing message.

import { byId, el, fill } from "./dom.js";
import { hint, messageOf, problem } from "./parts.js";

let toastTimer = 0;

/**
 * @param {string} message
 * @param {Child} [action] A button, which the message waits longer for.
 */
export function toast(message, action, isError = false) {
  const box = byId("toast");
  fill(box, el("p", { class: isError ? "problem" : "" }, message, action && [" ", action]));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), isError || action ? 10_000 : 3000);
}

/** @param {unknown} error */
export const toastError = (error) => toast(messageOf(error), null, true);

/**
 * @param {string} title
 * @param {Child} content
 * @param {{label: string, act: (dialog: HTMLDialogElement) => Promise<unknown>}} [confirm] If it
 *   fails, the dialog says why and keeps what was typed. A dialog that closes meanwhile is cancelled.
 */
export function openDialog(title, content, confirm) {
  const outcome = el("div");
  const button = confirm && el("button", { class: "primary" }, confirm.label);
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (!button || button.disabled) return;
    button.disabled = true;
    fill(outcome, hint("Waiting for the daemon…"));
    await confirm.act(dialog).then(
      () => dialog.close(),
      (error) => fill(outcome, problem(error)),
    );
    button.disabled = false;
  }
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    el(
      "form",
      { submit },
      el("h2", {}, title),
      content,
      outcome,
      el(
        "footer",
        {},
        button,
        el("button", { type: "button", click: () => dialog.close() }, confirm ? "Cancel" : "Close"),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
