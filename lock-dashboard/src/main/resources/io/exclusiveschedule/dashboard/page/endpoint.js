// Every request that the page makes, and the shapes of the answers.

/**
 * @typedef {{
 *   total: number, done: number, failed: number, skipped: number, running?: number, waiting?: number,
 *   paused?: number, behind?: number
 * }} KeyCounts
 * @typedef {{type?: string, message?: string, stack?: string}} Thrown
 * @typedef {{
 *   outcome: string, node: string, startedAt: string, finishedAt?: string, durationMillis?: number, token?: number,
 *   name?: string, key?: string, tick?: string, attempt?: number, backfill?: boolean, reason?: string, error?: Thrown,
 *   keys?: KeyCounts
 * }} Run
 * @typedef {{done: number, total?: number, remainingMillis?: number}} Progress
 * @typedef {{owedTicks?: number, oldestOwed?: string, latestOwed?: string}} Owed
 * @typedef {Owed & {
 *   health: string, attention: boolean, reason?: string, paused?: boolean, warning?: string, progress?: Progress,
 *   failure?: {outcome: string, node: string, error?: Thrown}, waitsFor?: {job: string, tick: string},
 *   backfill?: {node: string, progress?: Progress}
 * }} Standing
 * @typedef {Standing & {
 *   name?: string, state?: string, holder?: string, leaseEnd?: string, notBefore?: string, lastRun?: Run,
 *   lastSuccess?: string, lastTick?: {tick: string, outcome: string}, schedules?: string[], nextRun?: string,
 *   nextRunKind?: string
 * }} Lock
 * @typedef {Standing & Partial<Run> & {key: string, state?: string}} Key
 * @typedef {Lock & {
 *   job: string, methods: string[], schedules: string[], actions: string[], storeTime?: string, running?: boolean,
 *   after?: string, everyTick?: boolean, exactlyOnce?: boolean, keyed?: boolean, keys?: KeyCounts, names?: Lock[],
 *   nextCursor?: string, troubled?: {failed: number, paused: number, keys?: Key[], names?: Lock[]}, recent?: Run[],
 *   historyError?: string, entries?: boolean
 * }} Job
 * @typedef {{
 *   node?: string, history: boolean, historyError?: string, counts: {total: number, attention: number}, jobs: Job[]
 * }} Jobs
 * @typedef {{runs: Run[], missedTicks?: string[], nextCursor?: string}} History
 * @typedef {{tick?: string, counts: KeyCounts, keys: Key[], invalid?: string[], nextCursor?: string}} Keys
 * @typedef {{job: string, name?: string, key?: string, method?: string}} Target
 * @typedef {Target & {from?: string, to?: string, through?: string, preview?: string}} Order
 * @typedef {{
 *   result: string, reason?: string, message?: string, runs?: number, ticks?: number, firstTick?: string,
 *   lastTick?: string
 * }} Result
 * @typedef {{writes: boolean, csrf?: {header: string, token: string}}} Session
 * @typedef {Record<string, string | number | undefined>} Query
 */

const PATIENCE_MILLIS = 15_000;

/** A request that was refused or not answered. */
export class Refusal extends Error {
  /**
   * @param {number} status the HTTP status, or 0 for no answer
   * @param {string} message the endpoint's explanation; empty if the answer came from something in front of it
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(query: Query) => Promise<Jobs>} */
export const readJobs = (query) => request("", query);

/** @type {(query: Query) => Promise<History>} */
export const readHistory = (query) => request("/history", query);

/** @type {(query: Query) => Promise<Keys>} */
export const readKeys = (query) => request("/keys", query);

/** @type {() => Promise<Session>} */
export const readSession = () => request("/ui/session", {});

/** @type {(action: string, order: Order) => Promise<Result>} */
export async function write(action, order) {
  // Asked for each time, because the token changes when the user signs in again.
  const { csrf } = await readSession();
  const post = (/** @type {string | undefined} */ token) =>
    request(
      `/${action}`,
      {},
      {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(csrf && token ? { [csrf.header]: token } : {}) },
        body: JSON.stringify(order),
      },
    );
  try {
    return await post(csrf?.token);
  } catch (refusal) {
    // Spring Security's csrf.spa() takes only its cookie's own value. A 403 did nothing, so it is safe to repeat.
    const cookie = /(?:^|; )XSRF-TOKEN=([^;]+)/.exec(document.cookie)?.[1];
    if (csrf && cookie && refusal instanceof Refusal && refusal.status === 403) return post(cookie);
    throw refusal;
  }
}

/** Leaves out what has no value. @param {Query} query */
export function encode(query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join("&");
}

/** @type {(path: string, query: Query, init?: RequestInit) => Promise<any>} */
async function request(path, query, init = {}) {
  const url = new URL(location.origin + location.pathname.replace(/\/ui$/, "") + path);
  url.search = encode(query);
  const response = await fetch(url, {
    ...init,
    // X-Requested-With keeps Spring Security from returning to this address, and not the page's, after a sign-in.
    headers: { Accept: "application/json", "X-Requested-With": "XMLHttpRequest", ...init.headers },
    cache: "no-store",
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  }).catch(() => Promise.reject(new Refusal(0, "")));
  // The endpoint never redirects, so this leads to a sign-in form.
  if (response.type === "opaqueredirect") throw new Refusal(401, "");
  const body = await response.json().catch(() => undefined);
  if (body && (response.ok || body.result)) return body;
  // Boot's own error body has an "error" too, and a "status" beside it.
  throw new Refusal(response.ok ? 0 : response.status, body && !body.status ? (body.error ?? "") : "");
}
