// The groups, narrowed by what the address says.

import { ApiError, listGroups } from "./api.js";
import { el, fill } from "./dom.js";
import { GroupTable } from "./group_table.js";
import { blank, problem } from "./parts.js";
import { queryValue, reload, setQuery } from "./router.js";
import { FILTERS, looksLikeId, parseSearch } from "./search.js";
import { Triage } from "./triage.js";
import { counted, crashes, number } from "./wording.js";

const PAGE_ROWS = 50;
const TYPING_PAUSE_MS = 150;
const REFRESH_MS = 30_000;

// By their values in the address. The first of each is the default.
const STATUSES = {
  "": "Unresolved",
  regressed: "Regressed",
  resolved: "Resolved",
  ignored: "Ignored",
  all: "All",
};
const PERIODS = {
  "": "Any time",
  "1h": "Last hour",
  today: "Today",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
};
const SORTS = { "": "Commonest", recent: "Most recent", growth: "Fastest growing" };

export const lastList = { address: "/" };

const shownRows = () => Number(queryValue("rows")) || PAGE_ROWS;

/** @returns {Promise<GroupList>} */
async function fetchList() {
  lastList.address = `/${location.search}`;
  const text = queryValue("q");
  if (looksLikeId(text)) {
    const named = await listGroups(new URLSearchParams({ group: text.trim() })).catch(() => null);
    if (named) return named;
  }
  const query = parseSearch(text);
  const status = queryValue("status");
  for (const one of status ? [status] : ["open", "regressed"]) {
    if (one !== "all") query.append("status", one);
  }
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  query.set("since", queryValue("since") === "today" ? midnight : queryValue("since"));
  query.set("sort", queryValue("sort") || "count");
  query.set("limit", String(shownRows()));
  return listGroups(query);
}

async function emptyState() {
  const { group_count: stored } = await listGroups(new URLSearchParams({ limit: "1" }));
  if (stored === 0) {
    return blank(
      "No crashes yet",
      el("p", {}, el("a", { href: "/paste" }, "Paste a trace"), ", or send a log:"),
      el(
        "pre",
        {},
        `curl -H "Authorization: Bearer $TOKEN" --data-binary @job.log \\\n  ${location.origin}/api/v1/crashes`,
      ),
    );
  }
  const isNarrowed = ["q", "since", "status"].some(queryValue);
  return blank(
    isNarrowed ? "No group matches" : "Nothing is unresolved",
    queryValue("q") &&
      el(
        "p",
        {},
        "Words are looked for in functions, files, modules, signals, messages and ids. Filters: ",
        FILTERS.map((name) => [el("code", {}, `${name}:`), " "]),
      ),
    el("a", { href: "/?status=all" }, `See all ${counted(stored, "group")}`),
  );
}

/**
 * @param {string} name Of its parameter in the address.
 * @param {string} label
 * @param {Record<string, string>} choices
 * @param {(values: Record<string, string>) => void} narrow
 */
function menu(name, label, choices, narrow) {
  const current = queryValue(name);
  const options = Object.entries({ ...choices, [current]: choices[current] ?? current });
  return el(
    "select",
    { name, "aria-label": label, change: ({ target }) => narrow({ [name]: target.value }) },
    options.map(([value, text]) => el("option", { value, selected: value === current }, text)),
  );
}

/** @returns {Promise<Page>} */
export async function listPage() {
  const summary = el("div", { class: "summary" });
  const results = el("div", { class: "card results" });
  const more = el("button", {
    class: "more",
    click: () => narrow({ rows: `${shownRows() + 2 * PAGE_ROWS}` }),
  });
  const table = new GroupTable(showSummary);
  const triage = new Triage(
    () => table.chosen(),
    () => {
      table.selected.clear();
      return refresh();
    },
  );
  let totals = "";
  let latest = 0;

  function showSummary() {
    if (table.selected.size === 0)
      return fill(summary, el("span", { class: "muted", role: "status" }, totals));
    fill(
      summary,
      `${number(table.selected.size)} selected`,
      el("button", { click: triage.resolve }, "Resolve"),
      el("button", { click: triage.ignore }, "Ignore"),
      el("button", { click: triage.reopen }, "Reopen"),
      table.selected.size > 1 && el("button", { click: triage.merge }, "Merge"),
      el("button", { class: "quiet", click: triage.changed }, "Clear"),
    );
  }

  async function refresh() {
    const turn = ++latest;
    let list = { groups: /** @type {Group[]} */ ([]), group_count: 0, crash_count: 0 };
    let instead = null;
    try {
      list = await fetchList();
      if (list.groups.length === 0) instead = await emptyState();
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) {
        if (turn === 1) throw error;
        return reload();
      }
      instead = blank(
        "The groups can't be listed",
        problem(error),
        el("button", { click: refresh }, "Try again"),
      );
    }
    if (turn !== latest) return;
    totals = instead ? "" : `${crashes(list.crash_count)} in ${counted(list.group_count, "group")}`;
    const since = queryValue("since");
    table.show(
      list.groups,
      since ? `Since ${since.replace(/^\d+[smhdw]$/, "$& ago")}` : "Last 14 days",
    );
    if (instead || !table.element.parentNode) fill(results, instead ?? table.element);
    more.hidden = list.groups.length === list.group_count;
    fill(more, `Show more of the other ${number(list.group_count - list.groups.length)}`);
  }

  /** @param {Record<string, string>} values */
  function narrow(values) {
    setQuery({ rows: "", ...values });
    return refresh();
  }

  let typing = 0;
  const search = el("input", {
    type: "search",
    value: queryValue("q"),
    placeholder: "Function, file:line, message or id · host:node07 release:2.4 signal:segv",
    "aria-label": "Search",
    spellcheck: "false",
    input: () => {
      clearTimeout(typing);
      typing = setTimeout(() => search.isConnected && narrow({ q: search.value }), TYPING_PAUSE_MS);
    },
    keydown: async ({ key }) => {
      if (key !== "Enter" && key !== "ArrowDown") return;
      clearTimeout(typing);
      await narrow({ q: search.value });
      table.focus(0);
    },
  });
  const tabs = el(
    "div",
    { class: "tabs", role: "radiogroup", "aria-label": "Status" },
    Object.entries(STATUSES).map(([status, text]) =>
      el(
        "label",
        {},
        el("input", {
          type: "radio",
          name: "status",
          checked: status === queryValue("status"),
          change: () => narrow({ status }),
        }),
        text,
      ),
    ),
  );
  const element = el(
    "div",
    { class: "list" },
    el(
      "div",
      { class: "controls" },
      search,
      menu("since", "Period", PERIODS, narrow),
      menu("sort", "Order", SORTS, narrow),
    ),
    el("div", { class: "controls sticky" }, tabs, summary),
    results,
    more,
  );

  await refresh();
  const poll = setInterval(() => {
    if (!element.isConnected) clearInterval(poll);
    else if (!document.hidden && !document.querySelector("dialog")) refresh();
  }, REFRESH_MS);

  return {
    title: "Groups",
    element,
    shown: () => table.position() >= 0 && table.focus(table.position(), true),
    shortcuts: [
      [
        "/",
        "Search",
        () => {
          search.focus();
          search.select();
        },
      ],
      ["j", "Next group; Enter opens it", () => table.move(1)],
      ["k", "Previous group", () => table.move(-1)],
      ["x", "Select it", () => table.toggle()],
      ...triage.shortcuts(),
      ["m", "Merge the selected groups", triage.merge],
    ],
  };
}
