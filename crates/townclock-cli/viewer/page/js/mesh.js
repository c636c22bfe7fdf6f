// A navigation mesh seen from above, and sorted into floors where its ground lies over other ground.

/** @import { Flat, MeshLayout } from "./types.js" */

/** @typedef {{vertices: number[], corners: Flat[], heights: number[], height: number, area: number, floor: number}} Triangle */
/** @typedef {{triangle: Triangle, height: number}} Ground */

/** Heights that are nearer than this are of the same ground. */
const SAME_HEIGHT = 0.25;
/** The share of a triangle by which a point may miss it, since positions are rounded. */
const SLACK = 1e-4;

const mean = (/** @type {number[]} */ numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

export class Mesh {
  /** The coordinate that is the height. */
  #up;
  /** @type {number[]} The heights between floors, from the lowest. */
  #cuts = [];
  /** @type {Map<string, Triangle[]>} The triangles that reach into each square of the plan. */
  #squares = new Map();
  #squareSide;
  #polygons;

  /** @param {MeshLayout} layout */
  constructor({ dimensions, up, vertices, triangles, polygons, links }) {
    this.dimensions = dimensions;
    this.#up = dimensions === 3 && up === "y" ? 1 : 2;
    this.#polygons = polygons;
    this.links = links;
    this.vertices = vertices.map((vertex) => this.flatten(vertex));
    this.isLevel = vertices.every((vertex) => vertex[this.#up] === vertices[0][this.#up]);
    /** @type {Triangle[]} */
    this.triangles = triangles.map(([a, b, c, area]) => {
      const heights = [a, b, c].map((vertex) => vertices[vertex][this.#up]);
      const corners = [a, b, c].map((vertex) => this.vertices[vertex]);
      return { vertices: [a, b, c], corners, heights, height: mean(heights), area, floor: 0 };
    });
    this.areas = Map.groupBy(this.triangles, (triangle) => triangle.area);
    this.#squareSide = this.#indexTriangles();
    if (!this.isLevel) this.#findFloors();
    this.floors = Array.from({ length: this.#cuts.length + 1 }, (_, floor) =>
      this.triangles.filter((triangle) => triangle.floor === floor),
    );
  }

  /** Returns the side of a square. It grows with the triangles, so that each is in only a few on average. */
  #indexTriangles() {
    const boxes = this.triangles.map(({ corners }) =>
      [0, 1].map((axis) => corners.map((corner) => corner[axis]).sort((a, b) => a - b)),
    );
    const longest = boxes.map(([x, y]) => Math.max(x[2] - x[0], y[2] - y[0]) ** 2);
    const side = Math.sqrt(mean([0, ...longest])) || 1;
    boxes.forEach((box, index) => {
      const [[left, , right], [top, , bottom]] = box.map((axis) => axis.map((edge) => Math.floor(edge / side)));
      for (let x = left; x <= right; x++) {
        for (let y = top; y <= bottom; y++) {
          const key = `${x},${y}`;
          if (!this.#squares.get(key)?.push(this.triangles[index])) this.#squares.set(key, [this.triangles[index]]);
        }
      }
    });
    return side;
  }

  /** Cuts the heights in as few places as will part every triangle from those above its middle or below it. */
  #findFloors() {
    const gaps = this.triangles.flatMap(({ corners, height }) =>
      this.#groundAt([mean(corners.map(([x]) => x)), mean(corners.map(([, y]) => y))])
        .filter((other) => Math.abs(other.height - height) > SAME_HEIGHT && other.triangle.height !== height)
        .map(({ triangle }) => [Math.min(height, triangle.height), Math.max(height, triangle.height)]),
    );
    /** @type {number[][]} */
    const shared = [];
    for (const [low, high] of gaps.sort((a, b) => a[1] - b[1])) {
      const last = shared.at(-1);
      if (last && low < last[1]) last[0] = Math.max(last[0], low);
      else shared.push([low, high]);
    }
    this.#cuts = shared.map(mean);
    for (const triangle of this.triangles) triangle.floor = this.#floorAtHeight(triangle.height);
  }

  /** @param {number} height */
  #floorAtHeight(height) {
    return this.#cuts.findLastIndex((cut) => cut < height) + 1;
  }

  /**
   * @param {Flat} flat
   * @returns {Ground[]} From the top down.
   */
  #groundAt([x, y]) {
    const near = this.#squares.get(`${Math.floor(x / this.#squareSide)},${Math.floor(y / this.#squareSide)}`) ?? [];
    const found = near.flatMap((triangle) => {
      const weights = triangle.corners.map((_, corner, all) => {
        const [from, to] = [all[(corner + 1) % 3], all[(corner + 2) % 3]];
        return (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x);
      });
      const shares = weights.map((weight) => weight / (weights[0] + weights[1] + weights[2]));
      const height = shares.reduce((sum, share, corner) => sum + share * triangle.heights[corner], 0);
      return shares.every((share) => share >= -SLACK) ? [{ triangle, height }] : [];
    });
    return found.sort((a, b) => b.height - a.height);
  }

  /**
   * @param {ArrayLike<number>} point
   * @param {number} [offset]
   * @returns {Flat}
   */
  flatten(point, offset = 0) {
    return [point[offset], point[offset + 3 - this.#up]];
  }

  /** @param {ArrayLike<number>} point */
  heightOf(point) {
    return point[this.#up];
  }

  /**
   * The triangle that a point is on, above or below.
   * @param {ArrayLike<number>} point
   * @returns {Triangle | undefined}
   */
  triangleOf(point) {
    const away = (/** @type {Ground} */ { height }) => Math.abs(height - this.heightOf(point));
    return this.#groundAt(this.flatten(point)).sort((a, b) => away(a) - away(b))[0]?.triangle;
  }

  /** @param {ArrayLike<number>} point */
  polygonOf(point) {
    return this.#polygons[this.triangleOf(point)?.area ?? -1];
  }

  /** @param {ArrayLike<number>} point */
  floorOf(point) {
    return this.triangleOf(point)?.floor ?? this.#floorAtHeight(this.heightOf(point));
  }

  /**
   * The ground that is seen at a point of the plan.
   * @param {Flat} flat
   * @param {number} top The highest floor that is shown.
   * @returns {Ground | undefined}
   */
  groundSeen(flat, top) {
    return this.#groundAt(flat).find(({ triangle }) => triangle.floor <= top);
  }

  /**
   * 1 for a point on a floor above those shown, -1 for one that a floor covers, and 0 for one in sight.
   * @param {ArrayLike<number>} point
   * @param {number} top
   */
  offsetOf(point, top) {
    if (this.floors.length === 1) return 0;
    const [floor, seen] = [this.floorOf(point), this.groundSeen(this.flatten(point), top)];
    if (floor > top) return 1;
    return seen && seen.triangle.floor > floor && seen.height > this.heightOf(point) + SAME_HEIGHT ? -1 : 0;
  }

  /**
   * The coordinates of a point of the plan, to a hundredth.
   * @param {Flat} flat
   * @param {number} height
   */
  coordinates([x, y], height) {
    const point = this.#up === 1 ? [x, height, y] : [x, y, height];
    return point.slice(0, this.dimensions).map((coordinate) => Number(coordinate.toFixed(2)) + 0);
  }
}

/**
 * The sides that only one of some triangles has, each with that triangle.
 * @param {Triangle[]} triangles
 */
export function rimOf(triangles) {
  /** @type {Map<string, {line: Flat[], triangle: Triangle}>} */
  const sides = new Map();
  for (const triangle of triangles) {
    for (const [from, to] of [0, 1, 2].map((corner) => [corner, (corner + 1) % 3])) {
      const [start, end] = [triangle.vertices[from], triangle.vertices[to]];
      if (!sides.delete(`${end},${start}`))
        sides.set(`${start},${end}`, { line: [triangle.corners[from], triangle.corners[to]], triangle });
    }
  }
  return [...sides.values()];
}
