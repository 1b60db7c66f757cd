// Where the reader is on the page: puts the focus and the scroll where they belong after a change of view.

import { linkTo } from "./route.js";

/** @import {Route} from "./route.js" */

/**
 * The overview as the reader left it. The place of the link in the window says more than the scroll, since the rows
 * above it change.
 *
 * @type {{route: Route, link?: string, top?: number}}
 */
let left = { route: {} };

/** @type {(() => void) | undefined} */
let onArrival;

/** With its search, filter and page. */
export const lastOverview = () => left.route;

/**
 * To be called while the old view is still on screen.
 *
 * @type {(from: Route, to: Route, followed: Element | null) => void}
 */
export function leave(from, to, followed) {
  const list = followed?.closest(".pager")?.closest(".card");
  if (!from.job && to.job) left = { route: from, link: linkTo(to), top: followed?.getBoundingClientRect().top };
  if (list instanceof HTMLElement) onArrival = () => startOf(list);
  else if (from.job === to.job) onArrival = undefined;
  else onArrival = linkTo(to) === linkTo(left.route) && left.link ? whereItWasLeft : heading;
}

/** To be called whenever the view that the address asks for has been drawn. */
export function arrive() {
  onArrival?.();
  onArrival = undefined;
}

function heading() {
  scrollTo(0, 0);
  document.querySelector("h1")?.focus({ preventScroll: true });
}

function startOf(/** @type {HTMLElement} */ list) {
  list.focus({ preventScroll: true });
  list.scrollIntoView();
}

function whereItWasLeft() {
  const link = [...document.querySelectorAll("a")].find((one) => one.getAttribute("href") === left.link);
  if (!link) return heading();
  if (left.top !== undefined) scrollBy(0, link.getBoundingClientRect().top - left.top);
  link.focus();
}
