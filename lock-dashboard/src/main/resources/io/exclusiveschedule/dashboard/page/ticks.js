// The questions before Backfill and Skip. The endpoint counts the runs, and only what it has counted can be confirmed.

import { h, render } from "./dom.js";
import { write } from "./endpoint.js";
import { ask } from "./question.js";
import { count } from "./words.js";
import { perform, subjectOf, whyRefused } from "./writes.js";

/**
 * @import {Clock} from "./clock.js"
 * @import {Job, Lock, Order, Target} from "./endpoint.js"
 */

const TYPING_MILLIS = 300;

const KINDS = {
  backfill: {
    label: "Backfill",
    effect: "Runs each tick of a range, oldest first, on the node that serves this page. It ends at the first failure.",
    risk: "A backfill repeats work: what was done for these ticks is done again, even in a job that is exactly once.",
    verb: "starts",
    times: { from: "From", to: "To" },
  },
  skip: {
    label: "Skip",
    effect: "Gives up the ticks that are owed, up to and including this time, so that later ones can run.",
    risk: "Their work is never done, unless you backfill it.",
    verb: "gives up",
    times: { through: "Through" },
  },
};

/** @type {(action: "backfill" | "skip", target: Target, job: Job, lock: Lock, clock: Clock) => void} */
export function askForTicks(action, target, job, lock, clock) {
  const { label, effect, risk, verb, times } = KINDS[action];
  // The least that makes sense: one tick.
  const suggested = action === "skip" ? lock.oldestOwed : lock.owedTicks ? undefined : lock.lastTick?.tick;
  const zone = clock.timeZone === "UTC" ? "UTC" : "local time";
  const fields = Object.entries(times).map(([name, text]) => {
    const input = /** @type {HTMLInputElement} */ (h("input", { name, type: "datetime-local", step: 1 }));
    input.value = suggested ? clock.toField(suggested) : "";
    return { input, element: h("label", {}, `${text} (${zone})`, input) };
  });
  const keys = /** @type {HTMLTextAreaElement} */ (h("textarea", { name: "key", rows: 2, placeholder: "All keys" }));
  const tally = h("p.tally", { role: "status" });
  /** @type {Partial<Order>} */
  let order = {};
  let timer = 0;

  const allow = ask({
    label,
    subject: subjectOf(target),
    dangerous: true,
    text: [
      h("p", {}, effect),
      h(
        "div.fields",
        { oninput: changed },
        fields.map(({ element }) => element),
        job.keyed && target.key === undefined && h("label", {}, "Keys, one on each line", keys),
      ),
      tally,
      h("p.callout.bad", {}, risk),
    ],
    onYes: () => perform(action, target, clock, order),
  });
  changed();

  function changed() {
    allow(false);
    clearTimeout(timer);
    order = keys.value.trim() ? { key: keys.value } : {};
    if (fields.some(({ input }) => !input.value)) return render(tally, "Give a day and a time to see the count.");
    fields.forEach(({ input }) => Object.assign(order, { [input.name]: clock.fromField(input.value) }));
    render(tally, "Counting …");
    timer = setTimeout(preview, TYPING_MILLIS, order);
  }

  async function preview(/** @type {Partial<Order>} */ asked) {
    const { runs, text } = await write(action, { ...target, ...asked, preview: "true" }).then(
      ({ runs, ticks = 0, firstTick = "", lastTick = "", message }) => ({
        runs,
        text: runs
          ? `This ${verb} ${count(runs, "run")}, for ${count(ticks, "tick")}: ${clock.span(firstTick, lastTick)}.`
          : message,
      }),
      (refusal) => ({ runs: 0, text: whyRefused(refusal, clock) ?? "The node gave no answer." }),
    );
    if (asked !== order) return;
    render(tally, text);
    allow(Boolean(runs));
  }
}
