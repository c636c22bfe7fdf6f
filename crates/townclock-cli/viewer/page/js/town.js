// The town's worlds, laid flat for drawing.

/** @import { Bounds, Flat, Layout, MapQuestion, Site, WorldLayout } from "./types.js" */

/** @typedef {{id: string, label: string, at: Flat, height: number, spots: Flat[]}} Place */
/** @typedef {{world: World, at: Flat, label: string}} Spot */
/** @typedef {{index: number, id: string, oneWay: boolean, hasCondition: boolean, timetable: string | null, at: Flat, to: Spot}} Door A portal's end, from which it can be walked. The way back has the complement of the portal's index. */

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
   */
  constructor({ id, interior, places, grid, network }, index, asked) {
    this.asked = asked;
    this.id = id;
    this.index = index;
    this.interior = interior;
    this.grid = grid;
    this.network = network;
    this.isBare = !grid && !network;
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
      height: place.at[3 - this.#down],
      spots: place.spots.map((spot) => this.flatten(spot)),
    }));
    this.named = new Map(this.places.map((place) => [place.id, place]));
    /** @type {Flat[]} */
    const corners = grid
      ? [grid.origin, [grid.origin[0] + grid.size[0] - 1, grid.origin[1] + grid.size[1] - 1]]
      : [...this.places.map((place) => place.at), ...(network?.nodes ?? []).map((node) => this.flatten(node))];
    this.bounds = boundsOf(corners, grid ? 0.5 : 2);
  }

  /**
   * @param {ArrayLike<number>} point
   * @param {number} [offset]
   * @returns {Flat}
   */
  flatten(point, offset = 0) {
    return [point[offset], point[offset + this.#down]];
  }

  /**
   * @param {Site} site
   * @returns {Spot}
   */
  spot({ at, node }) {
    const place = node === null ? undefined : this.named.get(node);
    return {
      world: this,
      at: place?.at ?? this.flatten(at),
      label: place?.label ?? `${this.id}/${at.slice(0, this.grid ? 2 : 3)}`,
    };
  }
}

export class Town {
  #named;

  /**
   * @param {Layout} layout
   * @param {MapQuestion} asked
   */
  constructor({ name, calendar, facts, worlds, doors }, asked) {
    this.asked = asked;
    this.name = name;
    this.calendar = calendar;
    this.facts = facts;
    this.worlds = worlds.map((world, index) => new World(world, index, asked));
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
    const at = world?.named.get(rest)?.at ?? (isPoint ? world?.flatten([...numbers, 0]) : undefined);
    return world && at && label ? { world, at, label } : undefined;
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
