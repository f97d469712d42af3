// The search box's language: words to find anywhere, and filters such as host:node07.

export const FILTERS = ["host", "release", "project", "job", "tag", "signal", "module", "new_in"];

// One colon, so that "host::init" is a function.
const TERM = new RegExp(`(?:(${FILTERS.join("|")}|frame):(?!:))?(?:"((?:[^"]|"")*)"?|(\\S*))`, "g");

/**
 * The API's parameters for what was typed.
 * @param {string} text
 */
export function parseSearch(text) {
  const query = new URLSearchParams();
  for (const [, name = "word", quoted, bare] of text.matchAll(TERM)) {
    const value = quoted?.replaceAll('""', '"') ?? bare;
    if (value) query.append(name, value);
  }
  return query;
}

/**
 * The list of all groups that have a crash with that property.
 * @param {string} name
 * @param {string} value
 */
export function searchPath(name, value) {
  const term = /[\s"]|^:/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  return `/?${new URLSearchParams({ q: `${name}:${term}`, status: "all" })}`;
}

/** @param {string} text */
export const looksLikeId = (text) => /^[0-9a-f]{6,16}$/i.test(text.trim());
