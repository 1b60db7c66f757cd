// Small pieces that several views share.

import { h } from "./dom.js";
import { linkTo, replaceRoute } from "./route.js";
import { duration, number, outcome, summary } from "./words.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Clock} from "./clock.js"
 * @import {Run, Thrown} from "./endpoint.js"
 * @import {Route} from "./route.js"
 * @import {Tone} from "./words.js"
 * @typedef {{route: Route, clock: Clock, writes: boolean, typed: string}} View `typed` is the text in the search box
 * @typedef {{key: string, tone?: Tone, cells: Child[], below?: Child[]}} Row `below` spans all columns
 */

/** Runs without those of single keys. */
export const wholeRuns = (/** @type {Run[]} */ runs = []) => runs.filter((run) => run.key === undefined);

export function outcomeOf(/** @type {string} */ name) {
  const { label, tone } = outcome(name);
  return h(`span.sign.${tone}`, {}, label);
}

export const detail = (/** @type {Child[]} */ ...text) => h("span.detail", {}, ...text);

export const nothing = (text = "–") => h("span.muted", {}, text);

/** @type {(time: string, clock: Clock) => Node[]} */
export function moment(time, clock) {
  const [relative, absolute] = [clock.relative(time), clock.absolute(time)];
  return [h("time", { datetime: time }, relative), ...(relative === absolute ? [] : [detail(absolute)])];
}

/** @type {(run: Parameters<Clock["lengthOf"]>[0], clock: Clock) => string | undefined} */
export function took(run, clock) {
  const length = clock.lengthOf(run);
  return length === undefined ? undefined : duration(length);
}

/** @type {(run: Run, clock: Clock) => string} */
export const caption = (run, clock) =>
  [outcome(run.outcome).label, run.key, clock.absolute(run.startedAt), took(run, clock), run.node]
    .filter(Boolean)
    .join(" · ");

/** An exception in one line, which opens to its stack where there is one. */
export function thrown(/** @type {Thrown} */ error) {
  if (!error.stack) return h("p.thrown", {}, summary(error));
  return h("details.thrown", {}, h("summary", {}, summary(error)), h("pre", { tabindex: 0 }, error.stack));
}

/** @type {(title: string, advice: Child) => Node} */
export const empty = (title, advice) => h("div.empty", {}, h("strong", {}, title), h("p", {}, advice));

/** @type {(title: string, tools: Child, ...content: Child[]) => Node} */
export const card = (title, tools, ...content) =>
  h(
    "section.card",
    { "data-key": title, "aria-label": title, tabindex: -1 },
    h("header", {}, h("h2", {}, title), tools),
    ...content,
  );

/** @type {(label: string, choices: {label: string, to: Route, chosen: boolean, amount?: number, tone?: Tone}[]) => Node} */
export const filters = (label, choices) =>
  h(
    "nav.filters",
    { "aria-label": label },
    choices.map(({ label, to, chosen, amount, tone }) =>
      h(
        "a",
        { href: linkTo(to), "aria-current": chosen && "true" },
        label,
        amount !== undefined && h(`span.amount.${amount > 0 && tone ? tone : "idle"}`, {}, number(amount)),
      ),
    ),
  );

/** @type {(label: string, text: string, routeFor: (text: string) => Route, onEnter?: () => void) => Node} */
export const searchBox = (label, text, routeFor, onEnter) =>
  h("input", {
    id: "search",
    type: "search",
    value: text,
    placeholder: `${label}  ( / )`,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    spellcheck: "false",
    oninput: (event) => replaceRoute(routeFor(event.target.value)),
    onkeydown: (event) => void (event.key === "Enter" && !event.isComposing && onEnter?.()),
  });

/** Links to other pages of a list. @param {[string, Route | false][]} links */
export function pager(links, position = "") {
  if (links.every(([, to]) => !to)) return undefined;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    nothing(position),
    links.map(([label, to]) => h("a.button", to ? { href: linkTo(to) } : { "aria-disabled": "true" }, label)),
  );
}

/** That of a job's keys or names. @type {(route: Route, next: string | undefined) => Node | undefined} */
export const locksPager = (route, next) =>
  pager([
    ["First", route.locksFrom !== undefined && { ...route, locksFrom: undefined }],
    ["Next", next !== undefined && { ...route, locksFrom: next }],
  ]);

/**
 * A table that turns into stacked blocks on a narrow screen.
 *
 * @param {string} kind its class
 * @param {(string | false | undefined)[]} columns one without a name is left out, with its cells
 * @param {Row[]} rows
 */
export function table(kind, columns, rows) {
  const headings = columns.map((column) => column && h("th", { scope: "col", "data-label": column }, column));
  return h(
    `table.${kind}`,
    {},
    h("thead", {}, h("tr", {}, headings)),
    rows.map(({ key, tone, cells, below }) =>
      h(
        "tbody",
        { "data-key": key, "data-tone": tone },
        cells.length > 0 && h("tr", {}, ...columns.map((name, i) => name && h("td", { "data-label": name }, cells[i]))),
        below?.some(Boolean) && h("tr.below", {}, h("td", { colspan: columns.filter(Boolean).length }, ...below)),
      ),
    ),
  );
}
