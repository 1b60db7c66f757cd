// All jobs, with those in trouble first.

import { h } from "./dom.js";
import { caption, detail, empty, filters, pager, searchBox, table, wholeRuns } from "./parts.js";
import { linkTo } from "./route.js";
import { isNamed, matches } from "./search.js";
import { badge, explanation, lastRun, nextRun, tags, toneOf, unscheduled } from "./standing.js";
import { count, number, outcome, schedule, UNSUCCESSFUL } from "./words.js";

/**
 * @import {Clock} from "./clock.js"
 * @import {Job, Jobs} from "./endpoint.js"
 * @import {Row, View} from "./parts.js"
 */

export const STRIP_LENGTH = 20;

const PAGE_SIZE = 100;

/** Running is not among them, so that rows stay put as runs come and go. */
const URGENCY = ["paused", "warn", "bad"];

/** @type {{id?: string, label: string, tone?: import("./words.js").Tone, holds: (job: Job) => unknown}[]} */
const FILTERS = [
  { label: "All", holds: () => true },
  { id: "trouble", label: "Need attention", tone: "bad", holds: (job) => job.attention },
  { id: "running", label: "Running", tone: "busy", holds: (job) => job.running },
  { id: "paused", label: "Paused", tone: "paused", holds: (job) => job.paused || job.troubled?.paused },
];

/** @type {(cluster: Jobs, view: View) => import("./dom.js").Child} */
export function overview(cluster, { route, clock, typed }) {
  if (cluster.jobs.length === 0) {
    const advice = "Put @ExclusiveSchedule on a method of a Spring bean, beside its @Scheduled, and it appears here.";
    return [h("h1", { tabindex: -1 }, "No jobs yet"), h("div.card", {}, empty("This node declares no jobs", advice))];
  }
  const rank = (/** @type {Job} */ job) => (isNamed(job, typed) ? URGENCY.length : URGENCY.indexOf(toneOf(job)));
  const found = cluster.jobs.filter((job) => matches(job, typed)).sort((a, b) => rank(b) - rank(a));
  const filter = FILTERS.find(({ id }) => id === route.show) ?? FILTERS[0];
  const listed = found.filter(filter.holds);
  const pages = Math.ceil(listed.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, parseInt(route.page ?? "") || 1));
  const shown = listed.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const openTheOne = () => {
    const first = /** @type {HTMLElement | null} */ (document.querySelector(".jobs .name"));
    if (shown.length === 1 || shown.some((job) => isNamed(job, typed))) first?.click();
  };
  const withStrips = cluster.history && cluster.jobs.some((job) => !job.historyError);

  return [
    headline(cluster.counts),
    cluster.historyError && h("p.callout.warn", {}, cluster.historyError),
    h(
      "div.toolbar",
      {},
      filters(
        "Which jobs",
        FILTERS.map((choice) => ({
          label: choice.label,
          tone: choice.tone,
          to: { q: route.q, show: choice.id },
          chosen: choice === filter,
          amount: found.filter(choice.holds).length,
        })),
      ),
      searchBox("Search jobs", typed, (q) => ({ q, show: route.show }), openTheOne),
    ),
    h(
      "section.card",
      { "aria-label": "Jobs", tabindex: -1 },
      shown.length === 0
        ? empty("No job matches", h("a", { href: linkTo({}) }, "Show all jobs"))
        : table(
            "jobs",
            ["Job", "State", "Last run", "Next run", withStrips && "Recent runs"],
            shown.map((job) => row(job, cluster, clock)),
          ),
      pager(
        [
          ["Previous", page > 1 && { ...route, page: String(page - 1) }],
          ["Next", page < pages && { ...route, page: String(page + 1) }],
        ],
        `Page ${page} of ${pages}`,
      ),
    ),
    typed && searchFurther(cluster.jobs, typed),
  ];
}

/** The overview knows only some of a job's keys and names. @type {(jobs: Job[], find: string) => Node | false} */
function searchFurther(jobs, find) {
  const links = jobs
    .filter((job) => job.keyed || job.names)
    .map(({ job, keyed }) => h("a", { href: linkTo({ job, find, keys: keyed ? "all" : undefined }) }, job));
  return links.length > 0 && h("p.further", {}, "Search all the keys or names of:", links);
}

function headline(/** @type {Jobs["counts"]} */ { total, attention }) {
  const text =
    attention === 0
      ? "No job needs attention"
      : `${number(attention)} of ${count(total, "job")} ${attention === 1 ? "needs" : "need"} attention`;
  return h(`h1.headline.${attention === 0 ? "good" : "bad"}`, { tabindex: -1 }, text);
}

/** @type {(job: Job, cluster: Jobs, clock: Clock) => Row} */
function row(job, cluster, clock) {
  const namesake = cluster.jobs.some((other) => other !== job && other.job === job.job);
  const link = linkTo({ job: job.job, method: namesake ? job.methods[0] : undefined });
  return {
    key: link,
    tone: toneOf(job),
    cells: [
      [
        h("a.name", { href: link }, job.job),
        ...tags(job).flatMap((tag) => [" ", tag]),
        detail(job.schedules.map(schedule).join("; ") || unscheduled(job)),
      ],
      badge(job),
      lastRun(job, clock),
      nextRun(job, clock),
      job.historyError ? detail("The history cannot be read") : strip(job, clock),
    ],
    below: explanation(job, clock, job.recent),
  };
}

/** Oldest on the left. A run that did not succeed is taller, so colour is not the only sign. */
function strip(/** @type {Job} */ job, /** @type {Clock} */ clock) {
  const runs = wholeRuns(job.recent).reverse();
  const unsuccessful = runs.filter((run) => UNSUCCESSFUL.includes(run.outcome)).length;
  return h(
    "span.strip",
    { role: "img", "aria-label": `${count(runs.length, "recent run")}, of which ${unsuccessful} did not succeed` },
    Array.from({ length: STRIP_LENGTH - runs.length }, () => h("i")),
    runs.map((run) => h(`i.${outcome(run.outcome).tone}`, { title: caption(run, clock) })),
  );
}
