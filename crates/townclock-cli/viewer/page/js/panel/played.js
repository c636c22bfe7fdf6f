// How a played game stands at the moment in view, and the inputs that led to it. The Game and Replay tabs share these.

/** @import { Entity, Opening, Played, Values } from "../types.js" */
import { select, showMoment, showWorld } from "../actions.js";
import { day, instant, now, town } from "../data.js";
import { changeTest, h, mark, part, prose, write } from "../dom.js";
import { driftLength } from "../map/extras.js";
import { MINUTE, dayAndClock } from "../time.js";
import { count, ending, input } from "../words.js";

const MOST_LISTED = 30;

/** Rows are rebuilt only when they come or go, so that a click is not lost while their numbers change. */
function listing(/** @type {string} */ title) {
  const { element, show } = part();
  /** @param {{id: string, name: string, text: string, click?: () => void}[]} all */
  const draw = (all, more = 0) => {
    const [rows, left] = [all.slice(0, MOST_LISTED), Math.max(0, all.length - MOST_LISTED) + more];
    const row = (/** @type {(typeof rows)[0]} */ { id, name, click }) =>
      h(
        "li",
        {},
        h(
          click ? "button" : "p",
          { class: "item", "data-key": id, click },
          h("b", {}, name),
          " ",
          h("span", { class: "soft" }),
        ),
      );
    show(
      [JSON.stringify(rows.map(({ id, name, click }) => [id, name, !click])), left],
      () =>
        rows.length > 0 && [
          h("h3", {}, title),
          h("ul", { "aria-label": title }, rows.map(row)),
          left > 0 && h("p", { class: "soft" }, `And ${count(left, "other")}.`),
        ],
    );
    element.querySelectorAll("span").forEach((span, index) => write(span, rows[index].text));
  };
  return { element, draw };
}

/** The holds, overrides, drifts, facts and entities. */
export function playedState() {
  const lists = ["Holds", "Overrides", "Drift", "Facts", "Entities"].map(listing);
  const [holds, overrides, drifts, facts, entities] = lists;
  const draw = () => {
    /** @type {{played?: Played, facts?: Values}} */
    const { played, facts: values = {} } = instant.value ?? {};
    holds.draw(Object.entries(played?.holds ?? {}).map(([id, names]) => about(id, names.join(", "))));
    overrides.draw(
      (played?.overrides ?? []).map((one) => ({ ...about(one.npc, override(one)), id: `${one.npc} ${one.source}` })),
    );
    drifts.draw(Object.entries(played?.drifts ?? {}).map(([id, drift]) => about(id, `${driftLength(drift)} away`)));
    facts.draw(Object.entries(values).map(([name, value]) => ({ id: name, name, text: String(value) })));
    entities.draw((played?.entities ?? []).map(entityRow), played?.more);
  };
  return { elements: lists.map((list) => list.element), draw };
}

/**
 * @param {string} id
 * @param {string} text
 */
const about = (id, text) => ({ id, name: day.value?.person(id)?.name ?? id, text, click: () => select(id) });

/** @param {Played["overrides"][0]} one */
function override({ source, beat, until, blocks }) {
  const places = [...new Set(blocks.flatMap((block) => block.at))].join(", ");
  return `${source}: ${places}${beat ? `, by the beat ${beat}` : ""}${until === null ? "" : `, until ${dayAndClock(until)}`}`;
}

/** @param {Entity} entity */
function entityRow({ id, name, world, at, holder }) {
  const point = at?.slice(0, at[2] ? 3 : 2).map((number) => Number(number.toFixed(1)));
  const place = world !== null && (town.value?.world(world)?.isBare ? `in ${world}` : `${world}/${point}`);
  const text = place || (holder === null ? "nowhere" : `held by ${holder}`);
  const show = () => {
    const latest = instant.value?.played?.entities.find((one) => one.id === id)?.world;
    if (latest) showWorld(latest);
  };
  return { id, name, text, click: world === null ? undefined : show };
}

/** @param {string[]} notes */
export const notesCard = (notes) =>
  notes.length > 0 &&
  h(
    "ul",
    { class: "card bad stack", "aria-label": "Notes" },
    notes.map((note) => h("li", {}, prose(note))),
  );

/**
 * Each input, as a button that goes to its moment.
 * @param {boolean} isLatestFirst
 */
export function inputList(isLatestFirst) {
  const [{ element, show }, markChanged] = [part(""), changeTest()];
  /** @param {Opening["file"] | undefined} file */
  const draw = (file) => {
    const marks = (isLatestFirst ? file?.marks.toReversed() : file?.marks) ?? [];
    show([file], () => [
      marks.length > 0 && h("h3", {}, isLatestFirst ? "Latest inputs" : "Inputs"),
      marks.map((one) =>
        h(
          "button",
          { class: "item step", title: one.number && `Line ${one.number}`, click: () => showMoment(one.time) },
          h("span", { class: "time" }, dayAndClock(one.time)),
          input(one.line) + ending(one.line),
          one.calls > 1 && `, and ${count(one.calls - 1, "more move")}`,
        ),
      ),
    ]);
    const latest = file?.marks.findLast((one) => one.time <= now())?.time;
    if (markChanged(file, latest))
      marks.forEach((one, index) => mark(element.children[index + 1], "aria-current", one.time === latest));
  };
  return { element, draw };
}

/** A slider over all that was played. */
export function wholeSlider(/** @type {string} */ label) {
  const element = h("input", {
    type: "range",
    class: "whole",
    "aria-label": label,
    step: MINUTE,
    input: () => showMoment(element.valueAsNumber),
  });
  const draw = (/** @type {number} */ min, /** @type {number} */ max) => {
    Object.assign(element, { min, max, valueAsNumber: now() });
    mark(element, "aria-valuetext", dayAndClock(now()));
  };
  return { element, draw };
}
