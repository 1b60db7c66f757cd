// Sends a write, and puts its answer into words.

import { Refusal, write } from "./endpoint.js";
import { tell } from "./notices.js";
import { count } from "./words.js";

/** @import {Clock} from "./clock.js" */
/** @import {Order, Result, Target} from "./endpoint.js" */

/** Fired on the window after each write, whatever came of it. */
export const WRITTEN = "written";

/** @type {Record<string, string>} */
const RESULTS = {
  STARTED: "has started.",
  QUEUED: "is queued. The job's round will run it.",
  PAUSED: "is paused.",
  RESUMED: "is resumed.",
  STOP_REQUESTED: "has been asked to stop.",
  RELEASED: "has had its lock released.",
  NOT_HELD: "was not running, so nothing was done.",
  RESET: "is reset.",
  NOTHING_TO_RESET: "had nothing to reset.",
  NOTHING_OWED: "owed none of those ticks any more.",
};

/** @type {Record<number, string>} */
const REFUSALS = {
  401: "You are signed out, so nothing was done.",
  403: "You are not allowed to do that, so nothing was done.",
  405: "Writes have been switched off, so nothing was done.",
};

export const subjectOf = (/** @type {Target} */ { job, name, key }) =>
  key === undefined ? (name ?? job) : `${key} of ${job}`;

/** Undefined if no answer came. @type {(refusal: unknown, clock: Clock) => string | undefined} */
export function whyRefused(refusal, clock) {
  if (!(refusal instanceof Refusal)) throw refusal;
  return clock.within(refusal.message) || REFUSALS[refusal.status];
}

/** @type {(action: string, target: Target, clock: Clock, more?: Partial<Order>) => Promise<void>} */
export async function perform(action, target, clock, more = {}) {
  const say = (/** @type {string} */ tone, /** @type {string} */ text) =>
    tell(target.job, tone, subjectOf(target), text);
  say("busy", ": asking …");
  try {
    const answer = await write(action, { ...target, ...more });
    say(answer.result === "SKIPPED" ? "warn" : "good", ` ${clock.within(inWords(answer))}`);
  } catch (refusal) {
    const unknown = "The node gave no answer. It may have been done all the same, so look before you repeat it.";
    say("bad", `: ${whyRefused(refusal, clock) ?? unknown}`);
  }
  dispatchEvent(new Event(WRITTEN));
}

function inWords(/** @type {Result} */ { result, reason, message, runs }) {
  if (result === "SKIPPED") return `did not start. ${message ?? reason}.`;
  if (runs) return `has ${result === "STARTED" ? "started a backfill of" : "given up"} ${count(runs, "run")}.`;
  return RESULTS[result] ?? message ?? result;
}
