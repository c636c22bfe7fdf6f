// Adding and moving a world's places and spots.

/** @import { World } from "../town.js" */
/** @import { Control, Entry, Written } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { h } from "../dom.js";
import { toast } from "../floating.js";
import { origin } from "../words.js";
import * as form from "./controls.js";
import { positionOf } from "./locations.js";
import { save } from "./session.js";
import { askWorld, choose, mapOutline } from "./state.js";

/**
 * A place with all its keys, though it may be written as just a position.
 * @param {any} value
 * @returns {Written}
 */
export const spelledOut = (value) => (Array.isArray(value) || typeof value === "string" ? { at: value } : value);

/**
 * A place that has moved, with its spots.
 * @param {any} value
 * @param {number[]} from
 * @param {number[]} to
 */
export function moved(value, from, to) {
  const { at, spots } = spelledOut(value);
  const along = (/** @type {any} */ spot) =>
    Array.isArray(spot) ? to.map((axis, index) => Number((axis + (spot[index] ?? 0) - from[index]).toFixed(6))) : spot;
  const place = { ...spelledOut(value), at: at === undefined && spots ? undefined : to, spots: spots?.map(along) };
  return spelledOut(value) === value ? place : to;
}

/**
 * @param {string} label
 * @param {string} world
 * @param {string} name
 * @param {(value: any) => unknown} change Is given the place as it is written after every edit so far.
 * @param {() => void} [then]
 */
export function savePlace(label, world, name, change, then) {
  const request = async () => {
    const { value } = (await askWorld(world)).places.find(({ id }) => id === name) ?? {};
    return { op: "set_place", world, name, value: change(value) };
  };
  return save(`${label} ${world}/${name}`, request, then);
}

/**
 * Has the next click on a world give a position.
 * @param {World} world
 * @param {string} prompt
 * @param {(position: number[]) => void} take
 */
export function pickPosition(world, prompt, take) {
  pickOnMap({
    prompt,
    take(at) {
      const position = at.startsWith(`${world.id}/`) && positionOf(at);
      if (!position) return toast(`Click in \`${world.id}\`.`);
      pickOnMap(null);
      take(position);
    },
  });
}

/** @param {World} world */
export function addPlace(world) {
  const name = (/** @type {unknown} */ at) =>
    choose({ part: "map", thing: { kind: "new-place", at }, focus: "new place" });
  choose({ part: "map" });
  if (world.isBare) name({});
  else pickPosition(world, "Click where the new place goes.", name);
}

/**
 * @param {World} world
 * @param {unknown} at
 */
export function newPlaceForm(world, at) {
  const field = h("input", {
    class: "grow",
    "data-key": "new place",
    "aria-label": "Name of the place",
    required: true,
    autocomplete: "off",
  });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const id = (field.defaultValue = field.value.trim());
    if (world.named.has(id)) return toast(`\`${world.id}\` has a place named \`${id}\` already.`);
    void savePlace(
      "Add",
      world.id,
      id,
      () => at,
      () => choose({ thing: { kind: "place", id }, focus: "Move" }),
    );
  };
  return h(
    "form",
    { class: "stack", "aria-label": "New place", submit },
    h("h2", {}, `A new place in ${world.id}`),
    form.unlessLocked(
      mapOutline()?.no_new_places ?? null,
      h("div", { class: "row" }, field, h("button", { class: "primary" }, "Add")),
    ),
  );
}

/**
 * @param {World} world
 * @param {Entry} place
 */
export function placeForm(world, { id, value, locked, ...written }) {
  const slot = form.slotsOf("place", spelledOut(value), (values) =>
    savePlace(`Set ${Object.keys(values)} of`, world.id, id, (now) => {
      const entries = Object.entries({ ...spelledOut(now), ...values }).filter(([, own]) => own !== null);
      const isBrief = entries.length === 1 && entries[0][0] === "at";
      return isBrief ? entries[0][1] : Object.fromEntries(entries);
    }),
  );
  /** @type {Control} */
  const position = (own, label) => {
    const read = (/** @type {string[] | undefined} */ parts) => (parts?.length === 1 ? parts[0] : parts?.map(Number));
    return h(
      "span",
      { class: "row" },
      form.texts("x, y")(
        form.converted(own, (at) => at, read),
        label,
      ),
      form.pickButton(label, (at) => own.set(positionOf(at))),
    );
  };
  const point = world.named.get(id)?.point ?? [0, 0, 0];
  const move = () =>
    pickPosition(world, `Click where ${id} goes. Its spots go with it.`, (to) =>
      savePlace("Move", world.id, id, (now) => moved(now, point, to)),
    );
  // A place with no spots has one where it is, which it should keep.
  const addSpot = () =>
    pickPosition(world, `Click where ${id} gets another spot.`, (spot) =>
      savePlace("Add a spot to", world.id, id, (now) => {
        const place = spelledOut(now);
        return { ...place, spots: [...(place.spots ?? [place.at ?? id]), spot] };
      }),
    );
  const remove = () =>
    savePlace(
      "Delete",
      world.id,
      id,
      () => null,
      () => choose({ thing: null, focus: "Add place" }),
    );
  return h(
    "section",
    { class: "stack", "aria-label": "Place" },
    h("div", { class: "row" }, h("h2", { class: "grow" }, `${world.id}/${id}`), origin(written)),
    form.unlessLocked(
      locked,
      form.fields(slot, [
        !world.isBare && ["at", "Position", position],
        ["spots", "Spots", world.isBare ? form.number("1") : form.list(position, "spot", addSpot)],
        ["facing", "Facing", form.word("any way", "up", "down", "left", "right")],
        !world.isBare && ["solid", "Solid, as a bed", form.flag],
      ]),
      h("div", { class: "row" }, !world.isBare && form.button("Move", move), form.button("Delete place", remove)),
    ),
  );
}
