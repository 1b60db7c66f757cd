// The question that is asked before each write.

import { byId, h, render } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} label the button that says yes
 * @property {string} subject the job, key or name
 * @property {import("./dom.js").Child[]} text
 * @property {boolean} dangerous
 * @property {(() => void) | undefined} onYes undefined while yes is no answer
 */

const dialog = () => /** @type {HTMLDialogElement} */ (byId("confirm"));

export const closeQuestion = () => dialog().close();

/** Opens it, and returns a function that changes it for as long as it is this question that is open. */
export function ask(/** @type {Question} */ question) {
  const frame = h("div");
  const draw = (/** @type {Partial<Question>} */ change) => render(frame, content({ ...question, ...change }));
  draw({});
  dialog().replaceChildren(frame);
  dialog().showModal();
  return draw;
}

function content(/** @type {Question} */ { label, subject, text, dangerous, onYes }) {
  const confirm = () => {
    if (!onYes) return;
    closeQuestion();
    onYes();
  };
  return [
    h("h2", { id: "confirm-title" }, `${label.split(" ")[0]} `, h("bdi", {}, subject), "?"),
    h("div", { id: "confirm-text" }, ...text),
    h(
      "div.actions",
      {},
      h("button.button", { type: "button", autofocus: true, onclick: closeQuestion }, "Cancel"),
      h(
        `button.button.primary${dangerous ? ".danger" : ""}`,
        { "aria-disabled": !onYes && "true", onclick: confirm },
        label,
      ),
    ),
  ];
}
