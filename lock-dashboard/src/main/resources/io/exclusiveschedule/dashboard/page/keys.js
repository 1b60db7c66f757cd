// The keys of one job: how far the latest tick has come, and each key's part in it.

import { lockButtons } from "./actions.js";
import { h } from "./dom.js";
import { Refusal } from "./endpoint.js";
import { card, empty, filters, locksPager, nothing, outcomeOf, searchBox, table, took } from "./parts.js";
import { badge, explanation, owes, toneOf } from "./standing.js";
import { count, number, outcome } from "./words.js";

/**
 * @import {Job, Key, KeyCounts, Keys} from "./endpoint.js"
 * @import {View} from "./parts.js"
 */

const STATES = /** @type {const} */ (["failed", "paused", "behind", "running", "waiting", "done", "skipped"]);

/** Which keys to list: as the reader chose, or else those that need attention while there are any. */
function chosenFilter(/** @type {View["route"]} */ route, /** @type {Job} */ { keys, troubled }) {
  return route.keys ?? (troubled?.keys?.length || keys?.failed || keys?.paused || keys?.behind ? "attention" : "all");
}

/** The same in the endpoint's words. @type {(route: View["route"], job: Job) => string | undefined} */
export function wantedStates(route, job) {
  const filter = chosenFilter(route, job);
  return filter === "attention" ? "FAILED,PAUSED,BEHIND" : STATES.find((state) => state === filter)?.toUpperCase();
}

/** @type {(job: Job, keys: Keys | Refusal, view: View) => Node} */
export function keysCard(job, keys, view) {
  if (keys instanceof Refusal) return card("Keys", undefined, empty("The keys cannot be read", keys.message));
  const { route, clock } = view;
  const { counts } = keys;
  if (!keys.tick && counts.total === 0) {
    return card("Keys", undefined, empty("No tick yet", "The keys appear when the job first runs."));
  }
  const filter = chosenFilter(route, job);
  const choice = (/** @type {string} */ id) => ({
    to: { ...route, keys: id, locksFrom: undefined },
    chosen: id === filter,
  });
  const choices = [
    { ...choice("all"), label: "All", amount: counts.total },
    { ...choice("attention"), label: "Need attention" },
    ...STATES.filter((state) => state !== "behind" || job.everyTick).map((state) => ({
      ...choice(state),
      ...outcome(state.toUpperCase()),
      amount: counts[state] ?? 0,
    })),
  ];
  const isWholeList = !route.find && !route.locksFrom && !keys.nextCursor;
  const listed = filter === "attention" && isWholeList ? withTroubled(keys.keys, job) : keys.keys;
  const columns = [
    "Key",
    "State",
    job.everyTick && "Owes",
    "Started",
    "Took",
    "Attempt",
    "Node",
    view.writes && "Actions",
  ];
  return card(
    "Keys",
    searchBox("Search keys", view.typed, (find) => ({ ...route, find, keys: "all", locksFrom: undefined })),
    progress(counts, keys.tick && clock.absolute(keys.tick)),
    filters("Which keys", choices),
    keys.invalid?.map((fault) => h("p.callout.bad", {}, fault)),
    listed.length === 0
      ? empty("No such key", filter === "all" ? "" : "Choose All to see the others.")
      : table(
          "keys",
          columns,
          listed.map((key) => row(job, key, view)),
        ),
    locksPager({ ...route, keys: filter }, keys.nextCursor),
  );
}

/** A key that failed at the last tick counts as waiting or running in this one, and still needs attention. */
function withTroubled(/** @type {Key[]} */ keys, /** @type {Job} */ { troubled }) {
  return [...keys, ...(troubled?.keys ?? []).filter(({ key }) => !keys.some((other) => other.key === key))];
}

/** @type {(job: Job, key: Key, view: View) => import("./parts.js").Row} */
function row(job, key, view) {
  const { clock } = view;
  const leader = key.waitsFor;
  return {
    key: key.key,
    tone: toneOf(key),
    cells: [
      h("span.name", {}, key.key),
      key.attention || key.paused || !key.state ? badge(key) : outcomeOf(key.state),
      job.everyTick && (key.state ? owes(key, clock) : nothing()),
      key.startedAt ? clock.absolute(key.startedAt) : nothing(),
      took(key, clock) ?? nothing(),
      key.attempt ? String(key.attempt) : nothing(),
      key.node ?? nothing(),
      view.writes && lockButtons(job, key, view),
    ],
    below: [
      ...explanation(key, clock),
      leader && h("p.reason.idle", {}, `It waits for this key of ${leader.job}, at ${clock.absolute(leader.tick)}.`),
    ],
  };
}

/** @type {(counts: KeyCounts, tick: string | undefined) => Node} */
function progress(counts, tick) {
  const text = `${number(counts.done)} of ${count(counts.total, "key")} done`;
  const shares = /** @type {const} */ (["done", "failed", "skipped", "running", "waiting"]).map((state) =>
    counts[state] ? h(`i.${outcome(state.toUpperCase()).tone}`, { style: `flex-grow: ${counts[state]}` }) : undefined,
  );
  return h(
    "div.progress",
    {},
    h("p", {}, h("strong", {}, text), tick && nothing(` in the tick of ${tick}`)),
    h("div", { "aria-hidden": "true" }, shares),
  );
}
