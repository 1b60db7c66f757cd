// Finds jobs by what is typed, whatever the case and the accents.

import { schedule } from "./words.js";

/** @import {Job} from "./endpoint.js" */

/** Upper case, because that also makes the Turkish dotless i and the German sharp s plain. */
const folded = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase().trim();

/** @type {(job: Job, search: string) => boolean} */
export const isNamed = (job, search) => folded(job.job) === folded(search);

/** Whether each word is somewhere in what the overview knows of the job. @type {(job: Job, search: string) => boolean} */
export function matches(job, search) {
  if (!search) return true;
  const known = [
    job.job,
    ...job.methods,
    ...job.schedules,
    ...job.schedules.map(schedule),
    ...[...(job.names ?? []), ...(job.troubled?.names ?? [])].map(({ name }) => name),
    ...(job.troubled?.keys ?? []).map(({ key }) => key),
  ];
  const text = folded(known.join("\n"));
  return folded(search)
    .split(/\s+/)
    .every((word) => text.includes(word));
}
