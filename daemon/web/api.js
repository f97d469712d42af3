// Calls to the daemon. The token stays in this origin's storage, where no other port can read it.

/** @param {string} name */
export const remembered = (name) => localStorage.getItem(`crashfold.${name}`) ?? "";

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  if (value) localStorage.setItem(`crashfold.${name}`, value);
  else localStorage.removeItem(`crashfold.${name}`);
}

/** Every tab of this browser then leaves what it shows. */
export function signOut() {
  remember("token", "");
  dispatchEvent(new StorageEvent("storage", { key: "crashfold.token" }));
}

let waiting = 0;

/** @param {number} change */
function countWaiting(change) {
  waiting += change;
  document.body.classList.toggle("waiting", waiting > 0);
}

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message.replace(/\. See: crashfold .*/, ""));
    this.status = status;
  }
}

/**
 * The answer's lines, each a JSON object.
 * @param {string} path
 * @param {RequestInit} [options]
 * @param {string} [token]
 * @returns {Promise<any[]>}
 */
export async function call(path, options = {}, token = remembered("token")) {
  let response, text;
  countWaiting(+1);
  try {
    const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
    response = await fetch(`/api/v1/${path}`, { ...options, headers });
    text = await response.text();
  } catch {
    throw new ApiError(0, "The daemon doesn't answer. Is crashfold serve still running?");
  } finally {
    countWaiting(-1);
  }
  if (response.status === 401 && token && token === remembered("token")) signOut();
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw new ApiError(
      response.status,
      `Something other than the daemon answered ${response.status}.`,
    );
  }
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  if (!response.ok)
    throw new ApiError(response.status, lines.find((line) => line.error)?.error ?? text);
  return lines;
}

/** @param {string} path */
const get = async (path) => (await call(path))[0];

/**
 * @param {URLSearchParams} query
 * @returns {Promise<GroupList>}
 */
export const listGroups = (query) => get(`groups?${query}`);

/**
 * @param {string} id
 * @returns {Promise<GroupDetail>}
 */
export const showGroup = (id, allVariants = false) =>
  get(`groups/${id}${allVariants ? "?all_variants=true" : ""}`);

/**
 * @param {string} id
 * @returns {Promise<JobVerdict>}
 */
export const showJob = (id) => get(`jobs/${id}`);

/**
 * @param {string | Blob} body A job's log.
 * @returns {Promise<JobVerdict[]>}
 */
export const explainLog = (body) => call("why", { method: "POST", body });

/**
 * @param {string} id
 * @param {string} by
 * @returns {Promise<{shares: Share[]}>}
 */
export const breakDown = (id, by) => get(`groups/${id}/breakdown?${new URLSearchParams({ by })}`);

/**
 * @param {string} id
 * @param {string} format
 * @returns {Promise<{title: string, body: string}>}
 */
export const report = (id, format) => get(`groups/${id}/report?${new URLSearchParams({ format })}`);

/**
 * @param {TriageRequest} request
 * @returns {Promise<{groups: Group[], entries?: number[]}>}
 */
export async function triage(request) {
  const body = JSON.stringify({ ...request, as_seen: true, who: remembered("name") });
  return (await call("triage", { method: "POST", body }))[0];
}

/**
 * @param {"match" | "crashes"} route
 * @param {string | Blob} body
 * @param {Record<string, string>} labels
 * @returns {Promise<{crashes: MatchedCrash[], done: Done}>} Stored crashes come without frames.
 */
export async function upload(route, body, labels) {
  const query = new URLSearchParams({ ...labels, once: "true" });
  const lines = await call(`${route}?${query}`, { method: "POST", body });
  return { crashes: lines.slice(0, -1), done: lines.at(-1) };
}
