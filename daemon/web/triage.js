// What a person can decide about groups, from the list or from a group's page.

import { remember, remembered, triage } from "./api.js";
import { openDialog, toast, toastError } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { groupPath, hint } from "./parts.js";
import { go } from "./router.js";
import { counted, crashes, culpritName, shortId } from "./wording.js";

export class Triage {
  /**
   * @param {() => Group[]} chosen The groups to act on, at the moment of acting.
   * @param {() => unknown} changed
   */
  constructor(chosen, changed) {
    this.chosen = chosen;
    this.changed = changed;
  }

  isSending = false;

  /**
   * @param {Named[]} groups
   * @param {string} done Begins the message that confirms it.
   * @param {TriageRequest} request
   * @param {HTMLDialogElement} [dialog] That asked for it.
   */
  async send(groups, done, request, dialog) {
    const result = await triage({ ...request, groups: groups.map(({ group }) => group) });
    const { entries } = result;
    // A request can't be called back, but what it did can be undone.
    if (dialog && !dialog.open && entries) return this.undo(entries);
    dialog?.close();
    toast(
      `${done} ${nameOf(groups)}`,
      entries && el("button", { class: "quiet", click: () => this.undo(entries) }, "Undo"),
    );
    await (request.action === "split" ? go(groupPath(result.groups[0].group)) : this.changed());
  }

  /**
   * Does one thing at a time, so a key or a click that comes twice acts once.
   * @param {() => Promise<unknown>} deed
   */
  async atOnce(deed) {
    if (this.isSending) return;
    this.isSending = true;
    await deed().catch((error) => {
      toastError(error);
      return this.changed();
    });
    this.isSending = false;
  }

  /** @param {number[]} entries Of the history. */
  undo = (entries) =>
    this.atOnce(async () => {
      await triage({ action: "undo", entries });
      toast("Undid that");
      await this.changed();
    });

  /**
   * @param {string} action
   * @param {string} done
   */
  sendAtOnce(action, done) {
    const groups = this.chosen();
    if (groups.length > 0) this.atOnce(() => this.send(groups, done, { action }));
  }

  ignore = () => this.sendAtOnce("ignore", "Ignored");
  reopen = () => this.sendAtOnce("reopen", "Reopened");

  resolve = () => {
    const groups = this.chosen();
    if (groups.length === 0) return;
    const release = el("input", {
      placeholder: "2.4.2",
      value: groups.find(({ status }) => status === "resolved")?.fixed_in,
    });
    openDialog(
      `Resolve ${nameOf(groups)}`,
      [
        el("label", {}, "First release with the fix (optional)", release),
        hint("Older releases may then go on crashing. With none, any later crash is a regression."),
      ],
      {
        label: "Resolve",
        act: (dialog) =>
          this.send(groups, "Resolved", { action: "resolve", text: release.value.trim() }, dialog),
      },
    );
  };

  link = () => {
    const groups = this.chosen();
    const url = el("input", { type: "url", value: groups[0].link, placeholder: "https://" });
    openDialog(
      "Link to a tracker",
      el("label", {}, "The bug's page, or nothing to unlink it", url),
      {
        label: "Save",
        act: (dialog) =>
          this.send(groups, "Set the link of", { action: "link", text: url.value }, dialog),
      },
    );
  };

  note = () => {
    const groups = this.chosen();
    const text = el("textarea", { rows: 4, required: true, keydown: submitOnControlEnter });
    const name = el("input", { value: remembered("name"), maxlength: 20 });
    openDialog("Add a note", [el("label", {}, "Note", text), el("label", {}, "Your name", name)], {
      label: "Add",
      act: (dialog) => {
        remember("name", name.value.trim());
        const request = { action: "note", text: text.value.trim() };
        return this.send(groups, "Added a note to", request, dialog);
      },
    });
  };

  merge = () => this.mergeAll(this.chosen());

  /**
   * The reader chooses which stays. An unresolved one is offered first, lest it vanish.
   * @param {Named[]} given
   */
  mergeAll(given) {
    if (given.length < 2) return toast("Select two or more groups to merge");
    /** @param {Named} group */
    const urgency = ({ status }) => ["open", "regressed"].indexOf(status);
    const groups = [...given].sort((a, b) => urgency(b) - urgency(a) || b.count - a.count);
    let [survivor] = groups;
    const outcome = hint();
    /** @param {Named} group */
    function choose(group) {
      survivor = group;
      const fate =
        group.status === "resolved" ? "resolved, unless a crash refutes its fix" : group.status;
      fill(outcome, `The merged group will be ${fate}. Its history can undo the merge.`);
    }
    choose(survivor);
    const choices = groups.map((group) =>
      el(
        "label",
        { class: "choice" },
        el("input", {
          type: "radio",
          name: "survivor",
          checked: group === survivor,
          change: () => choose(group),
        }),
        el("code", {}, culpritName(group)),
        el(
          "span",
          { class: "muted" },
          `${shortId(group.group)} · ${group.status} · ${crashes(group.count)}`,
        ),
      ),
    );
    openDialog(`Merge ${nameOf(groups)}`, [el("p", {}, "Which one stays?"), choices, outcome], {
      label: "Merge",
      act: (dialog) =>
        this.send([...new Set([survivor, ...groups])], "Merged", { action: "merge" }, dialog),
    });
  }

  /** @param {Variant} variant */
  split({ variant }) {
    const groups = this.chosen();
    openDialog(
      `Split off variant ${variant}`,
      hint(
        "Its crashes, now and from now on, become a group of their own. The history can undo that.",
      ),
      {
        label: "Split",
        act: (dialog) =>
          this.send(groups, "Split", { action: "split", variants: [variant] }, dialog),
      },
    );
  }

  /** @returns {Shortcut[]} */
  shortcuts = () => [
    ["r", "Resolve", this.resolve],
    ["i", "Ignore", this.ignore],
    ["o", "Reopen", this.reopen],
  ];
}

/** @param {Named[]} groups */
const nameOf = (groups) =>
  groups.length === 1 ? culpritName(groups[0]) : counted(groups.length, "group");

/** @param {KeyboardEvent} event */
export function submitOnControlEnter({ key, ctrlKey, metaKey, target }) {
  if (key === "Enter" && (ctrlKey || metaKey))
    /** @type {HTMLTextAreaElement} */ (target).form?.requestSubmit();
}
