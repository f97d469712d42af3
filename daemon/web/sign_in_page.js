import { call, remember, remembered } from "./api.js";
import { el, fill } from "./dom.js";
import { hint, problem } from "./parts.js";
import { reload } from "./router.js";

/** @returns {Page} */
export function signInPage() {
  const token = el("input", { type: "password", required: true, autocomplete: "current-password" });
  const name = el("input", { value: remembered("name"), maxlength: 20, autocomplete: "username" });
  const outcome = el("div");

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const given = token.value.trim();
    try {
      if (/[^!-~]/.test(given)) throw new Error("a token is one word of ASCII characters");
      await call("groups?limit=1", {}, given);
    } catch (error) {
      return fill(outcome, problem(error));
    }
    remember("token", given);
    remember("name", name.value.trim());
    reload();
  }

  const element = el(
    "form",
    { class: "card sign-in", submit },
    el("h1", {}, "Sign in"),
    el("label", {}, "Token", token),
    hint(
      "The one that ",
      el("code", {}, "crashfold serve"),
      " was started with. It stays in this browser.",
    ),
    el("label", {}, "Your name, for the history (optional)", name),
    outcome,
    el("button", { class: "primary" }, "Sign in"),
  );
  /** @param {string} text */
  function pasted(text) {
    token.value = text.trim();
    token.focus();
  }
  return { title: "Sign in", element, shown: () => token.focus(), pasted };
}
