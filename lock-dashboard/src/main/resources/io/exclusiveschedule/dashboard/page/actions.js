// The buttons that write, and what the question before each says.

import { h } from "./dom.js";
import { ask } from "./question.js";
import { askForTicks } from "./ticks.js";
import { perform, subjectOf } from "./writes.js";

/**
 * @import {Job, Key, Lock, Target} from "./endpoint.js"
 * @import {View} from "./parts.js"
 * @typedef {[action: string, whyNot: string | false | undefined]} Offer
 * @typedef {{label: string, effect: string, risk?: string}} Action
 */

const WHOEVER_HOLDS = "This acts on whichever run holds the lock when you confirm.";

/** @type {Record<string, Action>} */
const ACTIONS = {
  run: {
    label: "Run now",
    effect:
      "Starts an extra run, if the lock is free. A job with keys repeats its latest tick. The schedule goes on as before.",
    risk: "Work that an earlier run has done is done again, unless a receipt or the job itself prevents that.",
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
    effect: `Interrupts the run at its next renewal, and ends a backfill. The lock is freed when the run has ended. ${WHOEVER_HOLDS}`,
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

/** Where a job owes every tick, these do something else. @type {Record<string, Partial<Action>>} */
const UNDER_EVERY_TICK = {
  run: { effect: "Runs the ticks that are owed now, oldest first, if the lock is free.", risk: undefined },
  pause: { risk: "Ticks that fall in the pause are owed, and run when it is resumed." },
  resume: { effect: "It runs the ticks that it owes, oldest first." },
  stop: { risk: "The work may be left half done. Its tick stays owed, and is tried again at the next one." },
};

const DANGEROUS = ["stop", "release", "reset", "skip"];

/** A job's buttons. Those that do not apply just now stay in place, so that a refresh moves none under the pointer. */
export function actionButtons(/** @type {Job} */ job, /** @type {View} */ view) {
  // The locks of a job with names are its names'. What acts on one of them is in its row.
  const wanted = job.entries ? ["pause", "resume"] : job.names && ["run", "pause", "resume", "reset"];
  const offers = offersFor(job).filter(([action]) => wanted?.includes(action) ?? true);
  return h("div.actions", { role: "group", "aria-label": "Actions" }, buttons(offers, job, job, {}, view));
}

/** The buttons of one key, dynamic name or entry. @type {(job: Job, lock: Key | Lock, view: View) => Node} */
export function lockButtons(job, lock, view) {
  const isKey = "key" in lock;
  // A job's dynamic name comes from the arguments of a call, so nothing can start a run for one.
  const offers = isKey
    ? offersForKey(lock)
    : offersFor(lock).filter(([action]) => job.entries || !["run", "retry", "backfill"].includes(action));
  return h("div.actions.small", {}, buttons(offers, job, lock, isKey ? { key: lock.key } : { name: lock.name }, view));
}

/** @type {(lock: Lock) => Offer[]} */
function offersFor(lock) {
  const held = lock.state === "HELD";
  const cannotStart = (lock.paused && "It is paused") || (held && "It is running");
  const retriable = lock.lastTick && (lock.lastTick.outcome !== "SUCCEEDED" || lock.attention);
  return [
    ["run", cannotStart],
    ["retry", cannotStart || (!retriable && "No tick has failed")],
    ...offersForAny(lock),
    ["stop", !held && !lock.backfill && "It is not running"],
    ["release", !held && "Its lock is free"],
  ];
}

/** @type {(key: Key) => Offer[]} */
const offersForKey = (key) => [
  ["retry", key.state !== "FAILED" && !key.attention && "It has not failed"],
  ...offersForAny(key),
];

/** @type {(lock: Lock) => Offer[]} */
const offersForAny = (lock) => [
  [lock.paused ? "resume" : "pause", false],
  ["backfill", (lock.paused && "It is paused") || (lock.backfill && "One is going on")],
  ["skip", !lock.owedTicks && "It owes no tick"],
  ...(lock.warning ? [/** @type {Offer} */ (["reset", false])] : []),
];

/** @type {(offers: Offer[], job: Job, lock: Lock, part: Partial<Target>, view: View) => Node[]} */
function buttons(offers, job, lock, part, { route, clock }) {
  const target = { job: job.job, method: route.method, ...part };
  const press = (/** @type {string} */ action) =>
    action === "backfill" || action === "skip"
      ? askForTicks(action, target, job, lock, clock)
      : askBefore(action, target, job, clock);
  return offers
    .filter(([action]) => job.actions.includes(action))
    .map(([action, whyNot]) => {
      const label = ACTIONS[action]?.label ?? action[0].toUpperCase() + action.slice(1);
      return h(
        `button.button${DANGEROUS.includes(action) ? ".danger" : ""}`,
        {
          type: "button",
          "aria-label": `${label}: ${subjectOf(target)}`,
          // Not "disabled", which would drop the keyboard's focus when a refresh sets it.
          "aria-disabled": whyNot && "true",
          title: whyNot,
          onclick: () => whyNot || press(action),
        },
        label,
      );
    });
}

/** @type {(action: string, target: Target, job: Job, clock: View["clock"]) => void} */
function askBefore(action, target, job, clock) {
  const { label, effect, risk } = { ...ACTIONS[action], ...(job.everyTick ? UNDER_EVERY_TICK[action] : {}) };
  const dangerous = DANGEROUS.includes(action);
  const mustChoose = (action === "run" || action === "retry") && !target.method && job.methods.length > 1;
  const choice = /** @type {HTMLSelectElement} */ (
    h("select", {}, ...job.methods.map((name) => h("option", {}, name)))
  );
  ask({
    label,
    subject: subjectOf(target),
    dangerous,
    text: [
      h("p", {}, effect),
      risk && h(`p.callout.${dangerous ? "bad" : "warn"}`, {}, risk),
      mustChoose && h("label", {}, "Method ", choice),
    ],
    onYes: () => perform(action, target, clock, mustChoose ? { method: choice.value } : {}),
  });
}
