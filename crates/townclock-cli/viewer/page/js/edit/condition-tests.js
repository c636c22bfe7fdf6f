// What a condition can test, and the control for each kind of test.

/** @import { Fact } from "../types.js" */
/** @import { Control, Slot } from "./types.js" */
import { day, town } from "../data.js";
import { h } from "../dom.js";
import { choice, converted, member, number, object, text, texts } from "./controls.js";
import { herOutline, names } from "./state.js";

/** @typedef {{key: string, name: string, group: string, first: unknown, control: Control}} Subject */

/** More than this are typed. */
const MOST_TOGGLES = 14;
/** @type {[string, string][]} */
const SIGNS = [
  ["==", "is"],
  ["!=", "is not"],
  [">=", "at least"],
  ["<=", "at most"],
  [">", "over"],
  ["<", "under"],
];

/** What a test can be about. */
export function subjects() {
  const { seasons = [], tags = [], beats = [] } = names.value ?? {};
  const npcs = day.value?.people.map(({ id }) => id) ?? [];
  /** @type {(key: string, name: string, group: string, options: unknown[]) => Subject[]} */
  const among = (key, name, group, options) =>
    options.length ? [{ key, name, group, first: options[0], control: anyOf(options) }] : [];
  /** @type {(prefix: string, group: string) => (fact: Fact) => Subject[]} */
  const ofFact = (prefix, group) => (fact) => {
    const [key, first] = [prefix + fact.name, typeof fact.default === "boolean" || fact.default];
    return fact.one_of.length
      ? among(key, key, group, fact.one_of)
      : [{ key, name: key, group, first, control: controlFor(first) }];
  };
  const percent = (/** @type {Slot} */ slot) =>
    converted(
      slot,
      (odds) => Number((100 * odds).toFixed(4)),
      (share) => (share === undefined ? share : Number((share / 100).toFixed(6))),
    );
  const where = object([
    ["npc", "Who", npcs.length > 200 ? text() : choice(npcs.map((id) => [id, id]))],
    ["at", "Is at", text("a world or a place", "locations")],
    ["activity", "Doing", text("anything")],
  ]);
  return [
    ...among("weekday", "Weekday", "Calendar", town.value?.calendar.weekdays ?? []),
    ...among("season", "Season", "Calendar", seasons),
    { key: "day", name: "Day of the season", group: "Calendar", first: 1, control: numberTest },
    { key: "year", name: "Year", group: "Calendar", first: 1, control: numberTest },
    {
      key: "chance",
      name: "Chance each day, %",
      group: "Calendar",
      first: 0.5,
      control: /** @type {Control} */ ((slot, label) => number()(percent(slot), label)),
    },
    ...(town.value?.facts ?? []).flatMap(ofFact("", "Facts")),
    ...(herOutline()?.fields ?? []).flatMap(ofFact("self.", "People")),
    ...among("tag", "Has a tag", "People", tags),
    ...among("id", "Is one of", "People", npcs),
    {
      key: "where",
      name: "Someone is somewhere",
      group: "People",
      first: { npc: npcs.find((id) => id !== herOutline()?.id), at: town.value?.home?.id },
      control: where,
    },
    ...among("story", "Beat is active", "Story", beats),
    ...among("fired", "Beat has fired", "Story", beats),
  ];
}

/**
 * @param {unknown} sample
 * @returns {Control}
 */
export function controlFor(sample) {
  const [first] = typeof sample === "object" && sample ? Object.values(sample) : [sample];
  return typeof first === "boolean" ? anyOf([true, false]) : typeof first === "number" ? numberTest : anyOf([]);
}

/**
 * Switches for the values that are allowed.
 * @param {unknown[]} options
 * @returns {Control}
 */
const anyOf = (options) => (slot, label) => {
  const [test, alone] = [
    slot.get(),
    (/** @type {unknown[] | undefined} */ all) => (all?.length === 1 ? all[0] : all?.length ? all : undefined),
  ];
  // A weekday may be written `monday` or `Mon`.
  const isSame = (/** @type {unknown} */ written, /** @type {unknown} */ option) =>
    written === option ||
    (!options.includes(written) && `${written}`.toLowerCase().startsWith(`${option}`.toLowerCase()));
  if (typeof test === "object" && !Array.isArray(test))
    return comparisons(
      typeof options[0] === "boolean"
        ? choice([
            [true, "true"],
            [false, "false"],
          ])
        : text(),
    )(slot, label);
  if (!options.length || options.length > MOST_TOGGLES)
    return (typeof options[0] === "number" ? numberTest : texts())(
      converted(
        slot,
        (value) => value,
        (value) => (Array.isArray(value) ? alone(value) : value),
      ),
      label,
    );
  const listed = () => [slot.get()].flat();
  const isOn = (/** @type {unknown} */ option) => listed().some((written) => isSame(written, option));
  const toggle = (/** @type {unknown} */ option) =>
    slot.set(
      typeof option === "boolean"
        ? option
        : alone(isOn(option) ? listed().filter((one) => !isSame(one, option)) : [...listed(), option]),
    );
  return h(
    "div",
    { class: "row wraps" },
    options.map((option) =>
      h(
        "button",
        {
          type: "button",
          class: "toggle",
          "data-key": `${slot.key}/${option}`,
          "aria-pressed": isOn(option),
          click: () => toggle(option),
        },
        String(option),
      ),
    ),
  );
};

/** @type {Control} */
function numberTest(slot, label) {
  if (Array.isArray(slot.get()))
    return texts()(
      converted(
        slot,
        (all) => all,
        (all) => all?.map((/** @type {string} */ one) => (Number.isFinite(Number(one)) ? Number(one) : one)),
      ),
      label,
    );
  const read = (/** @type {unknown} */ test) => (typeof test === "object" ? test : { "==": test });
  const write = (/** @type {any} */ test) => (test && Object.keys(test).join() === "==" ? test["=="] : test);
  return comparisons(number())(converted(slot, read, write), label);
}

/**
 * @param {Control} control For the value that each sign compares with.
 * @returns {Control}
 */
const comparisons = (control) => (slot, label) => {
  const signs = Object.keys(slot.get());
  const rows = signs.map((sign) => {
    const rename = (/** @type {string} */ next) =>
      slot.set(
        Object.fromEntries(Object.entries(slot.get()).map(([own, value]) => [own === sign ? next : own, value])),
      );
    const free = SIGNS.filter(([other]) => other === sign || !signs.includes(other));
    return h(
      "div",
      { class: "row" },
      choice(free)(
        { key: `${slot.key}/sign${signs.indexOf(sign)}`, get: () => sign, set: rename },
        `How ${label} compares`,
      ),
      control(member(slot, sign), label),
    );
  });
  const other = signs.length === 1 && { ">=": "<=", ">": "<=", "<=": ">=", "<": ">=" }[signs[0]];
  const bound = () => other && member(slot, other).set(slot.get()[signs[0]] + (other === "<=" ? 1 : -1));
  return h(
    "div",
    { class: "stack" },
    rows,
    other && h("button", { type: "button", class: "link", click: bound }, "Add the other bound"),
  );
};
