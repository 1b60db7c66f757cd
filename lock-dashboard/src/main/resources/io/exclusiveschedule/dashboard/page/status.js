// Says how far the page can be trusted: whether it is current, and if not, why and since when.

import { byId, h, render } from "./dom.js";
import { duration } from "./words.js";

/**
 * @import {Refusal} from "./endpoint.js"
 * @typedef {{live: boolean, zone: string}} Settings
 * @typedef {{title: string, advice?: string, cause?: string, tone: string, signIn?: boolean}} Doubt
 */

export const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @type {Doubt} */
export const REFRESH_IS_OFF = { title: "Refresh is off", tone: "idle" };

/** @type {Doubt} */
export const SLOW = { title: "Answers are late", advice: "The node or its store is slow.", tone: "warn" };

/**
 * @param {{asOf?: string, stale: boolean, node?: string, writes?: boolean}} state
 * @param {Settings} settings
 * @param {(change: Partial<Settings>) => void} change
 */
export function statusBar({ asOf, stale, node, writes }, settings, change) {
  const readOnly = "To act from here, set management.endpoint.exclusiveschedules.access=unrestricted";
  return [
    writes === false && h("span.tag", { "data-key": "access", title: readOnly }, "Read-only"),
    asOf &&
      h(`span.pulse.${stale ? "idle" : "good"}`, { title: `The store's time, read through ${node}` }, `As of ${asOf}`),
    h(
      "label",
      {},
      h("input", {
        type: "checkbox",
        checked: settings.live,
        onchange: (event) => change({ live: event.target.checked }),
      }),
      "Refresh",
    ),
    LOCAL_ZONE !== "UTC" &&
      h(
        "select",
        { "aria-label": "Time zone", onchange: (event) => change({ zone: event.target.value }) },
        [LOCAL_ZONE, "UTC"].map((zone) =>
          h("option", { value: zone, selected: zone === settings.zone }, zone === "UTC" ? zone : "Local time"),
        ),
      ),
  ];
}

/**
 * Only the title is in the alert, as a screen reader announces each change there. The advice scrolls away with the
 * page, to leave room on a phone.
 *
 * @param {Doubt | undefined} doubt
 * @param {{asOf: string, age: number} | undefined} known what is still on screen
 */
export function drawBanner(doubt, known) {
  byId("banner").className = doubt ? `outage ${doubt.tone}` : "";
  render(byId("outage"), doubt?.title);
  render(byId("since"), doubt && known && `Last known: ${known.asOf}, ${duration(Math.max(1000, known.age), 1)} ago`);
  render(
    byId("advice"),
    doubt?.advice && h("p", {}, doubt.advice),
    doubt?.cause && h("p.detail", {}, doubt.cause),
    doubt?.signIn && h("button.button", { type: "button", onclick: () => location.reload() }, "Sign in"),
  );
}

/** @type {(refusal: Refusal) => Doubt} */
export function doubtOf({ status, message }) {
  /** @type {(title: string, advice?: string) => Doubt} */
  const doubt = (title, advice) => ({ title, advice, cause: message, tone: "bad", signIn: status === 401 });
  if (status === 401) return doubt("You are signed out");
  if (status === 403) return doubt("You may not see the jobs", "Ask for access to the exclusiveschedules endpoint.");
  if (status === 503 && message) {
    return doubt(
      "The lock store is down",
      "No run can start through this node until it is back. Jobs then resume by themselves.",
    );
  }
  if (message) return doubt("The endpoint refused the request");
  return doubt(
    status === 0 ? "The node does not answer" : `The node answers with status ${status}`,
    "Jobs may well be running on other nodes, and each of them serves this page too.",
  );
}
