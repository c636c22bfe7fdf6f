// How the page words things.

/** @import { Change, Issue, Line, Origin, Segment, Values } from "./types.js" */
import { h, prose } from "./dom.js";
import { DAY, dayAndClock, dayOf, duration } from "./time.js";

export const SOURCES = ["story", "quest", "calendar", "work", "routine"];
/**
 * What an escort does about her leader, in the states in which she is not following.
 * @type {Record<string, string | undefined>}
 */
const FOLLOWING = {
  blocked: "no way to",
  idle: "wait for",
  waiting: "wait on the way to",
  interrupted: "interrupted; due with",
};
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
 * @param {Pick<Segment, "state" | "source" | "activity" | "block" | "place">} segment
 */
export function verb({ state, source, activity, block, place }) {
  const doing = nameOf({ activity, block }) ?? "stay";
  if (state === "walking") return place ? "walk to" : "finish a walk";
  if (state === "waiting") return place ? "wait on the way to" : "wait";
  if (state === "blocked") return "no way to";
  if (state === "absent") return "in no world";
  if (state === "interrupted") return place ? "interrupted; due at" : "interrupted";
  if (state === "idle") return source ? `idle${place ? " at" : ""}` : "gap: no block";
  return place ? `${doing} ${state === "roaming" ? "around" : "at"}` : doing;
}

/** @param {Segment} segment */
export function doing(segment) {
  const { state, leader, place } = segment;
  if (!leader || state === "absent") return `${verb(segment)} ${place ?? ""}`.trim();
  return `${FOLLOWING[state] ?? "follow"} ${leader}`;
}

/** @param {Segment} segment */
export function trouble(segment) {
  if (segment.trouble === "late") return `${duration(segment.end - segment.trouble_from)} late`;
  return segment.trouble?.replace("-", " ");
}

/**
 * Text in which a name such as `town/notice_board` wraps whole if it can, and else between its words.
 * @param {string | null | undefined} text
 */
export function wrappable(text) {
  const pieces = (/** @type {string} */ name) => name.split(/(?<=[/_])/).flatMap((piece) => [piece, h("wbr")]);
  return (text ?? "")
    .split(/( )/)
    .map((word) => (/[/_]/.test(word) ? h("span", { class: "name" }, pieces(word)) : word));
}

/**
 * A block's `at`.
 * @param {unknown} at
 */
function destination(at) {
  const { with: leader, one_of: choices } = /** @type {{with?: string, one_of?: string[]}} */ (at);
  return leader ? `with ${leader}` : `at ${choices?.join(" or ") ?? String(at)}`;
}

/**
 * A line of a script, in a few words.
 * @param {Line} line
 */
export function input(line) {
  switch (line.op) {
    case "set":
      return `${line.id ? `${line.id}: ` : ""}${settings(line.values ?? {})}`;
    case "override": {
      const { npc, source, at, activity } = line;
      return `${npc}: ${source} override${at ? ` ${destination(at)}` : ""}${activity ? ` (${activity})` : ""}`;
    }
    case "block":
    case "unblock":
      return `${line.op} ${line.at ?? ""}`;
    case "end_transient_holds":
      return "end all holds that do not outlast a load";
    default: {
      const { op, npc, id, hold, world, source, at, to } = /** @type {Record<string, unknown>} */ (line);
      return [op, npc, id, hold && `(${hold})`, world, source, at && `at ${at}`, to && `to ${to}`]
        .filter(Boolean)
        .join(" ");
    }
  }
}

/** @param {Line} line */
export const ending = (line) =>
  line.op === "override" && line.until ? ` until ${String(line.until).replace(/^(\d+) /, "day $1, ")}` : "";

/** @param {Change["from"]} from */
export function since(from) {
  if (from === null) return "from the start";
  return (from + 1) % DAY === 0 ? `from day ${dayOf(from + 1)}` : `from ${dayAndClock(from)}`;
}

/**
 * A file, a line and any mod. The folders above the last are in its tooltip.
 * @param {Partial<Origin> & {brought_by_mods?: boolean}} written
 */
export function origin({ file, line, mod, brought_by_mods: isBrought }) {
  const at = (line ? `:${line}` : "") + (mod ? `, mod ${mod}` : isBrought ? ", only with mods" : "");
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
