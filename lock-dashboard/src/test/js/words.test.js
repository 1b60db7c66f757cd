import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../main/resources/io/exclusiveschedule/dashboard/page/clock.js";
import { duration, schedule } from "../../main/resources/io/exclusiveschedule/dashboard/page/words.js";

test("common schedules are put into words", () => {
  for (const [text, words] of [
    ["cron * * * * * *", "Every 1 s"],
    ["cron */10 * * * * *", "Every 10 s"],
    ["cron 0 0/5 * * * ?", "Every 5 min"],
    ["cron 0 0 * * * * (UTC)", "Every 1 h"],
    ["cron 0 0 2 * * * (UTC)", "Daily at 02:00 UTC"],
    ["cron 0 0 2 * * * (Z)", "Daily at 02:00 UTC"],
    ["after billing", "After billing"],
    ["cron 0 5 14 * * *", "Daily at 14:05 node time"],
    ["cron 0 30 8 ? * MON-FRI,sun (Europe/Berlin)", "Mon–Fri, Sun at 08:30 Europe/Berlin"],
    ["cron 0 0 2 1 * * (UTC)", "Monthly on day 1 at 02:00 UTC"],
    ["fixedRate PT0.5S", "Every 500 ms"],
    ["fixedRate PT25H1M", "Every 1 d 1 h 1 min"],
    ["fixedDelay PT30S", "30 s after each run"],
  ]) {
    assert.equal(schedule(text), words);
  }
});

test("a schedule with no true short reading stays as it was written", () => {
  for (const text of [
    "cron 0 */7 * * * *",
    "cron * */5 * * * *",
    "cron 0 0 0 * 1 *",
    "cron 0 */5 * * * MON",
    "cron 0 0 2 L * *",
    "cron 0 0 2 13 * FRI",
    "cron 0 0 2 * * 1-5",
    "cron @daily",
    "something else",
  ]) {
    assert.equal(schedule(text), text);
  }
});

test("a duration has its two largest units, and is never rounded up", () => {
  assert.deepEqual(
    [-5, 999, 1000, 9999, 59_999, 61_000, 3_600_999, 90_061_000].map((millis) => duration(millis)),
    ["0 ms", "999 ms", "1 s", "9.9 s", "59 s", "1 min 1 s", "1 h", "1 d 1 h"],
  );
});

test("a time has its zone, and its day unless that is today in this zone", () => {
  const now = Date.parse("2026-01-05T00:30:00Z");
  const [utc, berlin] = ["UTC", "Europe/Berlin"].map((zone) => new Clock(now, zone));

  assert.equal(utc.absolute("2026-01-04T23:30:00Z"), "4 Jan, 23:30:00 UTC");
  assert.equal(berlin.absolute("2026-01-04T23:30:00Z"), "00:30:00 CET");
  assert.equal(berlin.absolute("2025-07-01T00:00:00Z"), "1 Jul 2025, 02:00:00 CEST");
  assert.equal(utc.relative("2026-01-05T00:24:30Z"), "5 min ago");
  assert.equal(utc.relative("2026-01-05T03:40:00Z"), "in 3 h 10 min");
});

test("a clock that has stopped dates every time", () => {
  const stopped = new Clock(Date.parse("2026-01-05T00:30:00Z"), "UTC", true);

  assert.equal(stopped.relative("2026-01-05T00:29:55Z"), "5 Jan, 00:29:55 UTC");
});

test("the times in a sentence are written like all others, but not those in a name", () => {
  const berlin = new Clock(Date.parse("2026-01-05T12:00:00Z"), "Europe/Berlin");

  assert.equal(
    berlin.within('Key "2026-01-05T02:00:00Z" was paused at 2026-01-05T02:00:00.123456Z.'),
    'Key "2026-01-05T02:00:00Z" was paused at 03:00:00 CET.',
  );
});
