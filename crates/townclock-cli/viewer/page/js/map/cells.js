// Paints a colour on each cell of a grid, whatever their shape.

/** @import { Flat } from "../types.js" */
/** @import { Grid } from "../grid.js" */
/** @import { Pen } from "./pen.js" */
import { clamp } from "../dom.js";
import { boundsOf } from "../town.js";

/** @typedef {ReturnType<typeof sheetOf>} Sheet A colour for each cell. */

/** In pixels a unit. Smaller cells have no shape to speak of. */
const SHAPED_FROM = 3;
/** More would take several frames. */
const MOST_SHAPED = 16_000;

/**
 * @param {Grid} grid
 * @param {(pixels: Uint8ClampedArray) => void} paint
 */
export function sheetOf({ size: [width, height] }, paint) {
  const image = new ImageData(Math.max(1, width), Math.max(1, height));
  paint(image.data);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return { canvas, pixels: new Uint32Array(image.data.buffer) };
}

/**
 * The first and the last column and row that may be in sight.
 * @param {Pen} pen
 * @param {Grid} grid
 */
export function rangeInSight(pen, grid) {
  const corners = [0, pen.width].flatMap((x) => [0, pen.height].map((y) => grid.cellAt(pen.toWorld([x, y]))));
  const { left, top, right, bottom } = boundsOf(corners, 1);
  const within = (/** @type {number} */ index, /** @type {number} */ axis) =>
    clamp(index, grid.origin[axis], grid.origin[axis] + grid.size[axis] - 1);
  return [[left, top].map(within), [right, bottom].map(within)];
}

/**
 * The cells in sight, unless they are too many or too small to be drawn one by one.
 * @param {Pen} pen
 * @param {Grid} grid
 */
export function shapedCells(pen, grid) {
  const [[left, top], [right, bottom]] = rangeInSight(pen, grid);
  if (pen.camera.scale < SHAPED_FROM || (right - left + 1) * (bottom - top + 1) > MOST_SHAPED) return undefined;
  const margin = pen.camera.scale * Math.max(...grid.corners.flat());
  /** @type {{cell: Flat, at: Flat, index: number}[]} */
  const cells = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const at = grid.flatten([x, y]);
      if (pen.sees(pen.toScreen(at), margin)) cells.push({ cell: [x, y], at, index: grid.indexOf([x, y]) });
    }
  }
  return cells;
}

/**
 * @param {Pen} pen
 * @param {Grid} grid
 * @param {Sheet} sheet
 * @param {boolean} [isSmooth]
 */
export function drawCells(pen, grid, { canvas, pixels }, isSmooth = false) {
  const cells = grid.isPlain ? undefined : shapedCells(pen, grid);
  if (cells) {
    for (const [colour, alike] of Map.groupBy(cells, ({ index }) => pixels[index])) {
      const [red, green, blue, alpha] = new Uint8Array(Uint32Array.of(colour).buffer);
      const outlines = alike.map(({ at }) => grid.outline(at));
      if (alpha) pen.fill(outlines, `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
    }
    return;
  }
  const [left, top] = grid.origin.map((axis) => axis - 0.5);
  const [[x, y], across, down] = [
    grid.flattenEvenly([left, top]),
    grid.flattenEvenly([left + 1, top]),
    grid.flattenEvenly([left, top + 1]),
  ];
  pen.inWorld((context) => {
    context.transform(across[0] - x, across[1] - y, down[0] - x, down[1] - y, x, y);
    context.imageSmoothingEnabled = isSmooth;
    context.drawImage(canvas, 0, 0);
  });
}
