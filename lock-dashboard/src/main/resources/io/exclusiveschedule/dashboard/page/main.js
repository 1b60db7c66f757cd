// Keeps the page current: reads what the address asks for, again and again, and draws it.

import { Clock } from "./clock.js";
import { byId, h, render } from "./dom.js";
import { readSession, Refusal } from "./endpoint.js";
import { backLink, jobPage } from "./job.js";
import { load, needsOf } from "./load.js";
import { showNoticeOf } from "./notices.js";
import { overview } from "./overview.js";
import { empty } from "./parts.js";
import { arrive, leave } from "./place.js";
import { closeQuestion } from "./question.js";
import { currentRoute, followLinks, MOVED } from "./route.js";
import { doubtOf, drawBanner, LOCAL_ZONE, REFRESH_IS_OFF, SLOW, statusBar } from "./status.js";
import { WRITTEN } from "./writes.js";

/**
 * @import {Route} from "./route.js"
 * @typedef {import("./load.js").Facts & {route: Route, storeTime: number, receivedAt: number, took: number}} Known
 */

const REFRESH_MILLIS = 3000;
const TYPING_MILLIS = 300;

/** A slow store is asked less often: the page waits this many times as long as the last answer took, up to a limit. */
const REST_FACTOR = 4;
const LONGEST_REST_MILLIS = 30_000;

/** An answer that takes longer than this is late. */
const LATE_MILLIS = 4000;

/** Answers that are not late come sooner than this, so older facts are of a view or a tab that was left. */
const OLD_MILLIS = LATE_MILLIS * (REST_FACTOR + 1);

/** @type {import("./status.js").Settings} */
const settings = { live: true, zone: localStorage.getItem("exclusive-schedule.zone") === "UTC" ? "UTC" : LOCAL_ZONE };

let route = currentRoute();

/** The last answer for each job that was opened, and for the overview. @type {Map<string | undefined, Known>} */
const known = new Map();
/** @type {{startedAt: number} | undefined} */
let pending;
/** @type {Refusal | undefined} */
let refusal;
/** @type {boolean | undefined} */
let writes;
let refreshTimer = 0;

async function refresh() {
  clearTimeout(refreshTimer);
  const mine = (pending = { startedAt: performance.now() });
  const asked = route;
  try {
    const [facts, mayWrite] = await Promise.all([load(asked), writes ?? readSession().then((all) => all.writes)]);
    if (pending !== mine) return;
    const storeTime = facts.cluster.jobs.find((job) => job.storeTime)?.storeTime;
    known.set(asked.job, {
      ...facts,
      route: asked,
      storeTime: storeTime ? Date.parse(storeTime) : Date.now(),
      // The wall clock, because the other one may stand still while a laptop sleeps.
      receivedAt: Date.now(),
      took: performance.now() - mine.startedAt,
    });
    writes = mayWrite;
    refusal = undefined;
  } catch (failure) {
    if (pending !== mine) return;
    refusal = failure instanceof Refusal ? failure : new Refusal(0, String(failure));
  }
  pending = undefined;
  const rest = Math.min(LONGEST_REST_MILLIS, REST_FACTOR * (performance.now() - mine.startedAt));
  refreshTimer = setTimeout(refreshIfWatched, refusal ? REFRESH_MILLIS : Math.max(REFRESH_MILLIS, rest));
  draw();
}

function refreshIfWatched() {
  if (settings.live && !document.hidden && !pending) void refresh();
}

/** The endpoint's words, if it does not know the job that the address names. */
const noSuchJob = () => (refusal?.status === 404 && route.job ? refusal.message : "");

/** Why what is on screen may not be so any more. */
function doubtAbout(/** @type {Known | undefined} */ shown) {
  if (noSuchJob()) return undefined;
  if (refusal) return doubtOf(refusal);
  if (!settings.live) return REFRESH_IS_OFF;
  return Math.max(shown?.took ?? 0, pending ? performance.now() - pending.startedAt : 0) > LATE_MILLIS
    ? SLOW
    : undefined;
}

function draw() {
  const shown = known.get(route.job);
  const doubt = doubtAbout(shown);
  const elapsed = shown ? Date.now() - shown.receivedAt : 0;
  const stale = doubt !== undefined || (elapsed > OLD_MILLIS && !noSuchJob());
  // Between answers the clock runs on. Once the facts are old it stands still, so as not to invent a late job.
  const clock = new Clock((shown?.storeTime ?? Date.now()) + (stale ? 0 : elapsed), settings.zone, stale);
  const last = shown && { asOf: clock.absolute(shown.storeTime), age: elapsed + shown.took };

  const status = { asOf: last?.asOf, stale, writes, node: shown?.cluster.node };
  render(byId("status"), statusBar(status, settings, changeSettings));
  drawBanner(doubt, last);
  byId("view").classList.toggle("stale", stale);
  document.title = [route.job, "Exclusive Schedule"].filter(Boolean).join(" · ");
  render(byId("view"), content(shown, clock));
  if (refusal || (shown && needsOf(shown.route) === needsOf(route))) arrive();
}

/** @type {(shown: Known | undefined, clock: Clock) => import("./dom.js").Child} */
function content(shown, clock) {
  if (noSuchJob() || !shown) {
    return [
      route.job && backLink(),
      route.job && refusal && h("h1", { tabindex: -1 }, route.job),
      noSuchJob() && h("div.card", {}, empty("No such job", noSuchJob())),
      !refusal && h("p.loading", {}, "Loading …"),
    ];
  }
  const view = { route, clock, writes: writes === true, typed: route.find ?? route.q ?? "" };
  // A job's filters and pages are drawn as they were when its facts were read, so that the two agree.
  return shown.one ? jobPage(shown.one, { ...view, route: shown.route }) : overview(shown.cluster, view);
}

function changeSettings(/** @type {Partial<typeof settings>} */ change) {
  Object.assign(settings, change);
  localStorage.setItem("exclusive-schedule.zone", settings.zone);
  refreshIfWatched();
  draw();
}

addEventListener(MOVED, (event) => {
  const before = route;
  route = currentRoute();
  leave(before, route, /** @type {CustomEvent} */ (event).detail);
  if (route.job !== before.job) {
    closeQuestion();
    showNoticeOf(route.job);
    if (refusal?.status === 404) refusal = undefined;
  }
  if (needsOf(route) !== needsOf(before)) {
    pending = undefined;
    clearTimeout(refreshTimer);
    refreshTimer = setTimeout(refresh, route.find === before.find ? 0 : TYPING_MILLIS);
  }
  draw();
});

addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  const typing = event.target instanceof Element && event.target.closest("#search, dialog");
  if (event.key === "/" && search && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

history.scrollRestoration = "manual";
followLinks();
showNoticeOf(route.job);
addEventListener(WRITTEN, refresh);
document.addEventListener("visibilitychange", refreshIfWatched);
setInterval(() => document.hidden || draw(), 1000);
void refresh();
draw();
