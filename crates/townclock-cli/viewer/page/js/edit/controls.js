// Controls for forms. Each edits a slot, which saves as soon as it is set.

/** @import { Child } from "../dom.js" */
/** @import { Control, Slot, Written } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { h, iconButton } from "../dom.js";
import { toast } from "../floating.js";
import { causeOf } from "../server.js";
import { DAY, MINUTE, clock, dayStart, readClock } from "../time.js";
import { locationOf } from "./locations.js";

/** @type {Set<string>} The groups that are unfolded. */
const unfolded = new Set();

/**
 * Gives the slots of an object's keys. It keeps a copy, so that quick edits build on each other.
 * @param {string} name
 * @param {Written} object
 * @param {(values: Written) => unknown} save Gets the one key that has changed, with `null` for none.
 * @returns {(key: string) => Slot}
 */
export function slotsOf(name, object, save) {
  const copy = structuredClone(object);
  return (key) => ({
    key: `${name}/${key}`,
    get: () => copy[key] ?? undefined,
    set: (value) => save({ [key]: (copy[key] = value ?? null) }),
  });
}

/**
 * The slot of one key of an object, which is left out once it is empty.
 * @param {Slot} parent
 * @param {string} key
 * @returns {Slot}
 */
export const member = (parent, key) => ({
  key: `${parent.key}/${key}`,
  get: () => parent.get()?.[key],
  set(value) {
    const entries = Object.entries({ ...parent.get(), [key]: value }).filter(([, own]) => own !== undefined);
    parent.set(entries.length ? Object.fromEntries(entries) : undefined);
  },
});

/**
 * A slot whose value is written in another form than it is edited in.
 * @param {Slot} slot
 * @param {(written: any) => any} read
 * @param {(edited: any) => any} write
 * @returns {Slot}
 */
export const converted = (slot, read, write) => ({
  key: slot.key,
  get: () => read(slot.get()),
  set: (value) => slot.set(write(value)),
});

/**
 * @param {Slot} slot
 * @param {string} label
 * @param {Record<string, unknown>} attributes
 * @param {(text: string) => unknown} [read] It may throw.
 */
function input(slot, label, attributes, read = (text) => text) {
  const field = h("input", {
    "data-key": slot.key,
    "aria-label": label,
    autocomplete: "off",
    value: slot.get() ?? "",
    ...attributes,
  });
  field.addEventListener("keydown", (event) => event.key === "Escape" && (field.value = field.defaultValue));
  field.addEventListener("change", () => {
    try {
      if (field.validity.badInput) throw new Error(`${label} must be a number.`);
      if (field.value !== field.defaultValue) slot.set(field.value.trim() ? read(field.value.trim()) : undefined);
      field.defaultValue = field.value;
    } catch (error) {
      toast(causeOf(error));
      field.value = field.defaultValue;
    }
  });
  return field;
}

/** @returns {Control} */
export const text =
  (placeholder = "", list = "") =>
  (slot, label) =>
    input(slot, label, { placeholder, list: list || null });

/** @returns {Control} */
export const number =
  (placeholder = "") =>
  (slot, label) =>
    input(slot, label, { type: "number", step: "any", placeholder }, Number);

/** @returns {Control} Texts with commas between. */
export const texts =
  (placeholder = "with commas between") =>
  (slot, label) => {
    const read = (/** @type {unknown} */ value) => [value ?? []].flat().join(", ");
    const split = (/** @type {string} */ typed) =>
      typed
        .split(",")
        .map((one) => one.trim())
        .filter(Boolean);
    return input(
      converted(slot, read, (list) => list),
      label,
      { placeholder },
      split,
    );
  };

/**
 * @param {string} typed
 * @returns {string} As a town file has it, where hours may run past 24.
 */
export function clockText(typed) {
  const minutes = Math.floor((readClock(typed) + dayStart) / MINUTE);
  const isLate = /^(2[4-9]|[34]\d)([:.]?\d\d|$)/.test(typed) && !/^\d{3}$/.test(typed);
  return isLate
    ? `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`
    : clock(readClock(typed) % DAY);
}

/** @returns {Control} */
export const time =
  (placeholder = "") =>
  (slot, label) =>
    input(slot, label, { placeholder }, clockText);

/**
 * @param {[value: unknown, name: string][]} options A value of `undefined` leaves the field out.
 * @returns {Control}
 */
export const choice = (options) => (slot, label) => {
  const isNow = (/** @type {[unknown, string]} */ [value]) => value === slot.get();
  // What the file has stays as it is, even if it is not on offer.
  const all = options.some(isNow)
    ? options
    : [...options, /** @type {[unknown, string]} */ ([slot.get(), wordsOf(slot.get())])];
  const list = h(
    "select",
    { "data-key": slot.key, "aria-label": label, change: () => slot.set(all[list.selectedIndex][0]) },
    all.map((option) => h("option", { selected: isNow(option) }, option[1])),
  );
  return list;
};

/** @param {unknown} value */
const wordsOf = (value) =>
  typeof value === "object" && value ? Object.entries(value).flat().join(" ") : String(value ?? "");

/**
 * @param {string} usual The name of the default.
 * @param {...string} others
 */
export const word = (usual, ...others) =>
  choice([[undefined, usual], ...others.map((one) => /** @type {[string, string]} */ ([one, one]))]);

/** @type {Control} */
export const flag = (slot, label) => {
  const box = h("input", {
    type: "checkbox",
    role: "switch",
    class: "switch",
    "data-key": slot.key,
    "aria-label": label,
    checked: !!slot.get(),
  });
  box.addEventListener("change", () => slot.set(box.checked || undefined));
  return box;
};

/**
 * @param {string} label
 * @param {(picked: string) => void} take
 */
export function pickButton(label, take) {
  const picking = {
    prompt: `Click on the map to set: ${label}.`,
    take: (/** @type {string} */ at) => (pickOnMap(null), take(at)),
  };
  return iconButton("target", `Pick on the map: ${label}`, () => pickOnMap(picking));
}

/** @type {Control} */
export function location(slot, label) {
  const field = text("world/place", "locations")(slot, label);
  const take = (/** @type {string} */ at) => {
    field.setAttribute("value", locationOf(at));
    slot.set(locationOf(at));
  };
  return h("span", { class: "row" }, field, pickButton(label, take));
}

/**
 * One control for each item, with buttons to remove and to add. One item may be written without its list.
 * @param {Control} control
 * @param {string} noun
 * @param {(add: (item: unknown) => void) => void} make Gives a new item, now or later.
 * @returns {Control}
 */
export const list = (control, noun, make) => (slot, label) => {
  const items = () =>
    /** @type {unknown[]} */ (Array.isArray(slot.get()) ? slot.get() : slot.get() === undefined ? [] : [slot.get()]);
  const put = (/** @type {unknown[]} */ all) =>
    slot.set(all.length === 1 && slot.get() && !Array.isArray(slot.get()) ? all[0] : all.length ? all : undefined);
  const rows = items().map((_, index) => {
    /** @type {Slot} */
    const own = {
      key: `${slot.key}/${index}`,
      get: () => items()[index],
      set: (value) => put(items().toSpliced(index, 1, ...(value === undefined ? [] : [value]))),
    };
    const name = `${noun[0].toUpperCase()}${noun.slice(1)} ${index + 1}`;
    return h(
      "div",
      { class: "row listed", role: "group", "aria-label": name },
      control(own, name),
      iconButton("close", `Remove ${name.toLowerCase()}`, () => own.set(undefined)),
    );
  });
  const add = () => make((item) => put([...items(), item]));
  return h(
    "div",
    { class: "stack", role: "group", "aria-label": label },
    rows,
    h("button", { type: "button", class: "link", "data-key": `${slot.key}/add`, click: add }, `Add ${noun}`),
  );
};

/**
 * Labels beside their controls.
 * @param {(key: string) => Slot} slot
 * @param {([key: string, label: string, control: Control] | false)[]} rows
 */
export const fields = (slot, rows) =>
  h(
    "div",
    { class: "form" },
    rows.map((row) => (row ? [h("span", { "aria-hidden": true }, row[1]), row[2](slot(row[0]), row[1])] : [])),
  );

/**
 * The same, for the keys of an object in a slot.
 * @param {[key: string, label: string, control: Control][]} rows
 * @returns {Control}
 */
export const object = (rows) => (slot) => fields((key) => member(slot, key), rows);

/**
 * A part of a form that is folded until it is opened.
 * @param {string} title
 * @param {boolean} isUsed Marks it as having something in it.
 * @param {...Child} children
 */
export function folded(title, isUsed, ...children) {
  const summary = h("summary", { "data-key": title }, title, isUsed && h("span", { class: "badge accent" }, "set"));
  const group = h(
    "details",
    { open: unfolded.has(title), role: "group", "aria-label": title },
    summary,
    h("div", { class: "stack" }, ...children),
  );
  summary.addEventListener("click", () => unfolded[group.open ? "delete" : "add"](title));
  return group;
}

/**
 * @param {string} name
 * @param {() => unknown} click
 * @param {Record<string, unknown>} [attributes]
 */
export const button = (name, click, attributes) =>
  h("button", { type: "button", "data-key": name, click, ...attributes }, name);

/**
 * Shows fields that cannot be edited here as they are, and says where they can.
 * @param {string | null} locked
 * @param {...Child} children
 */
export const unlessLocked = (locked, ...children) =>
  h(
    "fieldset",
    { class: "stack", disabled: !!locked },
    locked && h("p", { class: "card" }, `${locked[0].toUpperCase()}${locked.slice(1).replaceAll("`", "")}.`),
    ...children,
  );
