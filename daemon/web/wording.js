// Values as people read them, in the command line's words.

/** @param {number} count */
export const number = (count) => count.toLocaleString("en-US");

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

/** @param {number} count */
export const crashes = (count) => counted(count, "crash", "crashes");

/** @param {string} id */
export const shortId = (id) => id.slice(0, 12);

/** @param {string} path */
export const fileName = (path) => path.replace(/.*[/\\]/, "");

/** @param {Place} place */
export const fullLocation = ({ file = "", line }) => (file && line ? `${file}:${line}` : file);

/** @param {Place} place */
export const shortLocation = (place) => fullLocation(place).split("/").slice(-2).join("/");

/** @param {Omit<Bug, "culprit"> & {culprit?: Place}} bug */
export const culpritName = (bug) =>
  bug.culprit?.name ??
  (bug.provisional ? "unknown code" : bug.signature.replace(` [${bug.kind}]`, ""));

/** @param {Bug} bug */
export function cause({ kind = "", fault = "", signal }) {
  const word = kind.split(":")[0];
  if (!word && fault.includes("-")) return fault;
  return ((!word || word === "abort") && signal) || word || "crash";
}

/**
 * The assertion's expression, or the exception's type.
 * @param {Bug} bug
 */
export const causeDetail = ({ kind = "" }) => kind.replace(/^[^:]*:? ?/, "");

/**
 * In the reader's time zone.
 * @param {string | number} time
 */
export const date = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export function age(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < -1 || hours >= 30 * 24) {
    return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  }
  if (minutes < 1) return "just now";
  if (hours < 1) return `${minutes} min ago`;
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}
