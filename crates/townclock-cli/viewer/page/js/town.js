// The town's worlds, laid flat for drawing.

/** @import { Bounds, CellShape, Flat, Layout, MapQuestion, Point, Site, WorldLayout } from "./types.js" */
import { Grid } from "./grid.js";
import { Mesh } from "./mesh.js";
import { readings } from "./server.js";

/** @typedef {{id: string, label: string, point: Point, at: Flat, height: number, spots: Flat[], isSolid: boolean}} Place */
/** @typedef {{world: World, point: number[], at: Flat, label: string, area?: number}} Spot */
/** @typedef {{index: number, id: string, oneWay: boolean, hasCondition: boolean, timetable: string | null, point: Point, at: Flat, to: Spot}} Door A portal's end, from which it can be walked. The way back has the complement of the portal's index. */

/** Half the size of the box that stands for a place with no geometry. */
export const ROOM = /** @type {Flat} */ ([1.7, 1.2]);

export class World {
  /** The coordinate that runs down the screen. A network is seen along whichever of y and z it varies less in. */
  #down = 1;
  /** @type {Door[]} */
  doors = [];

  /**
   * @param {WorldLayout} layout
   * @param {number} index
   * @param {MapQuestion} asked
   * @param {CellShape | null} [editorGrid] Given for a map of an editor.
   */
  constructor({ id, interior, places, grid, network, mesh }, index, asked, editorGrid) {
    this.asked = asked;
    /** It is the same after the page's own edits. */
    this.reading = readings;
    this.id = id;
    this.index = index;
    this.interior = interior;
    this.hasArt = editorGrid !== undefined;
    this.grid = grid && new Grid(grid, editorGrid);
    this.mesh = mesh && new Mesh(mesh);
    this.network = network;
    this.isBare = !grid && !network && !mesh;
    if (network) {
      const { left, top, right, bottom } = boundsOf(
        network.nodes.map(([, y, z]) => [y, z]),
        0,
      );
      this.#down = bottom - top > right - left ? 2 : 1;
    }
    const columns = Math.ceil(Math.sqrt(places.length * 2));
    /** @type {Place[]} */
    this.places = places.map((place, order) => ({
      id: place.id,
      label: `${id}/${place.id}`,
      at: this.isBare ? [(order % columns) * 4, Math.floor(order / columns) * 3] : this.flatten(place.at),
      point: place.at,
      height: this.#heightOf(place.at),
      isSolid: place.solid,
      spots: place.spots.map((spot) => this.flatten(spot)),
    }));
    this.named = new Map(this.places.map((place) => [place.id, place]));
    const nodes = this.mesh?.vertices ?? (network?.nodes ?? []).map((node) => this.flatten(node));
    const points = this.grid?.extremes() ?? [...this.places.map((place) => place.at), ...nodes];
    const { left, top, right, bottom } = boundsOf(points, 0);
    // A mesh may be in metres or in pixels.
    this.bounds = boundsOf(points, grid ? 0 : mesh ? Math.max(right - left, bottom - top) / 30 : 2);
  }

  /** @param {Point} point */
  #heightOf(point) {
    if (!this.mesh) return point[3 - this.#down];
    return this.mesh.isLevel ? 0 : Number(this.mesh.heightOf(point).toFixed(2));
  }

  /**
   * @param {ArrayLike<number>} point
   * @param {number} [offset]
   * @returns {Flat}
   */
  flatten(point, offset = 0) {
    if (this.mesh) return this.mesh.flatten(point, offset);
    /** @type {Flat} */
    const flat = [point[offset], point[offset + this.#down]];
    return this.grid?.flatten(flat) ?? flat;
  }

  /**
   * @param {Site} site
   * @returns {Spot}
   */
  spot({ at, node, area }) {
    const place = node === null ? undefined : this.named.get(node);
    return {
      world: this,
      point: at,
      at: place?.at ?? this.flatten(at),
      label: place?.label ?? `${this.id}/${at.slice(0, this.grid ? 2 : (this.mesh?.dimensions ?? 3))}`,
      area,
    };
  }
}

export class Town {
  #named;

  /**
   * @param {Layout} layout
   * @param {MapQuestion} asked
   */
  constructor({ name, calendar, facts, worlds, doors, editor_grids: editorGrids }, asked) {
    this.asked = asked;
    this.name = name;
    this.calendar = calendar;
    this.facts = facts;
    const drawn = new Map(Object.entries(editorGrids));
    this.worlds = worlds.map((world, index) => new World(world, index, asked, drawn.get(world.id)));
    this.#named = new Map(this.worlds.map((world) => [world.id, world]));
    this.doorCount = doors.length;
    doors.forEach(({ id, from, to, one_way: oneWay, has_condition: hasCondition, timetable }, index) => {
      for (const [near, far] of oneWay
        ? [[from, to]]
        : [
            [from, to],
            [to, from],
          ]) {
        const world = this.worlds[near.world];
        world.doors.push({
          index: near === from ? index : ~index,
          id,
          oneWay,
          hasCondition,
          timetable,
          point: near.at,
          at: world.spot(near).at,
          to: this.worlds[far.world].spot(far),
        });
      }
    });
    const ways = this.worlds.map((world) => new Set(world.doors.map((door) => door.to.world)).size);
    /** @type {World | undefined} The first that is shown: the overworld that leads to most worlds. */
    this.home = this.worlds.toSorted(
      (a, b) => Number(a.interior) - Number(b.interior) || ways[b.index] - ways[a.index],
    )[0];
  }

  /** @param {string} id */
  world(id) {
    return this.#named.get(id);
  }

  /**
   * Where to draw a location, such as `town/bench` or `town/3,4`.
   * @param {string | null | undefined} label
   * @returns {Spot | undefined}
   */
  locate(label) {
    const [, id = "", rest = ""] = /^([^/]*)\/(.*)$/s.exec(label ?? "") ?? [];
    const [world, numbers] = [this.world(id), rest.split(",").map(Number)];
    const isPoint = numbers.length > 1 && numbers.every(Number.isFinite);
    const place = world?.named.get(rest);
    const point = place?.point ?? (isPoint ? [...numbers, 0] : undefined);
    return world && point && label ? { world, point, at: place?.at ?? world.flatten(point), label } : undefined;
  }

  /**
   * Whether to block one location is to block another. A mesh is blocked a polygon at a time.
   * @param {string} label
   * @param {string} other
   */
  isBlockedWith(label, other) {
    const spots = [this.locate(label), this.locate(other)];
    const [first, second] = spots.map((spot) => spot?.world.mesh?.polygonOf(spot.point));
    return label === other || (first !== undefined && first === second && spots[0]?.world === spots[1]?.world);
  }
}

/**
 * @param {Flat[]} points
 * @param {number} margin
 * @returns {Bounds}
 */
export function boundsOf(points, margin) {
  let [left, top] = points[0] ?? [0, 0];
  let [right, bottom] = [left, top];
  for (const [x, y] of points)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}
