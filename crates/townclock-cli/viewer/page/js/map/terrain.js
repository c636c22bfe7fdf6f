// The ground of a world: cells, edges, floors or rooms.

/** @import { Flat } from "../types.js" */
/** @import { Artwork } from "./artwork.js" */
/** @import { Sheet } from "./cells.js" */
/** @import { Grid } from "../grid.js" */
/** @import { Spot, World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { clamp } from "../dom.js";
import { shownWorld } from "../data.js";
import { ask } from "../server.js";
import { channels, colours, faint, mix } from "../theme.js";
import { ROOM } from "../town.js";
import { drawArt } from "./art.js";
import { drawCells, rangeInSight, shapedCells, sheetOf } from "./cells.js";
import { drawFloors, topFloor } from "./floors.js";

/** In pixels a cell. Further out, outlines would hide the cells. */
const OUTLINED_FROM = 6;
/** Walls over art, which is the same in either theme. */
const [OVER_ART, OVER_ART_OPACITY] = ["rgb(255, 0, 64)", 0.36];

/** @type {WeakMap<World, {costs?: Uint32Array, sheet?: Sheet, walls?: Sheet, theme?: object}>} */
const grids = new WeakMap();
/** @type {{world: World, costs?: Uint32Array} | undefined} */
let last;
/** How many grids have come, so that the map knows to draw again. */
export let gridsLoaded = 0;

/** @param {World} world */
function gridOf(world) {
  // Until its cells come, it has those from before an edit, or the map would flicker.
  const isLikeLast = last && last.world.id === world.id && String(last.world.grid?.size) === String(world.grid?.size);
  const known = grids.get(world) ?? { costs: isLikeLast ? last?.costs : undefined };
  if (!grids.has(world)) {
    grids.set(world, known);
    const keep = (/** @type {ArrayBuffer} */ bytes) => {
      Object.assign(known, { costs: new Uint32Array(bytes), sheet: undefined, walls: undefined, theme: undefined });
      if (world === shownWorld()) last = { world, costs: known.costs };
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
export function costAt(world, cell) {
  const cost = world.grid && gridOf(world).costs?.[world.grid.indexOf(cell)];
  return cost === undefined ? undefined : cost / 1000;
}

/**
 * The cheapest ground is lightest, as a path is, and the dearest is greenest.
 * @param {World} world
 */
export function terrainSheet(world) {
  const grid = world.grid && gridOf(world);
  if (!world.grid || !grid?.costs || grid.theme === colours) return grid?.sheet;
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
  grid.sheet = sheetOf(world.grid, (pixels) => {
    pixels.fill(255);
    costs.forEach((cost, cell) => pixels.set(shades.get(cost) ?? floor, 4 * cell));
  });
  return grid.sheet;
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {{walls: Spot[], blocked: Spot[], artwork?: Artwork}} now `walls` are those that come and go.
 */
export function drawTerrain(pen, world, { walls, blocked, artwork }) {
  if (world.grid) {
    drawGrid(pen, world, world.grid, artwork);
    const outlines = walls.map(({ at }) => world.grid?.outline(at) ?? []);
    const colour = artwork ? faint(OVER_ART, OVER_ART_OPACITY) : colours.wall;
    pen.fill(outlines, colour);
    const rings = outlines.map((corners) => [...corners, corners[0]]);
    pen.stroke(rings, pen.camera.scale < OUTLINED_FROM ? colour : colours.bad, 1);
  } else if (world.mesh) {
    drawFloors(pen, world.mesh, topFloor(world), walls, blocked);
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
 * @param {Pen} pen
 * @param {World} world
 * @param {Grid} grid
 * @param {Artwork} [artwork]
 */
function drawGrid(pen, world, grid, artwork) {
  const [sheet, known] = [terrainSheet(world), gridOf(world)];
  const [{ costs }, isSmooth] = [known, pen.camera.scale < 1];
  if (!sheet || !costs) return;
  drawCells(pen, grid, sheet, isSmooth);
  if (artwork) {
    const wall = [...channels(OVER_ART), 255 * OVER_ART_OPACITY];
    known.walls ??= sheetOf(grid, (pixels) => costs.forEach((cost, cell) => cost || pixels.set(wall, 4 * cell)));
    drawArt(pen, world, artwork);
    drawCells(pen, grid, known.walls, isSmooth);
  }
  if (pen.camera.scale < OUTLINED_FROM) return;
  const colour = artwork ? OVER_ART : colours["wall-edge"];
  if (grid.isPlain) outlineSquares(pen, grid, costs, colour);
  else outlineShapes(pen, grid, costs, colour, !artwork);
}

/**
 * @param {Pen} pen
 * @param {Grid} grid
 * @param {Uint32Array} costs
 * @param {string} colour
 */
function outlineSquares(pen, grid, costs, colour) {
  const { origin, size } = grid;
  const [first, last] = rangeInSight(pen, grid).map((cell) => cell.map((index, axis) => index - origin[axis]));
  const [[left, top], { scale }] = [pen.toScreen([origin[0] - 0.5, origin[1] - 0.5]), pen.camera];
  pen.context.fillStyle = colour;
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

/**
 * @param {Pen} pen
 * @param {Grid} grid
 * @param {Uint32Array} costs
 * @param {string} colour
 * @param {boolean} showsCells Whether walkable cells get faint lines between them, so that their shape is seen.
 */
function outlineShapes(pen, grid, costs, colour, showsCells) {
  /** @type {Record<string, Flat[][]>} */
  const { walls, rim, inner } = { walls: [], rim: [], inner: [] };
  for (const { cell, at, index } of shapedCells(pen, grid) ?? []) {
    for (const { from, to, step } of grid.sides) {
      const other = grid.indexOf(grid.beside(cell, step));
      const isInner = showsCells && costs[index] && other > index;
      const lines = other < 0 ? rim : costs[index] && !costs[other] ? walls : isInner ? inner : undefined;
      lines?.push([from, to].map(([right, down]) => [at[0] + right, at[1] + down]));
    }
  }
  pen.stroke(inner, faint(colour, 0.25), 1);
  pen.stroke(rim, colours["wall-edge"], 1);
  pen.stroke(walls, colour, 1);
}
