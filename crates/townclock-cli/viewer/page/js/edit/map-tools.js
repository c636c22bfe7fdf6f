// Editing on the map itself: dragging places and spots, choosing doors, and painting cells.

/** @import { Place, World } from "../town.js" */
/** @import { Flat } from "../types.js" */
/** @import { Picking } from "../view.js" */
/** @import { TownChange } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { shownWorld, town } from "../data.js";
import { byId, changeTest, find } from "../dom.js";
import { showTip, toast } from "../floating.js";
import { groundAt } from "../map/input.js";
import { top } from "../map/map.js";
import { Pen } from "../map/pen.js";
import { colours } from "../theme.js";
import { passing, redraw, view } from "../view.js";
import { positionOf } from "./locations.js";
import { moved, savePlace, spelledOut } from "./places.js";
import { save } from "./session.js";
import { askWorld, choose, chosen, isEditing, mapOutline, preview } from "./state.js";

/** @typedef {{move: (pixel: Flat) => void, end: () => unknown}} Gesture */

/** In pixels: how near a press must be to what it grabs, and how far it must move to be a drag. */
const [REACH, CLICK_SLACK] = [11, 4];

const canvas = find("map", HTMLCanvasElement);
const pen = new Pen(find("edit-layer", HTMLCanvasElement));
const changed = changeTest();
/** @type {{letter: string, picking: Picking} | undefined} */
let brush;
/** @type {{cells: Flat[], points: Flat[]}} What a drag has painted, or where it would put things. */
let pending = { cells: [], points: [] };

export const paintsWith = () => (brush && passing.picking === brush.picking ? brush.letter : undefined);

/** @param {string} letter */
export function startPainting(letter) {
  const take = (/** @type {string} */ at) => {
    const [world, cell] = [shownWorld(), positionOf(at)];
    if (world && cell) void paint(world, [/** @type {Flat} */ (cell.map(Math.round))], letter);
  };
  brush = {
    letter,
    picking: { prompt: "Drag over the cells to paint. By keyboard, Enter paints the one in the middle.", take },
  };
  pickOnMap(brush.picking);
}

/** @type {(world: World, cells: Flat[], letter: string) => TownChange} */
const painting = (world, cells, letter) => ({ op: "paint", world: world.id, cells, letter });
/** @type {(world: World, cells: Flat[], letter: string) => Promise<boolean>} */
const paint = (world, cells, letter) =>
  save(
    `Paint ${cells.length === 1 ? "a cell" : `${cells.length} cells`} of ${world.id}`,
    painting(world, cells, letter),
  );

export function startMapTools() {
  // On the way down, so that a press which edits does not pan the map too.
  byId("canvases").addEventListener("pointerdown", onPress, { capture: true });
}

/** @param {PointerEvent} event */
function onPress(event) {
  const [world, letter] = [shownWorld(), paintsWith()];
  /** @type {Flat} */
  const pixel = [event.offsetX, event.offsetY];
  if (event.target !== canvas || event.button !== 0 || !world || view.overview || !isEditing()) return;
  const gesture =
    letter !== undefined
      ? stroke(world, pixel, letter)
      : passing.picking || chosen.part !== "map"
        ? undefined
        : grab(world, pixel);
  if (!gesture) return;
  event.stopPropagation();
  const stop = new AbortController();
  const end = async (/** @type {boolean} */ isKept) => {
    stop.abort();
    passing.isDragging = false;
    if (!isKept) passing.triedDay = null;
    else await gesture.end();
    show({});
  };
  // The click that follows must not pick anything.
  const dropClick = (/** @type {Event} */ click) => click.stopPropagation();
  byId("canvases").addEventListener("click", dropClick, { capture: true, once: true });
  const onEscape = (/** @type {KeyboardEvent} */ key) => key.key === "Escape" && (key.preventDefault(), end(false));
  passing.isDragging = true;
  canvas.setPointerCapture(event.pointerId);
  canvas.addEventListener(
    "pointermove",
    ({ offsetX, offsetY }) => (gesture.move([offsetX, offsetY]), showTip(null)),
    stop,
  );
  canvas.addEventListener("pointerup", () => end(true), stop);
  canvas.addEventListener(
    "pointercancel",
    () => (byId("canvases").removeEventListener("click", dropClick, true), end(false)),
    stop,
  );
  addEventListener("keydown", onEscape, { capture: true, signal: stop.signal });
  gesture.move(pixel);
}

/** @param {Partial<typeof pending>} next */
function show(next) {
  pending = { cells: [], points: [], ...next };
  redraw();
}

/**
 * @param {World} world
 * @param {Flat} first
 * @param {string} letter
 * @returns {Gesture | undefined}
 */
function stroke(world, first, letter) {
  const { grid } = world;
  if (!grid) return undefined;
  /** @type {Map<string, Flat>} */
  const cells = new Map();
  let last = first;
  const move = (/** @type {Flat} */ pixel) => {
    const [before, steps] = [
      cells.size,
      Math.ceil((4 * Math.hypot(pixel[0] - last[0], pixel[1] - last[1])) / top.camera.scale) + 1,
    ];
    for (let step = 1; step <= steps; step++) {
      const cell = grid.cellAt(
        top.toWorld(/** @type {Flat} */ (last.map((axis, index) => axis + ((pixel[index] - axis) * step) / steps))),
      );
      if (grid.indexOf(cell) >= 0) cells.set(String(cell), cell);
    }
    last = pixel;
    if (cells.size === before) return;
    show({ cells: [...cells.values()] });
    void preview(painting(world, pending.cells, letter));
  };
  return {
    move,
    end: () =>
      cells.size
        ? paint(world, [...cells.values()], letter)
        : toast("That is off the grid. Its size is set in its file."),
  };
}

/**
 * Takes hold of a spot, of a place, or of a door.
 * @param {World} world
 * @param {Flat} pixel
 * @returns {Gesture | undefined}
 */
function grab(world, pixel) {
  const distance = (/** @type {Flat} */ at) =>
    Math.hypot(...top.toScreen(at).map((axis, index) => axis - pixel[index]));
  const nearest = (/** @type {Flat[]} */ points) =>
    points
      .map(distance)
      .reduce((best, own, index, all) => (own <= REACH && (best < 0 || own < all[best]) ? index : best), -1);
  const { thing } = chosen;
  const dot = world.places[nearest(world.places.map(({ at }) => at))];
  // A place's dot often lies on its first spot, which is meant only once the place is chosen.
  const canBeHeld = (/** @type {Place} */ one) =>
    one.spots.length > 1 &&
    ((thing?.kind === "place" && thing.id === one.id) ||
      !dot ||
      one.spots.some((at) => distance(at) < distance(dot.at) - 1));
  const held = world.places.find((one) => canBeHeld(one) && nearest(one.spots) >= 0);
  const [spot, place] = held ? [nearest(held.spots), held] : [-1, dot];
  const door = spot < 0 && world.doors[nearest(world.doors.map(({ at }) => at))];
  const outline = askWorld(world.id);
  outline.catch(() => {});
  /** @type {((value: any) => unknown) | undefined} */
  let change;
  const move = (/** @type {Flat} */ now) => {
    const at =
      place && (change || Math.hypot(now[0] - pixel[0], now[1] - pixel[1]) >= CLICK_SLACK) && groundAt(now)?.location;
    const [to, flat] = at ? [positionOf(at), town.value?.locate(at)?.at] : [];
    if (!place || !to || !flat || String(flat) === String(pending.points[0])) return;
    const own = (change = (/** @type {any} */ value) =>
      spot < 0 ? moved(value, place.point, to) : { ...value, spots: spelledOut(value).spots.with(spot, to) });
    show({
      points: [
        flat,
        ...(spot < 0
          ? place.spots.map(
              (one) => /** @type {Flat} */ (one.map((axis, index) => axis + flat[index] - place.at[index])),
            )
          : []),
      ],
    });
    void outline.then(({ places }) =>
      places
        .filter(({ id }) => id === place.id)
        .forEach(({ value }) => preview({ op: "set_place", world: world.id, name: place.id, value: own(value) })),
    );
  };
  const end = async () => {
    if (door && !change) choose({ part: "map", thing: { kind: "door", id: door.id } });
    else if (place) choose({ part: "map", thing: { kind: "place", id: place.id } });
    if (place && change) await savePlace(spot < 0 ? "Move" : "Move a spot of", world.id, place.id, change);
    else if (door && !(await outline).portals.some(({ id }) => id === door.id))
      toast("This door is a warp of a map. Edit it in the map's editor.");
  };
  return place || door ? { move, end } : undefined;
}

/** Marks the chosen place or door, and what a drag would do. */
export function drawMapTools() {
  const world = isEditing() && !view.overview ? shownWorld() : undefined;
  const thing = chosen.part === "map" ? chosen.thing : null;
  if (!isEditing() && paintsWith() !== undefined) pickOnMap(null);
  if (
    !changed(
      world,
      world && top.camera.x,
      world && top.camera.y,
      world && top.camera.scale,
      top.width,
      top.height,
      thing,
      pending,
      mapOutline(),
      colours,
    )
  )
    return;
  pen.begin(top.camera, [top.width, top.height]);
  if (!world) return;
  const { grid } = world;
  const ring = (/** @type {Flat} */ at, /** @type {number} */ radius) =>
    pen.disc(pen.toScreen(at), radius, null, colours.accent, 2.5);
  const place = thing?.kind === "place" ? world.named.get(thing.id) : undefined;
  if (place) [ring(place.at, 13), place.spots.length > 1 && place.spots.forEach((spot) => ring(spot, 7))];
  for (const door of world.doors.filter(({ id }) => thing?.kind === "door" && id === thing.id)) ring(door.at, 15);
  if (thing?.kind === "new-place" && Array.isArray(thing.at)) ring(world.flatten(thing.at), 13);
  for (const at of pending.points) pen.disc(pen.toScreen(at), 6, colours.accent, colours.paper, 2);
  if (grid)
    pen.fill(
      pending.cells.map((cell) => grid.outline(cell)),
      `color-mix(in srgb, ${colours.accent} 55%, transparent)`,
    );
}
