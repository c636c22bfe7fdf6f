// The ground of a mesh: its floors, the links between them, and the areas that are closed.

/** @import { Flat, Target } from "../types.js" */
/** @import { Mesh } from "../mesh.js" */
/** @import { Spot, World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { rimOf } from "../mesh.js";
import { channels, colours, faint, mix } from "../theme.js";
import { view } from "../view.js";

/** @type {WeakMap<Mesh, {ground: Path2D, rim: Path2D}[]>} */
const paths = new WeakMap();

/**
 * The highest floor that is shown.
 * @param {World} world
 */
export const topFloor = (world) => (view.floor?.world === world.id && !view.overview ? view.floor.top : Infinity);

/**
 * 1 for a point on a floor above those shown, -1 for one that a floor covers, and otherwise 0.
 * @param {World} world
 * @param {ArrayLike<number>} point
 */
export const floorOffset = (world, point) => world.mesh?.offsetOf(point, topFloor(world)) ?? 0;

/**
 * Names the floor of a point, in a world that has several.
 * @param {World} world
 * @param {ArrayLike<number>} point
 */
export const floorName = ({ mesh }, point) =>
  mesh && mesh.floors.length > 1 ? `Floor ${mesh.floorOf(point) + 1}` : undefined;

/** @param {Flat[][]} lines */
function pathOf(lines) {
  const path = new Path2D();
  for (const line of lines) line.forEach((point, index) => path[index ? "lineTo" : "moveTo"](...point));
  return path;
}

/** @param {Mesh} mesh */
function pathsOf(mesh) {
  const known = paths.get(mesh);
  if (known) return known;
  const rims = Map.groupBy(rimOf(mesh.triangles), ({ triangle }) => triangle.floor);
  const made = mesh.floors.map((triangles, floor) => ({
    ground: pathOf(triangles.map(({ corners }) => corners)),
    rim: pathOf((rims.get(floor) ?? []).map(({ line }) => line)),
  }));
  paths.set(mesh, made);
  return made;
}

/**
 * Draws the floors from the bottom up, each bluer than the last. The outline of what is covered or not shown is dashed.
 * @param {Pen} pen
 * @param {Mesh} mesh
 * @param {number} top
 * @param {Spot[]} [walls]
 * @param {Spot[]} [blocked]
 */
export function drawFloors(pen, mesh, top, walls = [], blocked = []) {
  const [floors, pixel] = [pathsOf(mesh), 1 / pen.camera.scale];
  /**
   * @param {Spot[]} spots
   * @param {(floor: number) => boolean} isWanted
   */
  const under = (spots, isWanted) =>
    spots.flatMap(({ area }) => mesh.areas.get(area ?? -1) ?? []).filter(({ floor }) => isWanted(floor));
  /** @param {(floor: number) => boolean} isWanted */
  const closedRim = (isWanted) => rimOf(under([...walls, ...blocked], isWanted)).map(({ line }) => line);
  floors.slice(0, top + 1).forEach(({ ground, rim }, floor) => {
    const shade = mix(channels(colours.floor), channels(colours.upstairs), floor / Math.max(1, floors.length - 1));
    const isOwn = (/** @type {number} */ other) => other === floor;
    const cover = (/** @type {Spot[]} */ spots) => under(spots, isOwn).map(({ corners }) => corners);
    pen.inWorld((context) => Object.assign(context, { fillStyle: `rgb(${shade})` }).fill(ground));
    pen.fill(cover(walls), colours.wall);
    pen.fill(cover(blocked), faint(colours.bad, 0.25));
    pen.inWorld((context) => {
      Object.assign(context, { strokeStyle: colours["wall-edge"], lineWidth: 1.5 * pixel }).stroke(rim);
    });
    pen.stroke(closedRim(isOwn), colours.bad, 1.5);
  });
  if (floors.length === 1) return;
  pen.inWorld((context) => {
    Object.assign(context, { strokeStyle: colours["wall-edge"], lineWidth: pixel }).setLineDash([3 * pixel, 4 * pixel]);
    for (const { rim } of floors) context.stroke(rim);
  });
  pen.stroke(
    closedRim(() => true),
    colours.bad,
    1,
    [3, 4],
  );
}

/**
 * A link has an arrow for each way that it can be taken. One that leads straight up or down has only its ends.
 * @param {Pen} pen
 * @param {World} world
 * @returns {Target[]}
 */
export function drawLinks(pen, world) {
  const { mesh } = world;
  if (!mesh) return [];
  const label = (/** @type {number[]} */ point) => mesh.coordinates(mesh.flatten(point), mesh.heightOf(point));
  return mesh.links.flatMap(({ from, to, one_way: isOneWay }) => {
    const [start, end] = [mesh.flatten(from), mesh.flatten(to)];
    const pixels = [start, end].map((at) => pen.toScreen(at));
    pen.stroke([[start, end]], colours.ink, 1.5, [5, 4]);
    for (const pixel of pixels) pen.disc(pixel, 3.5, colours.paper, colours.ink);
    if (Math.hypot(pixels[0][0] - pixels[1][0], pixels[0][1] - pixels[1][1]) > 16) {
      pen.arrow(start, end, 0.7, colours.ink);
      if (!isOneWay) pen.arrow(end, start, 0.7, colours.ink);
    } else if (mesh.heightOf(from) !== mesh.heightOf(to)) {
      const way = isOneWay ? (mesh.heightOf(to) > mesh.heightOf(from) ? "↑" : "↓") : "↕";
      if (pen.sees(pixels[0])) pen.label(way, pixels[0], 4, { weight: 700, sides: ["right", "left"] });
    }
    const tip = `Link, ${isOneWay ? "one way" : "both ways"}\nFrom ${label(from)} to ${label(to)}`;
    return pixels.map(([x, y]) => ({ x, y, reach: /** @type {Flat} */ ([6, 6]), tip }));
  });
}
