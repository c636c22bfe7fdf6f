// Where a grid's cells are drawn: squares, an editor's rectangles or diamonds, and shifted rows of hexagons or diamonds.

/** @import { CellShape, Flat, GridLayout } from "./types.js" */

/** @typedef {(point: Flat, shift: (row: number) => number) => Flat} Mapping */

const [ROW, TIP] = [Math.sqrt(3) / 2, 1 / Math.sqrt(3)];
/** @returns {Flat[]} */
const pairs = (/** @type {number[]} */ ...numbers) =>
  Array.from({ length: numbers.length / 2 }, (_, index) => [numbers[2 * index], numbers[2 * index + 1]]);
/** @returns {Flat} */
const swap = (/** @type {Flat} */ [x, y]) => [y, x];

const HEXAGON = {
  axes: pairs(0.5, 0, 0, ROW),
  corners: pairs(0, -TIP, 0.5, -TIP / 2, 0.5, TIP / 2, 0, TIP, -0.5, TIP / 2, -0.5, -TIP / 2),
};
/** @type {Record<string, CellShape>} For grids whose editor is not known. Isometric art is mostly twice as wide as high. */
const SHAPES = {
  square: { axes: pairs(1, 0, 0, 1), corners: pairs(-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5) },
  diamond: { axes: pairs(1, 0, 0, 0.5), corners: pairs(0, -0.5, 1, 0, 0, 0.5, -1, 0) },
  hexagon: HEXAGON,
  flatHexagon: { axes: HEXAGON.axes.map(swap).reverse(), corners: HEXAGON.corners.map(swap).reverse() },
};

/**
 * To the library's lattice and back. On it, neighbours across a slanted side differ by 1 in both axes.
 * @type {Record<string, [Mapping, Mapping]>}
 */
const LATTICES = {
  square: [(point) => point, (point) => point],
  rows: [([x, y], shift) => [2 * x + shift(y), y], ([x, y], shift) => [(x - shift(y)) / 2, y]],
  columns: [([x, y], shift) => [x, 2 * y + shift(x)], ([x, y], shift) => [x, (y - shift(x)) / 2]],
  stairs_right: [([x, y]) => [2 * x + y, y], ([x, y]) => [(x - y) / 2, y]],
  stairs_down: [([x, y]) => [x, 2 * y + x], ([x, y]) => [x, (y - x) / 2]],
  diamond_right: [([x, y]) => [x + y, y - x], ([x, y]) => [(x - y) / 2, (x + y) / 2]],
  diamond_down: [([x, y]) => [x - y, x + y], ([x, y]) => [(x + y) / 2, (y - x) / 2]],
};

export class Grid {
  #axes;
  #lattice;
  /** How far odd lines are shifted on the lattice. */
  #oddShift;
  #isDoubled;

  /**
   * @param {GridLayout} layout
   * @param {CellShape | null} [drawn] The shape that its editor gives to cells.
   */
  constructor({ origin, size, shape = "square", layout = "square", shifted = "rows" }, drawn) {
    this.origin = origin;
    this.size = size;
    /** Whether its cells are squares of side 1. */
    this.isPlain = shape === "square" && !drawn;
    const { axes, corners } = drawn ?? SHAPES[shape === "hexagon" && shifted === "columns" ? "flatHexagon" : shape];
    this.corners = corners;
    this.#axes = axes;
    this.#oddShift = layout === "even" ? -1 : 1;
    this.#lattice = LATTICES[layout] ?? LATTICES[shifted];
    this.#isDoubled = shape !== "square";
    this.sides = corners.map((from, index) => {
      const to = corners[(index + 1) % corners.length];
      const [across, down] = this.#toLattice([from[0] + to[0], from[1] + to[1]]).map(Math.round);
      return { from, to, step: /** @type {Flat} */ ([across, down]) };
    });
  }

  /** Between lines it changes evenly, so a walker's coordinates lead along a straight line. */
  #shift = (/** @type {number} */ line) => this.#oddShift * Math.abs(line - 2 * Math.round(line / 2));

  /**
   * @param {Flat} point On the lattice.
   * @returns {Flat}
   */
  #drawn([x, y]) {
    const [across, down] = this.#axes;
    return [x * across[0] + y * down[0], x * across[1] + y * down[1]];
  }

  /**
   * @param {Flat} flat
   * @returns {Flat}
   */
  #toLattice([x, y]) {
    const [[a, b], [c, d]] = this.#axes;
    return [(d * x - c * y) / (a * d - b * c), (a * y - b * x) / (a * d - b * c)];
  }

  /** @param {Flat} point In the grid's coordinates, whole or not. */
  flatten(point) {
    return this.isPlain ? point : this.#drawn(this.#lattice[0](point, this.#shift));
  }

  /**
   * As `flatten`, but with every line shifted alike. That is affine, and off by a quarter of a cell at most.
   * @param {Flat} point
   */
  flattenEvenly(point) {
    return this.#drawn(this.#lattice[0](point, () => this.#oddShift / 2));
  }

  /**
   * The cell that is drawn at a point, whether or not the grid reaches that far.
   * @param {Flat} flat
   * @returns {Flat}
   */
  cellAt(flat) {
    const [x, y] = this.#toLattice(flat).map(Math.round);
    const around = pairs(x, y, x - 1, y, x + 1, y, x, y - 1, x, y + 1);
    const cells = around.filter((point) => !this.#isDoubled || (point[0] + point[1]) % 2 === 0);
    // It is under 1 inside a cell, and 1 on its sides.
    const reach = (/** @type {Flat} */ cell) => {
      const [right, down] = this.#drawn(cell).map((middle, axis) => flat[axis] - middle);
      const shares = this.sides.map(
        ({ from, to }) => (right * (to[1] - from[1]) - down * (to[0] - from[0])) / (from[0] * to[1] - from[1] * to[0]),
      );
      return Math.max(...shares);
    };
    const nearest = cells.reduce((best, cell) => (reach(cell) < reach(best) ? cell : best), cells[0] ?? [x, y]);
    const [column, row] = this.#lattice[1](nearest, this.#shift);
    return [column + 0, row + 0];
  }

  /**
   * @param {Flat} cell
   * @param {Flat} step That of one of its `sides`.
   */
  beside(cell, step) {
    const [x, y] = this.#lattice[0](cell, this.#shift);
    return this.#lattice[1]([x + step[0], y + step[1]], this.#shift);
  }

  /**
   * A cell's index, row by row, or -1 off the grid.
   * @param {Flat} cell
   */
  indexOf([x, y]) {
    const [column, row, [width, height]] = [x - this.origin[0], y - this.origin[1], this.size];
    return column >= 0 && row >= 0 && column < width && row < height ? row * width + column : -1;
  }

  /**
   * The corners of the cell that is drawn about a point.
   * @param {Flat} middle
   * @returns {Flat[]}
   */
  outline([x, y]) {
    return this.corners.map(([right, down]) => [x + right, y + down]);
  }

  /** Points whose box holds every cell. They are of two lines at each edge, since one may be shifted. */
  extremes() {
    const [columns, rows] = this.size.map((cells, axis) =>
      [0, Math.min(1, cells - 1), Math.max(0, cells - 2), cells - 1].map((index) => this.origin[axis] + index),
    );
    return columns.flatMap((x) => rows.flatMap((y) => this.outline(this.flatten([x, y]))));
  }
}
