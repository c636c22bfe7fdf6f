// What stands still in a world: its doors, places and blocked cells.

/** @import { Flat, Target } from "../types.js" */
/** @import { Door, Place, Spot, World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { sightOf } from "../actions.js";
import { clamp } from "../dom.js";
import { colours } from "../theme.js";
import { ROOM } from "../town.js";
import { go } from "../view.js";
import { count } from "../words.js";
import { drawLinks, floorName, floorOffset } from "./floors.js";
import { figureRadius } from "./people.js";

/** Doors to one world that are nearer than this many pixels share a label. */
const ONE_DOORWAY = 60;
/** With fewer pixels a cell, the names of more than a few places would hide the map. */
const [NAMED_FROM, FEW_PLACES] = [5, 12];

/** @param {Door} door */
export const goThrough = (door) => go(sightOf(door.to.label));

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Set<number> | undefined} shut None if that is not known.
 * @param {Spot[]} blocked
 * @returns {Target[]}
 */
export function drawFixtures(pen, world, shut, blocked) {
  const { scale } = pen.camera;
  const stateOf = (/** @type {Door} */ door) =>
    shut ? (shut.has(door.index) ? "shut" : "open") : door.hasCondition || door.timetable ? "open or shut" : "open";
  const size = clamp(scale * 0.55, 3.5, 10);
  /** @template {{at: Flat, point: number[]}} Thing */
  const inSight = (/** @type {Thing[]} */ things, /** @type {Flat} */ [right, down] = [0, 0]) =>
    things
      .map((thing) => ({ thing, pixel: pen.toScreen([thing.at[0] + right, thing.at[1] + down]) }))
      .filter(({ pixel }) => pen.sees(pixel))
      .map((one) => ({ ...one, offset: floorOffset(world, one.thing.point) }));
  const links = drawLinks(pen, world);
  const doors = inSight(world.doors, world.isBare ? [0, ROOM[1]] : undefined);
  const doorways = new Set(world.isBare ? [] : world.doors.map((door) => String(door.point)));
  const places = inSight(world.places.filter((place) => !doorways.has(String(place.point))));

  for (const { thing: place, offset } of world.isBare ? [] : places)
    pen.onFloor(offset, () => drawPlace(pen, place, size));
  for (const { thing: door } of doors.filter(({ thing }) => thing.to.world === world && stateOf(thing) === "open")) {
    pen.stroke([[door.at, door.to.at]], colours.door, 1.5, [2, 4]);
  }
  for (const { thing: door, pixel, offset } of doors)
    pen.onFloor(offset, () => drawDoor(pen, pixel, size, stateOf(door)));
  const crosses = inSight(blocked);
  for (const { pixel, offset } of crosses) pen.onFloor(offset, () => pen.cross(pixel, size));

  /** @type {typeof doors} */
  const named = [];
  for (const one of doors.filter(({ thing }) => thing.to.world !== world)) {
    const isNear = (/** @type {typeof one} */ other) =>
      other.thing.to.world === one.thing.to.world &&
      Math.hypot(other.pixel[0] - one.pixel[0], other.pixel[1] - one.pixel[1]) < ONE_DOORWAY;
    const style = {
      colour: colours.door,
      weight: 700,
      sides: world.isBare ? ["below", "right"] : ["above", "below", "right", "left"],
    };
    if (!named.some(isNear) && pen.label(one.thing.to.world.id, one.pixel, size + 1, style)) named.push(one);
  }
  const arePlacesNamed = !world.grid || scale >= NAMED_FROM || places.length <= FEW_PLACES;
  for (const { thing: place, pixel } of places) {
    if (world.isBare)
      pen.label(place.id, [pixel[0], pixel[1] - ROOM[1] * scale], 6, {
        sides: ["below"],
        weight: 700,
        plate: colours.floor,
      });
    else if (arePlacesNamed)
      pen.label(place.id + elevation(place.height), pixel, figureRadius(scale) + (scale < 14 ? 0 : 4), {
        colour: colours.soft,
      });
  }

  /** @type {Flat} */
  const reach = [size + 3, size + 3];
  const targets = [
    ...crosses.map(({ thing, pixel: [x, y], offset }) => ({
      x,
      y,
      offset,
      reach,
      tip: `${thing.label}\nBlocked`,
      location: thing.label,
    })),
    ...doors.map(({ thing: door, pixel: [x, y], offset }) => ({
      x,
      y,
      offset,
      reach,
      tip: `Door to ${door.to.world.id}${door.oneWay ? ", one way" : ""}${stateOf(door) === "open" ? "" : ` (${stateOf(door)})`}${door.timetable ? `\n${door.timetable}` : ""}\nClick to go through`,
      act: () => goThrough(door),
    })),
    ...places.map(({ thing: place, pixel: [x, y], offset }) => ({
      x,
      y,
      offset,
      reach: world.isBare
        ? /** @type {Flat} */ ([ROOM[0] * scale, ROOM[1] * scale])
        : /** @type {Flat} */ ([size, size]),
      tip: [
        place.label,
        floorName(world, place.point),
        place.isSolid && "Solid: a walk can end here, and none leads through",
        `${count(place.spots.length, "spot")}. Click to see who comes here`,
      ]
        .filter(Boolean)
        .join("\n"),
      location: place.label,
      act: () => go({ place: place.label, tab: "place", lanes: "places", search: "", only: "all" }),
    })),
  ];
  // Of two that lie above each other, the pointer finds the one in sight.
  return [...targets.sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset)), ...links];
}

/**
 * A solid place stands on a block, since there is no ground under it.
 * @param {Pen} pen
 * @param {Place} place
 * @param {number} size
 */
function drawPlace(pen, { at, spots, isSolid }, size) {
  const pixels = spots.map((spot) => pen.toScreen(spot));
  for (const [x, y] of isSolid ? pixels : [])
    pen.shape(
      (context) => context.roundRect(x - size, y - size, 2 * size, 2 * size, size / 3),
      colours.floor,
      colours.door,
    );
  if (pen.camera.scale >= 5 && spots.length > 1)
    for (const pixel of pixels) pen.disc(pixel, size * 0.4, null, colours.soft, 1);
  pen.disc(pen.toScreen(at), size * 0.5, colours.soft, colours.paper, 1);
}

/**
 * @param {Pen} pen
 * @param {Flat} pixel
 * @param {number} size
 * @param {"open" | "shut" | "open or shut"} state
 */
function drawDoor(pen, [x, y], size, state) {
  pen.shape(
    (context) => context.roundRect(x - size * 0.8, y - size, size * 1.6, size * 2, [size, size, 1, 1]),
    state === "open" ? colours.door : colours.paper,
    { open: colours.paper, shut: colours.bad, "open or shut": colours.door }[state],
    1.2,
  );
  if (state === "shut") pen.cross([x, y], size * 0.45);
  pen.reserve([x, y], size);
}

/**
 * A network or a mesh is seen from above, so its places say how high they are.
 * @param {number} height
 */
const elevation = (height) => (height ? ` ${height > 0 ? "↑" : "↓"}${Math.abs(height)}` : "");
