// The writes: their buttons, the question asked before each, and the answer in words.

import { h } from "./dom.js";
import { Refusal, write } from "./endpoint.js";
import { tell } from "./notices.js";
import { ask } from "./question.js";

/**
 * @import {Job, Key, Lock, Target} from "./endpoint.js"
 * @import {View} from "./parts.js"
 * @typedef {{label: string, effect: string, risk?: string}} Action
 */

/** Fired on the window after each write, whatever came of it. */
export const WRITTEN = "written";

const WHOEVER_HOLDS = "This acts on whichever run holds the lock when you confirm.";

/** @type {Record<string, Action>} */
const ACTIONS = {
  run: {
    label: "Run now",
    effect: "Starts an extra run, if the lock is free. The schedule goes on as before.",
    risk: "Work that an earlier run has done is done again, unless the job itself checks.",
  },
  retry: {
    label: "Retry",
    effect: "Makes another attempt at the latest tick. Of a job's keys, only those that have not succeeded run again.",
    risk: "Whatever the failed attempt did and did not roll back is done again.",
  },
  pause: {
    label: "Pause",
    effect: "No node starts it until somebody resumes it, even after a restart. A run in progress goes on.",
    risk: "Ticks that fall in the pause are not made up afterwards.",
  },
  resume: {
    label: "Resume",
    effect: "It runs again from its next tick. Ticks that fell in the pause are not made up.",
  },
  stop: {
    label: "Stop",
    effect: `Interrupts the run at its next renewal. The lock is freed when the run has ended. ${WHOEVER_HOLDS}`,
    risk: "The work may be left half done, and this tick is not run again by itself.",
  },
  release: {
    label: "Release",
    effect: `Frees the lock at once, without waiting for the run to end. Try Stop first. ${WHOEVER_HOLDS}`,
    risk: "The old run goes on until its next renewal, so two runs may overlap. Only a fenced job keeps the old one's commits out.",
  },
  reset: {
    label: "Reset",
    effect: "Clears the times in the future that keep this job from running.",
    risk: "If a clock was set back, a tick that has already run may run again.",
  },
};

const DANGEROUS = ["stop", "release", "reset"];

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
};

/** @type {Record<number, string>} */
const REFUSALS = {
  401: "You are signed out, so nothing was done. Reload the page to sign in.",
  403: "You are not allowed to do that, so nothing was done.",
  405: "Writes have been switched off, so nothing was done.",
};

/** A job's buttons. Those that do not apply just now stay in place, so that a refresh moves none under the pointer. */
export function actionButtons(/** @type {Job} */ job, /** @type {View} */ { route }) {
  const target = { job: job.job, method: route.method };
  const held = job.state === "HELD";
  const cannotStart = (job.paused && "It is paused") || (held && "It is running");
  const retriable = job.lastTick && (job.lastTick.outcome !== "SUCCEEDED" || job.attention);
  /** @type {[string, string | false][]} */
  const offers = [
    ["run", cannotStart],
    ["retry", cannotStart || (!retriable && "No tick has failed")],
    [job.paused ? "resume" : "pause", false],
    ["stop", !held && "It is not running"],
    ["release", !held && "Its lock is free"],
    ["reset", false],
  ];
  const shown = offers.filter(
    ([action]) =>
      job.actions.includes(action) &&
      (action !== "reset" || job.warning) &&
      !(job.names && (action === "stop" || action === "release")),
  );
  return h(
    "div.actions",
    { role: "group", "aria-label": "Actions" },
    shown.map(([action, whyNot]) => button(action, target, whyNot, route.method ? [] : job.methods)),
  );
}

/** The buttons of one key or dynamic name. @type {(job: Job, lock: Key | Lock, view: View) => Node} */
export function lockButtons(job, lock, { route }) {
  const target = { job: job.job, method: route.method, ...("key" in lock ? { key: lock.key } : { name: lock.name }) };
  return h(
    "div.actions.small",
    {},
    "key" in lock && button("retry", target, lock.state !== "FAILED" && !lock.attention && "It has not failed"),
    button(lock.paused ? "resume" : "pause", target, false),
    !("key" in lock) && [
      button("stop", target, lock.state !== "HELD" && "It is not running"),
      button("release", target, lock.state !== "HELD" && "Its lock is free"),
    ],
    lock.warning && button("reset", target, false),
  );
}

/** @type {(action: string, target: Target, whyNot: string | false, methods?: string[]) => Node} */
function button(action, target, whyNot, methods = []) {
  const { label } = ACTIONS[action];
  return h(
    `button.button${DANGEROUS.includes(action) ? ".danger" : ""}`,
    {
      type: "button",
      "aria-label": `${label}: ${subject(target)}`,
      // Not "disabled", which would drop the keyboard's focus when a refresh sets it.
      "aria-disabled": whyNot && "true",
      title: whyNot,
      onclick: () => whyNot || confirm(action, target, action === "run" || action === "retry" ? methods : []),
    },
    label,
  );
}

const subject = (/** @type {Target} */ { job, name, key }) => (key === undefined ? (name ?? job) : `${key} of ${job}`);

/** @type {(action: string, target: Target, methods: string[]) => void} */
function confirm(action, target, methods) {
  const { label, effect, risk } = ACTIONS[action];
  const dangerous = DANGEROUS.includes(action);
  const choice = /** @type {HTMLSelectElement} */ (h("select", {}, ...methods.map((name) => h("option", {}, name))));
  ask({
    label,
    subject: subject(target),
    dangerous,
    text: [
      h("p", {}, effect),
      risk && h(`p.callout.${dangerous ? "bad" : "warn"}`, {}, risk),
      methods.length > 1 && h("label", {}, "Method ", choice),
    ],
    onYes: () => perform(action, methods.length > 1 ? { ...target, method: choice.value } : target),
  });
}

/** @type {(action: string, target: Target) => Promise<void>} */
async function perform(action, target) {
  const say = (/** @type {string} */ tone, /** @type {string} */ text) => tell(target.job, tone, subject(target), text);
  say("busy", ": asking …");
  try {
    const { result, reason, message } = await write(action, target);
    if (result === "SKIPPED") say("warn", ` did not start. ${message ?? reason}.`);
    else say("good", ` ${RESULTS[result] ?? result}`);
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const unknown = "The node gave no answer. It may have been done all the same, so look before you repeat it.";
    say("bad", `: ${refusal.message || REFUSALS[refusal.status] || unknown}`);
  }
  dispatchEvent(new Event(WRITTEN));
}
