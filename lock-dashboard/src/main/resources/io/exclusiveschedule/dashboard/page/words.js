// Numbers, durations, schedules, outcomes and healths in plain words.

/** @typedef {"good" | "bad" | "warn" | "busy" | "paused" | "idle"} Tone */

/** @type {Record<string, [string, Tone]>} */
const OUTCOMES = {
  SUCCEEDED: ["Succeeded", "good"],
  DONE: ["Done", "good"],
  RUNNING: ["Running", "busy"],
  FAILED: ["Failed", "bad"],
  TIMED_OUT: ["Timed out", "bad"],
  LOST: ["Lost", "bad"],
  STOPPED: ["Stopped", "warn"],
  FORCED: ["Released", "warn"],
  SHUT_DOWN: ["Shut down", "warn"],
  NOT_STARTED: ["Not started", "idle"],
  WAITING: ["Waiting", "idle"],
  SKIPPED: ["Skipped", "paused"],
};

/** @type {Record<string, [string, Tone]>} */
const HEALTHS = {
  UNKNOWN: ["Unknown", "bad"],
  BLOCKED: ["Blocked", "bad"],
  PAUSED: ["Paused", "paused"],
  STOPPING: ["Stopping", "busy"],
  OVERRUNNING: ["Overrunning", "warn"],
  STOPPED: ["Stopped", "warn"],
  LOST: ["Lost", "bad"],
  RETRYING: ["Retrying", "warn"],
  FAILING: ["Failing", "bad"],
  BEHIND: ["Behind", "warn"],
  PARTLY_PAUSED: ["Partly paused", "warn"],
  OVERDUE: ["Overdue", "bad"],
  RUNNING: ["Running", "busy"],
  WAITING: ["Waiting", "idle"],
  NOT_RUN: ["Not run yet", "idle"],
  HEALTHY: ["Healthy", "good"],
};

/** A node of a later release may send one that is not listed, which is shown as it came. */
export function health(/** @type {string} */ name) {
  const [label, tone] = HEALTHS[name] ?? [name, "idle"];
  return { label, tone };
}

/** The outcomes of runs that began and did not succeed. */
export const UNSUCCESSFUL = Object.keys(OUTCOMES).filter((name) => ["bad", "warn"].includes(OUTCOMES[name][1]));

/** A run's outcome, or a key's state. */
export function outcome(/** @type {string} */ name) {
  const [label, tone] = OUTCOMES[name] ?? HEALTHS[name] ?? [name, "idle"];
  return { label, tone };
}

/** "IllegalStateException: no such tenant" */
export function summary(/** @type {import("./endpoint.js").Thrown} */ error) {
  return [error.type?.replace(/.*\./, ""), error.message].filter(Boolean).join(": ");
}

const NUMBER = new Intl.NumberFormat("en");

export const number = (/** @type {number} */ value) => NUMBER.format(value);

/** @type {(value: number, noun: string) => string} */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

/** "1 h 5 min": the largest unit, and those after it up to the given number. */
export function duration(/** @type {number} */ millis, units = 2) {
  if (millis < 1000) return `${Math.max(0, Math.round(millis))} ms`;
  if (millis < 10_000 && units > 1) return `${Math.floor(millis / 100) / 10} s`;
  const largest = UNITS.findIndex(([, size]) => millis >= size);
  return UNITS.slice(largest, largest + units)
    .flatMap(([unit, size]) => {
      const whole = Math.floor(millis / size);
      millis -= whole * size;
      return whole > 0 ? [`${whole} ${unit}`] : [];
    })
    .join(" ");
}

/** Java writes the offset of UTC as "Z". */
export const withZoneNamed = (/** @type {string} */ text) => text.replace(/\(Z\)$/, "(UTC)");

/** The endpoint's "cron 0 0 2 * * * (UTC)" as "Daily at 02:00 UTC". What has no short reading stays as it is. */
export function schedule(/** @type {string} */ written) {
  const text = withZoneNamed(written);
  const interval = /^fixed(Rate|Delay) PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
  if (interval) {
    const [hours, minutes, seconds] = interval.slice(2).map((part) => Number(part ?? 0));
    const length = duration(((hours * 60 + minutes) * 60 + seconds) * 1000, UNITS.length);
    return interval[1] === "Rate" ? `Every ${length}` : `${length} after each run`;
  }
  const [, expression, zone] = /^cron (.*?)(?: \((.+)\))?$/.exec(text) ?? [];
  if (!expression) return text.replace(/^after /, "After ");
  const fields = expression.replaceAll("?", "*").trim().split(/\s+/);
  return repeating(fields) ?? atTimeOfDay(fields, zone ?? "node time") ?? text;
}

/** @param {string[]} fields */
function repeating(fields) {
  const [, zeros, step] = /^((?:0 ){0,2})(?:\*|[*0]\/(\d+))(?: \*)+$/.exec(fields.join(" ")) ?? [];
  if (zeros === undefined) return undefined;
  const [unit, cycle] = /** @type {const} */ ([
    ["s", 60],
    ["min", 60],
    ["h", 24],
  ])[zeros.length / 2];
  // A step that does not divide its cycle leaves a shorter gap at the end, so "every" would be untrue.
  return cycle % Number(step ?? 1) === 0 ? `Every ${step ?? 1} ${unit}` : undefined;
}

/** @type {(fields: string[], zone: string) => string | undefined} */
function atTimeOfDay([second, minute, hour, day, month, weekday], zone) {
  const plain = (/** @type {string} */ field) => /^\d+$/.test(field);
  if (second !== "0" || !plain(minute) || !plain(hour) || month !== "*") return undefined;
  const at = `at ${hour.padStart(2, "0")}:${minute.padStart(2, "0")} ${zone}`;
  if (weekday === "*") return day === "*" ? `Daily ${at}` : plain(day) ? `Monthly on day ${day} ${at}` : undefined;
  if (day !== "*" || !/^[a-z]{3}([-,][a-z]{3})*$/i.test(weekday)) return undefined;
  const days = weekday.toLowerCase().replace(/\b\w/g, (initial) => initial.toUpperCase());
  return `${days.replaceAll("-", "–").replaceAll(",", ", ")} ${at}`;
}
