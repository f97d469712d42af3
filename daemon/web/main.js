// Shows the page that the address names.

import { ApiError, remembered, signOut } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { clearDraft, setDraft } from "./draft.js";
import { groupPage } from "./group_page.js";
import { jobPage } from "./job_page.js";
import { isTyping, setShortcuts, showKeys } from "./keys.js";
import { lastList, listPage } from "./list_page.js";
import { blank, messageOf } from "./parts.js";
import { pastePage } from "./paste_page.js";
import { go, reload, startRouter } from "./router.js";
import { signInPage } from "./sign_in_page.js";

/** @returns {Promise<Page>} */
function currentPage() {
  const [, section, id] = location.pathname.split("/");
  if (section === "groups") return groupPage(id);
  if (section === "jobs") return jobPage(id);
  return section === "paste" ? pastePage() : listPage();
}

/**
 * @param {unknown} error
 * @returns {Page}
 */
function failurePage(error) {
  const status = error instanceof ApiError ? error.status : 0;
  if (status === 401) return signInPage();
  const isWrongAddress = status === 400 || status === 404;
  const thing = location.pathname.startsWith("/jobs") ? "job" : "group";
  const title = isWrongAddress ? `No such ${thing}` : "That didn't work";
  const wayOut = isWrongAddress
    ? el("a", { href: "/" }, "See all groups")
    : el("button", { click: reload }, "Try again");
  return { title, element: blank(title, el("p", { role: "alert" }, messageOf(error)), wayOut) };
}

const main = document.getElementsByTagName("main")[0];
let latest = 0;
/** @type {Page | undefined} */
let shown;

async function show() {
  const turn = ++latest;
  main.setAttribute("aria-busy", "true");
  const page = await currentPage().catch(failurePage);
  if (turn !== latest) return;
  main.removeAttribute("aria-busy");
  shown = page;
  fill(main, page.element);
  document.title = `${page.title} · crashfold`;
  byId("sign-out").hidden = !remembered("token");
  for (const link of document.querySelectorAll(".top nav a")) {
    const section = location.pathname.startsWith("/paste") ? "/paste" : "/";
    const isHere = link.getAttribute("href") === section;
    link.setAttribute("aria-current", isHere ? "page" : "false");
  }
  setShortcuts([
    ...(page.shortcuts ?? []),
    ["g", "Go to the groups", () => go(lastList.address)],
    ["p", "Paste a trace; or just paste, on any page", () => go("/paste")],
  ]);
  page.shown?.();
}

byId("show-keys").addEventListener("click", showKeys);
byId("sign-out").addEventListener("click", () => {
  clearDraft();
  signOut();
});
addEventListener("storage", ({ key, isTrusted }) => {
  if (key !== "crashfold.token") return;
  if (isTrusted && !remembered("token")) clearDraft(); // Another tab has signed out.
  document.querySelector("dialog")?.close();
  fill(main);
  reload();
});
// The second click of a double click would land on whatever the first has put there.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("button"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  if (!shown?.dropped) await go("/paste");
  shown?.dropped?.(files);
});
addEventListener("paste", (event) => {
  const text = /** @type {ClipboardEvent} */ (event).clipboardData?.getData("text");
  if (!text || isTyping(event)) return;
  event.preventDefault();
  if (shown?.pasted) return shown.pasted(text);
  setDraft({ text });
  go("/paste");
});
startRouter(show);
