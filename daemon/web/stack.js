// A stack, with its plumbing and its recursion folded away.

import { el, outLink } from "./dom.js";
import { hint } from "./parts.js";
import { counted, fileName, fullLocation, shortLocation } from "./wording.js";

/** @typedef {{index: number, frame: Frame, place: Place, role: Verdict["role"], link?: string}} Call */

const LONGEST_CYCLE = 12;
const FEWEST_REPEATED = 3;

/** @type {Record<string, string | undefined>} */
const WHY_NO_LINES = {
  binary_missing: "the binary wasn't found",
  binary_unreadable: "the file can't be read as ELF",
  binary_mismatch: "the file that was found is not the build that crashed",
  no_debug_info: "no debug info",
};

/**
 * @param {Frame[]} frames
 * @param {Verdict[]} verdicts One for each inlined function, then its frame's own.
 * @param {string[]} links To source, in the same order.
 * @returns {Call[]}
 */
const callsOf = (frames, verdicts, links = []) =>
  frames
    .flatMap((frame, index) =>
      [...(frame.inlined ?? []), frame].map((place) => ({ index, frame, place })),
    )
    .map((call, at) => ({ ...call, role: verdicts[at]?.role ?? "own", link: links[at] }));

/** @param {Call} call */
const isPlumbing = ({ role }) => role === "handler" || role === "runtime";

/** @param {Call} call */
const nameOf = ({ place, frame }) => place.name ?? frame.address ?? "??";

/**
 * How many calls from `at` on repeat those just before it, in whole cycles.
 * @param {Call[]} calls
 * @param {number} at
 */
function repeated(calls, at) {
  /** @type {(a: Call, b: Call) => boolean} */
  const same = (a, b) =>
    a.role !== "culprit" && nameOf(a) === nameOf(b) && a.place.line === b.place.line;
  for (let period = 1; period <= Math.min(at, LONGEST_CYCLE); ++period) {
    let end = at;
    while (end < calls.length && same(calls[end], calls[end - period])) ++end;
    const size = end - at - ((end - at) % period);
    if (size >= FEWEST_REPEATED) return size;
  }
  return 0;
}

/** @param {Call} call */
function row(call) {
  const { index, frame, place, role } = call;
  const where = place.file ? shortLocation(place) : fileName(frame.module ?? "");
  return el(
    "div",
    { class: `call ${role}` },
    el("span", { class: "index" }, index),
    el(
      "span",
      { class: "function", title: place.function },
      nameOf(call),
      place !== frame && el("small", {}, " inlined"),
      frame.uncertain && el("small", {}, " maybe another trace's"),
    ),
    el(
      "span",
      { class: "where", title: fullLocation(place) || frame.module },
      outLink(call.link, where),
    ),
  );
}

/**
 * @param {Frame[]} frames
 * @param {Verdict[]} verdicts
 * @param {string[]} links
 */
export function stackView(frames, verdicts = [], links = []) {
  const calls = callsOf(frames, verdicts, links);
  if (calls.length === 0) return hint("The trace has no frames.");
  // With nothing but plumbing, folding would leave nothing to read.
  if (calls.every(isPlumbing)) return el("div", { class: "stack" }, calls.map(row));
  const rows = [];
  for (let at = 0, size = 0; at < calls.length; at += size) {
    for (size = 0; at + size < calls.length && isPlumbing(calls[at + size]);) ++size;
    const what = size > 0 ? "of the handler or runtime" : "of this recursion";
    size ||= repeated(calls, at) || 1;
    const run = calls.slice(at, at + size);
    rows.push(
      size === 1
        ? row(run[0])
        : el("details", {}, el("summary", {}, `${counted(size, "frame")} ${what}`), run.map(row)),
    );
  }
  return el("div", { class: "stack" }, rows);
}

/**
 * The stack that has the culprit, which may be that of a script that called the crashing code.
 * @param {Crash & {verdicts?: Verdict[], other_verdicts?: Verdict[][]}} crash
 */
export function blamedStackView({ frames = [], verdicts, other_stacks, other_verdicts = [] }) {
  const index = other_verdicts.findIndex((stack) => stack.some(({ role }) => role === "culprit"));
  return index < 0
    ? stackView(frames, verdicts)
    : stackView(other_stacks?.[index].frames ?? [], other_verdicts[index]);
}

/**
 * What keeps the stack from being complete, and the way out.
 * @param {Crash} crash
 * @param {Verdict[]} verdicts
 */
export function stackNotes(crash, verdicts = []) {
  const lineless = callsOf(crash.frames ?? [], verdicts).filter(
    (call) => !isPlumbing(call) && !call.frame.line,
  );
  const notes = Object.entries(WHY_NO_LINES).map(([reason, why]) => {
    const frames = lineless
      .map(({ frame }) => frame)
      .filter((frame) => frame.unresolved === reason);
    const modules = [...new Set(frames.map(({ module = "" }) => fileName(module)))];
    return (
      modules.length > 0 &&
      hint(
        `No lines for ${modules.join(", ")}: ${why}. Add the symbols with `,
        el("code", {}, "crashfold symbols add DIR"),
      )
    );
  });
  return [
    notes,
    crash.head_missing && hint("The trace's first frames are missing."),
    crash.tail_missing && hint("The trace is cut off: its last frames are missing."),
    crash.warnings?.map((warning) => hint(warning)),
  ];
}
