// The question that is asked before each write.

import { byId, h } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} label the button that says yes
 * @property {string} subject the job, key or name
 * @property {import("./dom.js").Child[]} text
 * @property {boolean} dangerous
 * @property {() => void} onYes
 */

const dialog = () => /** @type {HTMLDialogElement} */ (byId("confirm"));

export const closeQuestion = () => dialog().close();

/** @returns {(allowed: boolean) => void} switches the button that says yes off and on */
export function ask(/** @type {Question} */ { label, subject, text, dangerous, onYes }) {
  const confirm = () => {
    if (yes.ariaDisabled) return;
    closeQuestion();
    onYes();
  };
  const yes = h(`button.button.primary${dangerous ? ".danger" : ""}`, { type: "button", onclick: confirm }, label);
  dialog().replaceChildren(
    h("h2", { id: "confirm-title" }, `${label.split(" ")[0]} `, h("bdi", {}, subject), "?"),
    h("div", { id: "confirm-text" }, ...text),
    h(
      "div.actions",
      {},
      h("button.button", { type: "button", autofocus: true, onclick: closeQuestion }, "Cancel"),
      yes,
    ),
  );
  dialog().showModal();
  return (allowed) => void (yes.ariaDisabled = allowed ? null : "true");
}
