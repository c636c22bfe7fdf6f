// The ground of a world: cells, edges or rooms.

/** @import { Flat } from "../types.js" */
/** @import { World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { clamp } from "../dom.js";
import { ask } from "../server.js";
import { channels, colours, mix } from "../theme.js";
import { ROOM } from "../town.js";
import { raster } from "./pen.js";

/** In pixels a cell. Further out, outlines would hide the cells. */
const OUTLINED_FROM = 6;

/** @type {WeakMap<World, {costs?: Uint32Array, image?: OffscreenCanvas, theme?: object}>} */
const grids = new WeakMap();
/** How many grids have come, so that the map knows to draw again. */
export let gridsLoaded = 0;

/** @param {World} world */
function gridOf(world) {
  const known = grids.get(world) ?? {};
  if (!grids.has(world)) {
    grids.set(world, known);
    const keep = (/** @type {ArrayBuffer} */ bytes) => {
      known.costs = new Uint32Array(bytes);
      gridsLoaded++;
    };
    // It fails only if the town is reloaded or the server stops, and either brings new worlds.
    ask({ cells: { world: world.id, time: world.asked.time } }, world.asked.scenario).then(keep, () => {});
  }
  return known;
}

/**
 * A cell's terrain cost, which is 0 for a wall; none off the grid.
 * @param {World} world
 * @param {Flat} cell
 */
export function costAt(world, [x, y]) {
  if (!world.grid) return undefined;
  const [column, row, [width, height]] = [x - world.grid.origin[0], y - world.grid.origin[1], world.grid.size];
  const cost =
    column >= 0 && row >= 0 && column < width && row < height ? gridOf(world).costs?.[row * width + column] : undefined;
  return cost === undefined ? undefined : cost / 1000;
}

/**
 * The cheapest ground is lightest, as a path is, and the dearest is greenest.
 * @param {World} world
 */
export function gridImage(world) {
  const grid = world.grid && gridOf(world);
  if (!world.grid || !grid?.costs || grid.theme === colours) return grid?.image;
  const { costs } = grid;
  const kinds = [...new Set(costs)].filter(Boolean).sort((a, b) => a - b);
  const [floor, rough] = [channels(colours.floor), channels(colours.rough)];
  const shade = (/** @type {number} */ rank) =>
    mix(floor, rough, rank && (world.interior ? 0.2 : 0.25) + (0.75 * rank) / Math.max(3, kinds.length - 1));
  const shades = new Map([
    [0, channels(colours.wall)],
    ...kinds.map((cost, rank) => /** @type {const} */ ([cost, shade(rank)])),
  ]);
  grid.theme = colours;
  grid.image = raster(world.grid.size, (pixels) => {
    pixels.fill(255);
    costs.forEach((cost, cell) => pixels.set(shades.get(cost) ?? floor, 4 * cell));
  });
  return grid.image;
}

/**
 * @param {Pen} pen
 * @param {World} world
 */
export function drawTerrain(pen, world) {
  const image = gridImage(world);
  if (image) {
    pen.image(image, world.bounds, pen.camera.scale < 1);
    if (pen.camera.scale >= OUTLINED_FROM) outlineWalls(pen, world);
  } else if (world.network) {
    const nodes = world.network.nodes.map((node) => world.flatten(node));
    const lines = world.network.edges.map(({ from, to }) => [nodes[from], nodes[to]]);
    const width = clamp(pen.camera.scale * 0.7, 1, 10);
    pen.stroke(lines, colours["wall-edge"], width + 2);
    pen.stroke(lines, colours.floor, width);
    world.network.edges.forEach(
      (edge, index) => edge.one_way && pen.arrow(lines[index][0], lines[index][1], 0.5, colours.soft),
    );
  } else if (world.isBare) {
    for (const { at } of world.places) {
      const [x, y] = pen.toScreen([at[0] - ROOM[0], at[1] - ROOM[1]]);
      const [width, height] = ROOM.map((half) => 2 * half * pen.camera.scale);
      pen.shape((context) => context.roundRect(x, y, width, height, 10), colours.floor, colours["wall-edge"]);
    }
  }
}

/**
 * Draws the walls that come and go, as they stand now.
 * @param {Pen} pen
 * @param {World} world
 * @param {{at: [number, number]}[]} cells
 */
export function drawWalls(pen, world, cells) {
  const { scale } = pen.camera;
  for (const { at } of world.grid ? cells : []) {
    const [x, y] = pen.toScreen([at[0] - 0.5, at[1] - 0.5]);
    pen.shape(
      (context) => context.rect(x, y, scale, scale),
      colours.wall,
      scale < OUTLINED_FROM ? colours.wall : colours.bad,
      1,
    );
  }
}

/**
 * @param {Pen} pen
 * @param {World} world
 */
function outlineWalls(pen, world) {
  const { costs } = gridOf(world);
  if (!world.grid || !costs) return;
  const { origin, size } = world.grid;
  const [first, last] = [pen.toWorld([0, 0]), pen.toWorld([pen.width, pen.height])].map((corner) =>
    corner.map((coordinate, axis) => clamp(Math.round(coordinate - origin[axis]), 0, size[axis] - 1)),
  );
  const [[left, top], { scale }] = [pen.toScreen([world.bounds.left, world.bounds.top]), pen.camera];
  pen.context.fillStyle = colours["wall-edge"];
  for (let row = first[1]; row <= last[1]; row++) {
    for (let column = first[0]; column <= last[0]; column++) {
      const cell = row * size[0] + column;
      const [x, y] = [Math.round(left + column * scale), Math.round(top + row * scale)];
      if (column > 0 && !costs[cell] !== !costs[cell - 1]) pen.context.fillRect(x, y, 1, Math.ceil(scale));
      if (row > 0 && !costs[cell] !== !costs[cell - size[0]]) pen.context.fillRect(x, y, Math.ceil(scale), 1);
    }
  }
  pen.shape((context) => context.rect(left, top, size[0] * scale, size[1] * scale), null, colours["wall-edge"], 1);
}
