// Which of the endpoint's answers each view needs.

import { readHistory, readJobs, readKeys, Refusal } from "./endpoint.js";
import { wantedStates } from "./keys.js";
import { STRIP_LENGTH } from "./overview.js";

/**
 * @import {History, Job, Jobs, Keys, Run} from "./endpoint.js"
 * @import {Route} from "./route.js"
 * @typedef {{job: Job, history: History | Refusal, keys?: Keys | Refusal, failures: Run[]}} JobFacts
 * @typedef {{cluster: Jobs, one?: JobFacts}} Facts
 */

const RUNS_PER_PAGE = 30;
const LOCKS_PER_PAGE = 15;

/** Equal for routes that need the same answers. The overview is searched and filtered in the browser. */
export const needsOf = (/** @type {Route} */ route) => (route.job ? JSON.stringify(route) : "overview");

/** @type {(route: Route) => Promise<Facts>} */
export async function load(route) {
  if (!route.job) return { cluster: await readJobs({ recent: STRIP_LENGTH }) };

  const target = { job: route.job, method: route.method };
  const locks = { search: route.find, cursor: route.locksFrom, limit: LOCKS_PER_PAGE };
  const names = { ...locks, attention: route.names && "true" };
  const [cluster, history, failures] = await Promise.all([
    // Only the keys' own view sets their filter, and then the search and the cursor are theirs.
    readJobs({ job: route.job, recent: 1, ...(route.keys ? {} : names) }),
    part(readHistory({ ...target, outcome: route.outcome, cursor: route.runsFrom, limit: RUNS_PER_PAGE })),
    part(readHistory({ ...target, outcome: "FAILED,TIMED_OUT", limit: 1 })),
  ]);
  const job = cluster.jobs.find(({ methods }) => methods.includes(route.method ?? "")) ?? cluster.jobs[0];
  const keys = job.keyed ? await part(readKeys({ ...target, ...locks, outcome: wantedStates(route, job) })) : undefined;
  return { cluster, one: { job, history, keys, failures: failures instanceof Refusal ? [] : failures.runs } };
}

/**
 * A part of a job's page that the endpoint can refuse without spoiling the rest.
 *
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | Refusal>}
 */
const part = (answer) =>
  answer.catch((refusal) => (refusal instanceof Refusal && refusal.message ? refusal : Promise.reject(refusal)));
