// How the page words things.

/** @import { Change, Issue, Line, Origin, Stretch, Values } from "./types.js" */
import { h, prose } from "./dom.js";
import { DAY, dayAndClock, dayOf, duration } from "./time.js";

export const SOURCES = ["story", "quest", "calendar", "work", "routine"];
const NUMBERS = new Intl.NumberFormat("en");

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export const count = (number, one, many = `${one}s`) => `${NUMBERS.format(number)} ${number === 1 ? one : many}`;

/** @param {number} number */
export const people = (number) => count(number, "person", "people");

/** @param {Values} values */
export const settings = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

/**
 * An activity, or else its block's id. A block with no id of its own goes by its time or by `override`, which is no name.
 * @param {{activity: string | null, block: string | null}} step
 */
export const nameOf = ({ activity, block }) =>
  activity ?? (block === null || /^(\d\d:\d\d|override$)/.test(block) ? undefined : block);

/**
 * The word on a bar.
 * @param {{activity: string | null, block: string | null, place?: string | null}} step
 */
export const caption = (step) => nameOf(step) ?? step.place?.replace(/^[^/]*\//, "") ?? step.block ?? "gap";

/**
 * What she does, such as `walk to` or `bake at`, without the place.
 * @param {Stretch} stretch
 */
export function verb({ state, activity, block, place }) {
  const doing = nameOf({ activity, block }) ?? "stay";
  if (state === "walking") return place ? "walk to" : "finish a walk";
  if (state === "blocked") return "no way to";
  if (state === "absent") return "in no world";
  if (state === "interrupted") return place ? "interrupted; due at" : "interrupted";
  if (state === "idle") return block ? `idle${place ? " at" : ""}` : "gap: no block";
  return place ? `${doing} ${state === "roaming" ? "around" : "at"}` : doing;
}

/** @param {Stretch} stretch */
export const doing = (stretch) => `${verb(stretch)} ${stretch.place ?? ""}`.trim();

/** @param {Stretch} stretch */
export function trouble(stretch) {
  if (stretch.trouble === "late") return `${duration(stretch.end - stretch.trouble_from)} late`;
  return stretch.trouble?.replace("-", " ");
}

/** @param {Line} line */
export function input(line) {
  const { op, id, npc, at, to, source, activity, values } = line;
  if (op === "set") return `${id ? `${id}: ` : ""}${settings(values ?? {})}`;
  if (op === "override") return `${npc}: ${source} override${at ? ` at ${at}` : ""}${activity ? ` (${activity})` : ""}`;
  return [op, npc, id, source, at && (op.endsWith("block") ? at : `at ${at}`), to && `to ${to}`]
    .filter(Boolean)
    .join(" ");
}

/** @param {Line} line */
export const ending = ({ until }) => (until ? ` until ${String(until).replace(/^(\d+) /, "day $1, ")}` : "");

/** @param {Change} change */
export function since({ from }) {
  if (from === null) return "from the start";
  return (from + 1) % DAY === 0 ? `from day ${dayOf(from + 1)}` : `from ${dayAndClock(from)}`;
}

/**
 * A file and a line. The folders above the last are in its tooltip.
 * @param {Partial<Origin>} written
 */
export function origin({ file, line }) {
  const at = line ? `:${line}` : "";
  return !!file && h("span", { class: "origin", title: file + at }, file.split(/[/\\]/).slice(-2).join("/") + at);
}

/**
 * The line at fault, and how to mend it.
 * @param {Issue} issue
 */
export function evidence({ excerpt, help }) {
  return [
    // A brace alone on its line shows nothing that the line's number does not.
    excerpt &&
      /[^\s{[]/.test(excerpt.join("")) &&
      h("pre", {}, excerpt[0], h("mark", {}, excerpt[1] || " "), excerpt[2]),
    help && h("p", {}, h("b", {}, "To mend it: "), prose(help)),
  ];
}
