// One job: what is wrong, what can be done about it, its keys or names, and its runs.

import { actionButtons } from "./actions.js";
import { h } from "./dom.js";
import { keysCard } from "./keys.js";
import { namesCard } from "./names.js";
import { detail, moment, nothing } from "./parts.js";
import { lastOverview } from "./place.js";
import { linkTo } from "./route.js";
import { runsCards } from "./runs.js";
import { badge, explanation, lastRun, nextRun, owes, tags, toneOf, unscheduled } from "./standing.js";
import { schedule, withZoneNamed } from "./words.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Clock} from "./clock.js"
 * @import {Job} from "./endpoint.js"
 * @import {JobFacts} from "./load.js"
 * @import {View} from "./parts.js"
 */

export const backLink = () => h("a.back", { href: linkTo(lastOverview()) }, "All jobs");

/** @type {(facts: JobFacts, view: View) => Child} */
export function jobPage({ job, history, keys, failures }, view) {
  const why = explanation(job, view.clock, failures);
  return [
    backLink(),
    h(
      "div.title",
      {},
      h("div", {}, h("h1", { tabindex: -1 }, job.job), badge(job), tags(job), detail(job.methods.join(", "))),
      view.writes && actionButtons(job, view),
    ),
    why.length > 0 && h(`div.callout.${toneOf(job)}`, { "data-key": "reason" }, why),
    h("dl.facts.card", {}, facts(job, view.clock)),
    keys && keysCard(job, keys, view),
    job.names && namesCard(job, job.names, view),
    ...runsCards(history, view),
  ];
}

/** @type {(job: Job, clock: Clock) => Node[]} */
function facts(job, clock) {
  const hasLock = job.state === "HELD" || job.state === "FREE";
  /** @type {Record<string, Child>} */
  const all = {
    Schedule: job.schedules.length
      ? job.schedules.map(withZoneNamed).flatMap((text) => [schedule(text), asWritten(text)])
      : nothing(unscheduled(job)),
    "Last run": lastRun(job, clock),
    "Last success": hasLock && (job.lastSuccess ? moment(job.lastSuccess, clock) : nothing("None on record")),
    "Next run": nextRun(job, clock),
    "Waits for": job.waitsFor && [
      h("a", { href: linkTo({ job: job.waitsFor.job }) }, job.waitsFor.job),
      detail(`its tick of ${clock.absolute(job.waitsFor.tick)}`),
    ],
    Owes: job.everyTick && hasLock && owes(job, clock),
    Lock: hasLock && lock(job, clock),
  };
  return Object.entries(all)
    .filter(([, value]) => value)
    .map(([name, value]) => h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value)));
}

const asWritten = (/** @type {string} */ text) =>
  schedule(text).toLowerCase() === text.toLowerCase() ? h("br") : detail(text);

/** @type {(job: Job, clock: Clock) => Child} */
function lock({ leaseEnd, notBefore }, clock) {
  if (leaseEnd) return ["Held", detail(`until ${clock.absolute(leaseEnd)}, unless renewed`)];
  return ["Free", notBefore && detail(`No run before ${clock.absolute(notBefore)}`)];
}
