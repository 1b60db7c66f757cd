// A job's runs drawn on one time axis: a lane for each node, one for ticks without a run, and one for durations.

import { h } from "./dom.js";
import { caption, card, detail, wholeRuns } from "./parts.js";
import { count, duration, outcome } from "./words.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Clock} from "./clock.js"
 * @import {History, Run} from "./endpoint.js"
 */

/** A node has a new name after each restart, so a nightly job would have a lane for every deploy. */
const MOST_LANES = 8;

/** The endpoint lists no more than this. */
const MOST_MISSED_TICKS = 200;

/** The key of a run's row in the list. */
export const runId = (/** @type {Run} */ run) => JSON.stringify([run.token, run.name, run.key, run.tick]);

/** @type {(history: History, clock: Clock, untilNow: boolean) => Node} */
export function timeline({ runs, missedTicks = [] }, clock, untilNow) {
  const start = (/** @type {Run} */ run) => Date.parse(run.startedAt);
  const length = (/** @type {Run} */ run) => clock.lengthOf(run) ?? 0;
  const missed = missedTicks.map(Date.parse);
  const times = [...runs.flatMap((run) => [start(run), start(run) + length(run)]), ...missed];
  const from = Math.min(...times);
  const span = Math.max(...times, untilNow ? clock.now : from, from + 1000) - from;
  const percent = (/** @type {number} */ millis) => `${((100 * millis) / span).toFixed(2)}%`;

  /** @type {(run: Run, size: string) => Node} */
  const mark = (run, size) =>
    h(`i.${outcome(run.outcome).tone}`, {
      "data-key": runId(run),
      style: `left: ${percent(start(run) - from)}; ${size}`,
      title: caption(run, clock),
      onclick: () => reveal(run),
    });

  const nodes = [...new Set(runs.map((run) => run.node))];
  const named = nodes.length > MOST_LANES ? nodes.slice(0, MOST_LANES - 1) : nodes;
  /** @type {(label: string, has: (node: string) => boolean) => Node} */
  const nodeLane = (label, has) =>
    lane(
      "node",
      label,
      runs.filter((run) => has(run.node)).map((run) => mark(run, `width: ${percent(length(run))}`)),
    );

  const timed = wholeRuns(runs).filter((run) => run.outcome !== "RUNNING" && clock.lengthOf(run) !== undefined);
  const lengths = timed.map(length).sort((a, b) => a - b);
  const longest = lengths[lengths.length - 1];
  const gapMark = (/** @type {number} */ tick) =>
    h("i", { style: `left: ${percent(tick - from)}`, title: `No run for the tick of ${clock.absolute(tick)}` });
  const text = `${count(runs.length, "run")} on ${count(nodes.length, "node")} in ${duration(span)}`;

  return card(
    "Timeline",
    detail(text),
    h(
      "div.timeline",
      { role: "img", "aria-label": `${text}. The list of runs below has the same facts.` },
      [...named].sort().map((node) => nodeLane(node, (other) => other === node)),
      named !== nodes && nodeLane(count(nodes.length - named.length, "earlier node"), (node) => !named.includes(node)),
      missed.length > 0 &&
        lane(
          "missed",
          `${missed.length < MOST_MISSED_TICKS ? count(missed.length, "tick") : `${MOST_MISSED_TICKS}+ ticks`} without a run`,
          missed.map(gapMark),
        ),
      timed.length > 0 &&
        lane(
          "durations",
          ["Duration", detail(`longest ${duration(longest)}`), detail(`median ${duration(median(lengths))}`)],
          timed.map((run) => mark(run, `height: ${Math.round((100 * length(run)) / (longest || 1))}%`)),
        ),
      lane(
        "axis",
        "",
        [0, 0.5, 1].map((part) => h("span", {}, clock.absolute(from + part * span))),
      ),
    ),
  );
}

/** @type {(kind: string, label: Child, marks: Node[]) => Node} */
const lane = (kind, label, marks) => h(`div.lane.${kind}`, {}, h("div.label", {}, label), h("div.track", {}, marks));

function median(/** @type {number[]} */ sorted) {
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function reveal(/** @type {Run} */ run) {
  const row = document.querySelector(`.runs [data-key="${CSS.escape(runId(run))}"]`);
  row?.querySelector("details")?.setAttribute("open", "");
  row?.scrollIntoView({ block: "center" });
  row?.animate([{ outline: "2px solid var(--accent)" }, { outline: "2px solid transparent" }], 2500);
}
