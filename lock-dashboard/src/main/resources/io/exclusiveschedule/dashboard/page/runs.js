// A job's history as a list, with the ticks that did not run in their places.

import { h } from "./dom.js";
import { Refusal } from "./endpoint.js";
import { card, empty, filters, nothing, outcomeOf, pager, table, thrown, took } from "./parts.js";
import { runId, timeline } from "./timeline.js";
import { count, number, outcome, UNSUCCESSFUL } from "./words.js";

/**
 * @import {Clock} from "./clock.js"
 * @import {History, Run} from "./endpoint.js"
 * @import {Row, View} from "./parts.js"
 */

const FILTERS = [
  { label: "All", outcomes: undefined },
  { label: "Did not succeed", outcomes: UNSUCCESSFUL.join(",") },
  { label: "Succeeded", outcomes: "SUCCEEDED" },
];

/** @type {(history: History | Refusal, view: View) => Node[]} */
export function runsCards(history, { route, clock }) {
  const newest = { ...route, runsFrom: undefined };
  if (history instanceof Refusal) {
    const title = history.status === 501 ? "No history is kept" : "The history cannot be read";
    return [card("Runs", undefined, empty(title, history.message), pager([["Newest", !!route.runsFrom && newest]]))];
  }
  const choices = FILTERS.map(({ label, outcomes }) => ({
    label,
    to: { ...newest, outcome: outcomes },
    chosen: outcomes === route.outcome,
  }));
  const whichRuns = filters("Which runs", choices);
  if (history.runs.length === 0 && !history.missedTicks?.length) {
    const none = route.outcome
      ? empty("No such runs on record", "Choose All to see the others.")
      : empty("No runs on record", "A run appears here within seconds of its start. Older ones are pruned.");
    return [card("Runs", whichRuns, none)];
  }
  const subject = history.runs.some((run) => run.key !== undefined || run.keys)
    ? "Keys"
    : history.runs.some((run) => run.name !== undefined && run.name !== route.job) && "Name";
  return [
    timeline(history, clock, !route.runsFrom),
    card(
      "Runs",
      whichRuns,
      table(
        "runs",
        ["Result", subject, "Started", "Took", "Tick", "Attempt", "Node"],
        withGaps(history, clock, (run) => row(run, clock, subject)),
      ),
      pager([
        ["Newest", route.runsFrom !== undefined && newest],
        ["Older", history.nextCursor !== undefined && { ...route, runsFrom: history.nextCursor }],
      ]),
    ),
  ];
}

/** @type {(history: History, clock: Clock, rowOf: (run: Run) => Row) => Row[]} */
function withGaps({ runs, missedTicks = [] }, clock, rowOf) {
  let missed = missedTicks.map(Date.parse).sort((a, b) => a - b);
  /** The gap between a time and the row above, if any tick fell in it. @type {(time: number) => Row[]} */
  const gapAfter = (time) => {
    const ticks = missed.filter((tick) => tick > time);
    missed = missed.filter((tick) => tick <= time);
    if (ticks.length === 0) return [];
    const [first, last] = [ticks[0], ticks[ticks.length - 1]].map((tick) => clock.absolute(tick));
    const text =
      ticks.length === 1
        ? `The tick of ${first} has no run`
        : `${count(ticks.length, "tick")} have no run, from ${first} to ${last}`;
    return [{ key: `gap ${ticks[0]}`, cells: [], below: [h("p.gap", {}, text)] }];
  };
  return [...runs.flatMap((run) => [...gapAfter(Date.parse(run.startedAt)), rowOf(run)]), ...gapAfter(-Infinity)];
}

/** @type {(run: Run, clock: Clock, column: "Keys" | "Name" | false) => Row} */
function row(run, clock, column) {
  const name = column === "Keys" ? run.key : run.name;
  const subject = run.keys
    ? `${number(run.keys.done)} of ${number(run.keys.total)} done`
    : name === undefined
      ? nothing("All keys")
      : h("span.name", {}, name);
  return {
    key: runId(run),
    tone: outcome(run.outcome).tone,
    cells: [
      outcomeOf(run.outcome),
      subject,
      h("time", { datetime: run.startedAt }, clock.absolute(run.startedAt)),
      took(run, clock) ?? nothing(),
      run.tick ? clock.absolute(run.tick) : nothing("Direct run"),
      run.backfill ? "Backfill" : run.tick && run.attempt ? String(run.attempt) : nothing(),
      run.node,
    ],
    // A run that was cut short throws only because it was interrupted, so the reason comes first.
    below: [run.reason && h(`p.reason.${outcome(run.outcome).tone}`, {}, run.reason), run.error && thrown(run.error)],
  };
}
