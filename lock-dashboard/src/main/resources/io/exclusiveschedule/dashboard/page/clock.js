// Times as the reader sees them: always with their zone, and measured against the store's clock, never the browser's.

import { duration } from "./words.js";

/** @type {Map<string, {time: Intl.DateTimeFormat, day: Intl.DateTimeFormat}>} */
const formats = new Map();

export class Clock {
  #formats;
  #today;
  #stopped;

  /**
   * @param {number} now the store's time, in milliseconds since 1970
   * @param {string} timeZone
   * @param {boolean} stopped whether that time is an old one, so that "today" and "5 s ago" would mislead
   */
  constructor(now, timeZone, stopped = false) {
    this.now = now;
    this.timeZone = timeZone;
    this.#stopped = stopped;
    this.#formats = formats.get(timeZone) ?? {
      time: new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "long" }),
      day: new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium" }),
    };
    formats.set(timeZone, this.#formats);
    this.#today = this.#formats.day.format(now);
  }

  /** "02:00:00 UTC" today, and "4 Jan, 02:00:00 UTC" on another day of this year. */
  absolute(/** @type {string | number} */ time) {
    const instant = new Date(time);
    const day = this.#formats.day.format(instant);
    const date = day === this.#today && !this.#stopped ? "" : `${day.replace(this.#today.slice(-5), "")}, `;
    return date + this.#formats.time.format(instant);
  }

  /** "02:00:00 UTC to 04:00:00 UTC", or one time if they are the same. */
  span(/** @type {string} */ from, /** @type {string} */ to) {
    return from === to ? this.absolute(from) : `${this.absolute(from)} to ${this.absolute(to)}`;
  }

  /** As an input of the type datetime-local holds it. The zone is UTC or the browser's own. */
  toField(/** @type {string} */ time) {
    const offset = this.timeZone === "UTC" ? 0 : new Date(time).getTimezoneOffset() * 60_000;
    return new Date(Date.parse(time) - offset).toISOString().slice(0, 19);
  }

  /** The reverse of `toField`. What is no time stays as it is, for the endpoint to refuse. */
  fromField(/** @type {string} */ text) {
    return new Date(this.timeZone === "UTC" ? `${text}Z` : text).toJSON() ?? text;
  }

  /** One of the endpoint's sentences, with its times written as all others are. Names are quoted, and stay as they are. */
  within(/** @type {string} */ text) {
    return text.replace(/"[^"]*"|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/g, (found) =>
      found.startsWith('"') || Number.isNaN(Date.parse(found)) ? found : this.absolute(found),
    );
  }

  /** "5 min ago" or "in 3 h 10 min". */
  relative(/** @type {string} */ time) {
    if (this.#stopped) return this.absolute(time);
    const ahead = Date.parse(time) - this.now;
    const distance = Math.abs(ahead);
    if (distance < 1000) return ahead > 0 ? "now" : "just now";
    const length = duration(distance, distance < 3_600_000 ? 1 : 2);
    return ahead > 0 ? `in ${length}` : `${length} ago`;
  }

  /** How long a run took or has taken so far. Unknown for one whose node died. */
  lengthOf(/** @type {{outcome?: string, startedAt?: string, finishedAt?: string, durationMillis?: number}} */ run) {
    if (!run.startedAt) return undefined;
    if (run.outcome === "RUNNING") return Math.max(0, this.now - Date.parse(run.startedAt));
    return run.durationMillis ?? (run.finishedAt ? Date.parse(run.finishedAt) - Date.parse(run.startedAt) : undefined);
  }
}
