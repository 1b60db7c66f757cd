// What is on screen is all in the address, so every view can be linked to and the Back button works.
// It is in the query, because a sign-in form brings the reader back to that, and drops a fragment.

import { encode } from "./endpoint.js";

/**
 * @typedef {object} Route
 * @property {string} [q] the overview's search
 * @property {string} [show] the overview's filter
 * @property {string} [page] the overview's page
 * @property {string} [job] the job whose page this is
 * @property {string} [method] tells apart jobs of one name on different stores
 * @property {string} [outcome] the filter of the runs
 * @property {string} [runsFrom] the cursor of the runs
 * @property {string} [keys] the filter of the keys
 * @property {string} [names] the filter of the dynamic names
 * @property {string} [find] the search of the keys or dynamic names
 * @property {string} [locksFrom] the cursor of the keys or dynamic names
 */

/** Fired on the window when the address has changed. Its `detail` is the link that was followed, if one was. */
export const MOVED = "moved";

/** A link may have the route in its fragment, too. @returns {Route} */
export function currentRoute() {
  const given = new URLSearchParams(location.hash.slice(1) || location.search);
  return Object.fromEntries([...given].filter(([, value]) => value !== ""));
}

export const linkTo = (/** @type {Route} */ route) => `?${encode(route)}`;

/** Changes the view without an entry in the browser's history. */
export function replaceRoute(/** @type {Route} */ route) {
  history.replaceState(null, "", linkTo(route));
  dispatchEvent(new CustomEvent(MOVED));
}

/** Follows the page's own links without loading it again, which would lose what it knows of a node that has died. */
export function followLinks() {
  addEventListener("popstate", () => dispatchEvent(new CustomEvent(MOVED)));
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    dispatchEvent(new CustomEvent(MOVED, { detail: link }));
  });
}
