// How a job, a key or a name stands. The endpoint has judged that, and these only draw what it says.

import { h } from "./dom.js";
import { detail, moment, nothing, outcomeOf, thrown, took } from "./parts.js";
import { count, duration, health, number } from "./words.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Clock} from "./clock.js"
 * @import {Job, Lock, Owed, Progress, Run, Standing, Thrown} from "./endpoint.js"
 */

/** @type {Record<string, string>} */
const NEXT_KINDS = { RETRY: "Retry", RERUN: "Rerun", CATCH_UP: "Catch-up" };

export function badge(/** @type {Standing} */ standing) {
  const { label, tone } = health(standing.health);
  return h(`span.badge.sign.${tone}`, {}, label);
}

/** The colour of its row. What needs attention never has a calm one, even while it is paused. */
export function toneOf(/** @type {Standing} */ standing) {
  const { tone } = health(standing.health);
  return standing.attention && tone !== "bad" ? "warn" : tone;
}

/**
 * Why it stands so, what it threw and how far it has come. Empty if there is nothing to say.
 *
 * @param {Standing} standing
 * @param {Clock} clock
 * @param {Run[]} runs newest first. The record has only an exception's class, and these may have the rest.
 */
export function explanation(standing, clock, runs = []) {
  const error = standing.failure?.error;
  const inFull = error && (runs.find((run) => run.error && run.key === undefined)?.error ?? error);
  const shown = inFull?.type === error?.type ? inFull : error;
  return [
    standing.reason && h(`p.reason.${toneOf(standing)}`, {}, clock.within(standing.reason)),
    saysMore(shown) && thrown(shown),
    standing.progress && progressBar(standing.progress),
    standing.backfill && h("p", {}, `A backfill is going on, on ${standing.backfill.node}.`),
    standing.backfill?.progress && progressBar(standing.backfill.progress),
  ].filter(Boolean);
}

/** The reason has named its class already. @type {(error: Thrown | undefined) => error is Thrown} */
const saysMore = (error) => Boolean(error?.message ?? error?.stack);

function progressBar(/** @type {Progress} */ { done, total, remainingMillis }) {
  const amount = total ? `${number(done)} of ${number(total)}` : `${number(done)} done`;
  const left = remainingMillis !== undefined && ` · about ${duration(Math.max(1000, remainingMillis), 1)} left`;
  return h(
    "p.meter",
    {},
    h("progress", { "aria-label": "Progress", max: total, value: total && done }),
    h("span", {}, amount, left),
  );
}

/** What sets a job apart from a plain one. */
export function tags(/** @type {Job} */ job) {
  /** @type {[unknown, string, string][]} */
  const all = [
    [job.keyed, "keys", "It runs once for each key"],
    [job.names && !job.entries, "names", "Each of its names has a lock of its own"],
    [job.entries, "entries", "Each of its entries has a schedule of its own"],
    [job.everyTick, "every tick", "Each tick is owed until it has succeeded"],
    [job.exactlyOnce, "exactly once", "Its transaction commits at most once for each tick and key"],
  ];
  return all.filter(([applies]) => applies).map(([, label, title]) => h("span.tag", { title }, label));
}

/** What stands in the place of a schedule. */
export const unscheduled = (/** @type {Job} */ job) => (job.entries ? "A schedule for each entry" : "No schedule");

/** From the record. A job with names has no record of runs, so there it is the newest in the history. */
export function lastRun(/** @type {Lock & Partial<Job>} */ lock, /** @type {Clock} */ clock) {
  const run = lock.names ? lock.recent?.at(0) : lock.lastRun;
  if (!run) return nothing();
  const length = took(run, clock);
  if (run.outcome === "RUNNING") return [outcomeOf(run.outcome), ` for ${length}`, detail("on ", run.node)];
  const when = h(
    "time",
    { datetime: run.startedAt, title: clock.absolute(run.startedAt) },
    clock.relative(run.startedAt),
  );
  return [outcomeOf(run.outcome), detail(when, length && ` · took ${length}`)];
}

/** @type {(lock: Lock & Partial<Job>, clock: Clock) => Child} */
export function nextRun({ paused, nextRun, nextRunKind, holder, after, entries, schedules = [] }, clock) {
  if (paused) return nothing("When resumed");
  if (entries && !nextRun) return nothing("By entry");
  if (!nextRun) return nothing(after ? `After ${after}` : schedules.length === 0 ? "When called" : undefined);
  const due = Date.parse(nextRun) <= clock.now;
  if (holder && (due || schedules.every((text) => text.startsWith("fixedDelay")))) return nothing("After this run");
  const kind = NEXT_KINDS[nextRunKind ?? ""];
  return [kind && `${kind} `, due && "due ", ...moment(nextRun, clock)];
}

/** @type {(owed: Owed, clock: Clock) => Child} */
export function owes({ owedTicks, oldestOwed, latestOwed }, clock) {
  if (!owedTicks || !oldestOwed || !latestOwed) return nothing("Nothing");
  return [count(owedTicks, "tick"), detail(clock.span(oldestOwed, latestOwed))];
}
