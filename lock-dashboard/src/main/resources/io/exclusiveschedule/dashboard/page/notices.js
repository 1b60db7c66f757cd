// What came of a write. Each job keeps its own notice, which shows only while that job's page is open.

import { byId, h, render } from "./dom.js";

/** @typedef {{tone: string, subject: string, text: string}} Notice */

const GOOD_NEWS_MILLIS = 8000;

/** @type {Map<string | undefined, Notice>} */
const notices = new Map();

/** @type {string | undefined} */
let openJob;

/**
 * Good news goes away by itself. Anything else stays until it is dismissed or replaced.
 *
 * @type {(job: string, tone: string, subject: string, text: string) => void}
 */
export function tell(job, tone, subject, text) {
  const notice = { tone, subject, text };
  notices.set(job, notice);
  if (tone === "good") setTimeout(() => notices.get(job) === notice && dismiss(job), GOOD_NEWS_MILLIS);
  showNoticeOf(openJob);
}

export function showNoticeOf(/** @type {string | undefined} */ job) {
  openJob = job;
  const notice = notices.get(job);
  render(
    byId("notice"),
    notice &&
      h(
        `div.notice.${notice.tone}`,
        {},
        h("p", {}, h("strong", {}, notice.subject), notice.text),
        h("button.button", { type: "button", onclick: () => dismiss(job) }, "Dismiss"),
      ),
  );
}

function dismiss(/** @type {string | undefined} */ job) {
  notices.delete(job);
  showNoticeOf(openJob);
}
