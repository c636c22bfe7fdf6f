// The heat map: how many walks pass each cell, or take each straight line.

/** @import { Flat, Heat } from "../types.js" */
/** @import { World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { day, lastDay } from "../data.js";
import { clamp, memo } from "../dom.js";
import { Query } from "../server.js";
import { channels, colours, fontFamily, mix } from "../theme.js";
import { boundsOf } from "../town.js";
import { scenario, view } from "../view.js";
import { drawCells, sheetOf } from "./cells.js";

/** @typedef {ReturnType<typeof prepare>} HeatMap */

/** Ever darker, so that it reads without its hues. The busiest cells must stand out, so a dark theme reverses it. */
const RAMP = [
  [255, 226, 120],
  [247, 140, 45],
  [205, 45, 50],
  [105, 10, 70],
];
const REVERSED = RAMP.toReversed();
const rampOn = memo((/** @type {string} */ paper) => (channels(paper)[0] < 128 ? REVERSED : RAMP));
const ramp = () => rampOn(colours.paper);
export const gradient = () => `linear-gradient(90deg, ${ramp().map((colour) => `rgb(${colour})`)})`;
/** In pixels a cell. */
const NUMBERED_FROM = 19;
/** In pixels from a number's middle. */
const NUMBER_REACH = 4;
/** On a mesh nearly every walk has lines of its own, so only the busiest in sight get a number. */
const MOST_NUMBERED_LINES = 60;

/** @type {Query<HeatMap>} */
export const heat = new Query();

/**
 * Asks for the heat map that the view calls for, and returns the latest of that world.
 * @param {World} world
 */
export function heatOf(world) {
  if (!view.heat) return undefined;
  const days = Math.min(view.heat, lastDay() - view.day + 1);
  if (day.fresh)
    heat.want({ heat: { day: view.day, days, world: world.id } }, scenario(), (answer) => prepare(world, answer));
  return heat.value?.world === world ? heat.value : undefined;
}

/** @param {number} share */
function shade(share, stops = ramp()) {
  const position = Math.sqrt(share) * (RAMP.length - 1);
  const below = Math.min(Math.floor(position), RAMP.length - 2);
  return mix(stops[below], stops[below + 1], position - below);
}

/**
 * @param {World} world
 * @param {Heat} answer
 */
function prepare(world, { cells: numbers, edges }) {
  const cells = Array.from({ length: numbers.length / 3 }, (_, index) => ({
    cell: /** @type {Flat} */ (numbers.slice(3 * index, 3 * index + 2)),
    at: world.flatten(numbers, 3 * index),
    walks: numbers[3 * index + 2],
  }));
  const most = [...cells, ...edges].reduce((highest, { walks }) => Math.max(highest, walks), 0);
  const shareOf = (/** @type {number} */ walks) => (walks - 1) / Math.max(1, most - 1);
  const { grid } = world;
  const sheetIn = memo(
    (/** @type {number[][]} */ stops) =>
      grid &&
      sheetOf(grid, (pixels) => {
        for (const { cell, walks } of cells.filter((one) => grid.indexOf(one.cell) >= 0))
          pixels.set([...shade(shareOf(walks), stops), 255], 4 * grid.indexOf(cell));
      }),
  );
  const byCell = new Map(cells.map(({ cell, walks }) => [String(cell), walks]));
  const fixtures = [...world.doors, ...world.places].map(({ at }) => at);
  const marked = new Set([...fixtures, ...world.places.flatMap((place) => place.spots)].map(String));
  const { plain = [], onFixtures = [] } = Object.groupBy(cells, ({ at }) =>
    marked.has(String(at)) ? "onFixtures" : "plain",
  );
  return {
    world,
    plain,
    onFixtures,
    // Lines over a mesh cross, so the busiest go on top.
    edges: edges.toSorted((a, b) => a.walks - b.walks),
    most,
    shareOf,
    sheetIn,
    walksAt: (/** @type {Flat} */ cell) => byCell.get(String(cell)) ?? 0,
  };
}

/**
 * @param {Pen} pen
 * @param {HeatMap} map
 */
export function drawHeat(pen, { world, plain, edges, shareOf, sheetIn, walksAt }) {
  const [{ grid }, sheet] = [world, sheetIn(ramp())];
  if (grid && sheet) drawCells(pen, grid, sheet);
  const lines = edges.map(({ ends, walks }) => ({ line: ends.map((end) => world.flatten(end)), walks }));
  for (const { line, walks } of lines)
    pen.stroke([line], `rgb(${shade(shareOf(walks))})`, clamp(pen.camera.scale, 2, 9) * (0.6 + shareOf(walks)));
  const middles = lines
    .map(({ line: [from, to], walks }) => ({
      middle: pen.toScreen([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]),
      walks,
    }))
    .filter(({ middle }) => pen.sees(middle));
  for (const { middle, walks } of middles.reverse().slice(0, world.mesh ? MOST_NUMBERED_LINES : undefined))
    pen.label(String(walks), middle, 0, { sides: ["on"], weight: 700 });
  if (!grid || pen.camera.scale < NUMBERED_FROM) return;
  for (const { at, walks } of plain) drawNumber(pen, pen.toScreen(at), walks, shareOf(walks));
  pen.keepLabelsOff(({ left, top, right, bottom }) => {
    const [start, end] = [
      pen.toWorld([left - NUMBER_REACH, top - NUMBER_REACH]),
      pen.toWorld([right + NUMBER_REACH, bottom + NUMBER_REACH]),
    ];
    const corners = [start[0], end[0]].flatMap((x) => [start[1], end[1]].map((y) => grid.cellAt([x, y])));
    const cells = boundsOf(corners, 0);
    const isCovered = (/** @type {Flat} */ at) => at.every((flat, axis) => start[axis] <= flat && flat <= end[axis]);
    for (let x = cells.left; x <= cells.right; x++)
      for (let y = cells.top; y <= cells.bottom; y++)
        if (walksAt([x, y]) && isCovered(grid.flatten([x, y]))) return true;
    return false;
  });
}

/**
 * The numbers of doors and places, which go in a corner, over their markers and whoever stands there.
 * @param {Pen} pen
 * @param {HeatMap} map
 */
export function drawHeatOnFixtures(pen, { onFixtures, shareOf }) {
  if (pen.camera.scale < NUMBERED_FROM) return;
  const offset = Math.min(pen.camera.scale / 2 - NUMBER_REACH, 12);
  for (const { at, walks } of onFixtures) {
    const [x, y] = pen.toScreen(at).map((coordinate) => coordinate + offset);
    const across = 3 + 3.5 * String(walks).length;
    if (!pen.sees([x, y])) continue;
    pen.shape(
      (context) => context.roundRect(x - across, y - 6.5, 2 * across, 12, 4),
      `rgb(${shade(shareOf(walks))})`,
      colours.paper,
      1,
    );
    drawNumber(pen, [x, y], walks, shareOf(walks));
    pen.reserve([x, y], across);
  }
}

/**
 * @param {Pen} pen
 * @param {Flat} pixel
 * @param {number} walks
 * @param {number} share
 */
function drawNumber(pen, pixel, walks, share) {
  if (!pen.sees(pixel)) return;
  const style = { font: `600 10px ${fontFamily}`, fillStyle: shade(share)[1] < 90 ? "#fff" : "#000" };
  Object.assign(pen.context, style).fillText(String(walks), ...pixel);
}
