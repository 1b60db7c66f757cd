// The dynamic names of one job, or its entries from scheduleAll. The endpoint puts those in trouble first.

import { lockButtons } from "./actions.js";
import { h } from "./dom.js";
import { card, detail, empty, filters, locksPager, searchBox, table } from "./parts.js";
import { badge, explanation, lastRun, nextRun, toneOf } from "./standing.js";
import { schedule } from "./words.js";

/**
 * @import {Job, Lock} from "./endpoint.js"
 * @import {View} from "./parts.js"
 */

/** @type {(job: Job, names: Lock[], view: View) => Node} */
export function namesCard(job, names, view) {
  const { route, clock } = view;
  const first = { ...route, locksFrom: undefined };
  const scheduled = names.some((lock) => lock.schedules);
  const rows = names.map((lock) => ({
    key: lock.name ?? "",
    tone: toneOf(lock),
    cells: [
      [h("span.name", {}, lock.name), lock.schedules && detail(lock.schedules.map(schedule).join("; "))],
      badge(lock),
      lastRun(lock, clock),
      scheduled && nextRun(lock, clock),
      view.writes && lockButtons(job, lock, view),
    ],
    below: explanation(lock, clock),
  }));
  return card(
    "Names",
    searchBox("Search names", view.typed, (find) => ({ ...first, find })),
    filters("Which names", [
      { label: "All", to: { ...first, names: undefined }, chosen: !route.names },
      { label: "Need attention", to: { ...first, names: "attention" }, chosen: route.names === "attention" },
    ]),
    rows.length === 0
      ? noNames(job, route)
      : table("names", ["Name", "State", "Last run", scheduled && "Next run", view.writes && "Actions"], rows),
    locksPager(route, job.nextCursor),
  );
}

/** @type {(job: Job, route: View["route"]) => Node} */
function noNames(job, route) {
  if (job.nextCursor) return empty("None so far", "There are too many names for one search. Next goes on with it.");
  if (route.find || route.names) return empty("No such name", "");
  return empty("No names in the store", "Each name appears when it is first locked.");
}
