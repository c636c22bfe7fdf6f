// Locations, as a click on the map gives them and as a town file has them.

import { town } from "../data.js";
import { byId, changeTest, fill, h } from "../dom.js";
import { herOutline } from "./state.js";

/** A browser's list of suggestions is slow beyond this. */
const MOST_SUGGESTED = 2000;
const changed = changeTest();

/**
 * A named place, if one lies at a location.
 * @param {string} picked
 */
export function locationOf(picked) {
  const spot = town.value?.locate(picked);
  const isThere = (/** @type {{point: number[]}} */ { point }) =>
    point.every((axis, index) => axis === spot?.point[index]);
  return (
    (!spot?.world.isBare &&
      !spot?.world.named.has(picked.replace(/^[^/]*\//, "")) &&
      spot?.world.places.find(isThere)?.label) ||
    picked
  );
}

/**
 * The position of a location, as a place in its world would have it.
 * @param {string} picked
 */
export function positionOf(picked) {
  const spot = town.value?.locate(picked);
  return spot?.point.slice(0, spot.world.grid ? 2 : (spot.world.mesh?.dimensions ?? 3));
}

/** Keeps the list that fields for a location suggest from. */
export function drawLocations() {
  const bindings = Object.entries(herOutline()?.bindings ?? {});
  if (!changed(town.value, String(bindings))) return;
  const places = town.value?.worlds.flatMap((world) => world.places).slice(0, MOST_SUGGESTED) ?? [];
  fill(
    byId("locations"),
    bindings.map(([name, place]) => h("option", { value: `@${name}` }, place)),
    places.map(({ label }) => h("option", { value: label })),
    h("option", { value: "nowhere" }),
  );
}
