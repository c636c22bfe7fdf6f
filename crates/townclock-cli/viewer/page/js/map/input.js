// The pointer and the keys on the map.

/** @import { Flat, Target } from "../types.js" */
import { shownWorld } from "../data.js";
import { find } from "../dom.js";
import { showTip } from "../floating.js";
import { passing, view } from "../view.js";
import { count } from "../words.js";
import { floorName, topFloor } from "./floors.js";
import { heatOf } from "./heat.js";
import { panBy, targetsAt, top, zoomBy } from "./map.js";
import { costAt } from "./terrain.js";

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 4;
/** @type {Record<string, Flat | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const canvas = find("map", HTMLCanvasElement);

export function startMapInput() {
  /** @type {{at: Flat, isDrag: boolean} | undefined} */
  let press;
  let wasDrag = false;
  /** @returns {Flat} */
  const pixelOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = { at: pixelOf(event), isDrag: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const at = pixelOf(event);
    if (!press) return hover(at);
    /** @type {Flat} */
    const moved = [press.at[0] - at[0], press.at[1] - at[1]];
    if (!press.isDrag && Math.hypot(...moved) < CLICK_SLACK) return;
    press = { at, isDrag: true };
    showTip(null);
    panBy(moved);
  });
  canvas.addEventListener("pointerup", () => ([wasDrag, press] = [!!press?.isDrag, undefined]));
  // The second of a double click would undo the first, or pick something beyond a door.
  canvas.addEventListener("click", (event) => !wasDrag && event.detail < 2 && pick(pixelOf(event)));
  canvas.addEventListener("pointercancel", () => (press = undefined));
  for (const leaving of ["pointerleave", "blur"]) canvas.addEventListener(leaving, () => showTip(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      showTip(null);
      zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), pixelOf(event));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", onKey);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const arrow = ARROWS[event.key];
  /** @type {Flat} */
  const middle = [top.width / 2, top.height / 2];
  if (arrow) {
    // A cell at a time, so that the middle can be put on any.
    const grid = view.overview ? undefined : shownWorld()?.grid;
    const step = (grid ? Math.max(top.camera.scale * (grid.isPlain ? 1 : 0.5), 4) : 12) * (event.shiftKey ? 8 : 1);
    panBy([arrow[0] * step, arrow[1] * step]);
    requestAnimationFrame(() => hover(middle));
  } else if (event.key === "Enter") pick(middle);
  else return;
  event.preventDefault();
}

/**
 * The cell, or the point of a mesh.
 * @param {Flat} pixel
 * @returns {Pick<Target, "tip" | "location" | "act"> | undefined}
 */
export function groundAt(pixel) {
  const [world, flat] = [view.overview ? undefined : shownWorld(), top.toWorld(pixel)];
  if (world?.mesh) {
    const ground = world.mesh.groundSeen(flat, topFloor(world));
    if (!ground) return undefined;
    const point = world.mesh.coordinates(flat, ground.height);
    const location = `${world.id}/${point}`;
    return { tip: [location, floorName(world, point)].filter(Boolean).join("\n"), location };
  }
  const cell = world?.grid?.cellAt(flat);
  const cost = world && cell && costAt(world, cell);
  if (!world || cost === undefined) return undefined;
  const location = `${world.id}/${cell}`;
  const about = cost ? (walksAt(pixel) ?? `Terrain cost ${cost}`) : "Nobody can walk here";
  return { tip: `${location}\n${about}`, location };
}

/**
 * The heat map's count for a cell, in words.
 * @param {Flat} pixel
 */
function walksAt(pixel) {
  const world = shownWorld();
  if (!world?.grid || view.overview) return undefined;
  const heat = heatOf(world);
  return heat && `Walked ${count(heat.walksAt(world.grid.cellAt(top.toWorld(pixel))), "time")}`;
}

/**
 * While a location is being picked, a click means the place or the cell under whoever stands there.
 * @param {Flat} pixel
 */
function thingAt(pixel) {
  const [targets, cell] = [targetsAt(pixel), groundAt(pixel)];
  if (!passing.picking || view.overview) {
    const [first] = targets;
    return first ? { ...first, tip: [first.tip, walksAt([first.x, first.y])].filter(Boolean).join("\n") } : cell;
  }
  const isInCell = (/** @type {Target} */ { x, y }) =>
    !cell || !shownWorld()?.grid || groundAt([x, y])?.location === cell.location;
  const named = targets.find((target) => target.location && isInCell(target));
  return named ? { tip: named.location ?? "", location: named.location, act: undefined } : cell;
}

/** @param {Flat} pixel */
function hover(pixel) {
  const [thing, box] = [thingAt(pixel), canvas.getBoundingClientRect()];
  canvas.style.cursor = thing?.act ? "pointer" : passing.picking ? "crosshair" : "";
  showTip(thing?.tip, { clientX: box.left + pixel[0], clientY: box.top + pixel[1] });
}

/** @param {Flat} pixel */
function pick(pixel) {
  const thing = thingAt(pixel);
  showTip(null);
  if (passing.picking && thing?.location) passing.picking.take(thing.location);
  else thing?.act?.();
}
