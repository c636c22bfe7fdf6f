// All worlds at once, each a small live map, joined by their doors.

/** @import { Flat, Target } from "../types.js" */
/** @import { Door, Town, World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { showWorld } from "../actions.js";
import { memo } from "../dom.js";
import { colours } from "../theme.js";
import { boundsOf } from "../town.js";
import { count, people } from "../words.js";
import { arrange } from "./arrange.js";
import { drawCells } from "./cells.js";
import { drawFloors } from "./floors.js";
import { terrainSheet } from "./terrain.js";

/** Half a card's size, and the height of its title. */
const [ACROSS, DOWN, TITLE] = [7, 5, 2.2];
/** Cards narrower than this many pixels are plain boxes. */
const DETAILED_FROM = 30;

export const overviewOf = memo((/** @type {Town} */ town) => {
  const exits = town.worlds.map((world) =>
    Map.groupBy(
      world.doors.filter((door) => door.to.world !== world),
      (door) => door.to.world,
    ),
  );
  const neighbours = exits.map((own) => new Set([...own.keys()].map((world) => world.index)));
  neighbours.forEach((own, index) => own.forEach((other) => neighbours[other].add(index)));
  const centres = town.home
    ? arrange(
        neighbours.map((own) => [...own]),
        town.home.index,
      ).map(([x, y]) => /** @type {Flat} */ ([2 * ACROSS * x, 2 * DOWN * y]))
    : [];
  const spaces = town.worlds.map(({ bounds: { left, top, right, bottom } }, index) => {
    const scale = Math.min((2 * ACROSS - 1) / (right - left), (2 * DOWN - TITLE - 0.5) / (bottom - top));
    const [x, y] = [
      centres[index][0] - (scale * (left + right)) / 2,
      centres[index][1] + TITLE / 2 - 0.25 - (scale * (top + bottom)) / 2,
    ];
    return (/** @type {Flat} */ at) => /** @type {Flat} */ ([x + at[0] * scale, y + at[1] * scale]);
  });
  const corners = centres.flatMap(
    ([x, y]) =>
      /** @type {Flat[]} */ ([
        [x - ACROSS, y - DOWN],
        [x + ACROSS, y + DOWN],
      ]),
  );
  return { exits, centres, spaces, bounds: boundsOf(corners, 0) };
});

/**
 * @param {Pen} pen
 * @param {Town} town
 * @param {Set<number>} shut
 * @param {World | undefined} current
 * @param {(world: World) => number} headCount
 * @returns {Target[]}
 */
export function drawOverview(pen, town, shut, current, headCount) {
  const { exits, centres, spaces } = overviewOf(town);
  const [across, down] = [ACROSS * pen.camera.scale, DOWN * pen.camera.scale];
  exits.forEach((own, index) =>
    own.forEach((doors, other) =>
      drawLink(pen, centres[index], centres[other.index], doors, exits[other.index].has(town.worlds[index]), shut),
    ),
  );
  return town.worlds.flatMap((world) => {
    const [x, y] = pen.toScreen(centres[world.index]);
    if (!pen.sees([x, y], across)) return [];
    const edge = world === current ? colours.accent : colours.edge;
    pen.shape(
      (context) => context.roundRect(x - across, y - down, 2 * across, 2 * down, Math.min(7, down / 3)),
      colours.paper,
      edge,
      world === current ? 2.5 : 1,
    );
    if (2 * across >= DETAILED_FROM) {
      drawThumbnail(pen, world, spaces[world.index]);
      pen.label(world.id, [x, y - down + (TITLE * pen.camera.scale) / 2 + 1], 0, {
        sides: ["on"],
        weight: 700,
        plate: "transparent",
      });
    }
    const ways = [...exits[world.index].keys()].map((other) => other.id);
    const leads = ways.length
      ? `${count(world.doors.length, "door")}, to ${ways.slice(0, 12).join(", ")}${ways.length > 12 ? "…" : ""}`
      : "No door leads out";
    return [
      {
        x,
        y,
        reach: /** @type {Flat} */ ([across, down]),
        act: () => showWorld(world.id),
        get tip() {
          return `${world.id}\n${people(headCount(world))} here\n${leads}`;
        },
      },
    ];
  });
}

/**
 * @param {Pen} pen
 * @param {Flat} from
 * @param {Flat} to
 * @param {Door[]} doors
 * @param {boolean} hasWayBack
 * @param {Set<number>} shut
 */
function drawLink(pen, from, to, doors, hasWayBack, shut) {
  const isShut = doors.every((door) => shut.has(door.index));
  // Two dashed lines that run against each other would fill each other's gaps.
  const ends = from[0] < to[0] ? [from, to] : [to, from];
  pen.stroke([ends], isShut ? colours.bad : colours.door, Math.min(1.5, pen.camera.scale / 2), isShut ? [3, 5] : []);
  if (isShut) pen.cross(pen.toScreen([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]), 3);
  else if (!hasWayBack) pen.arrow(from, to, 0.5, colours.door);
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {(at: Flat) => Flat} space
 */
function drawThumbnail(pen, world, space) {
  const [{ grid, mesh, network }, sheet] = [world, terrainSheet(world)];
  if (grid && sheet) pen.through(space, () => drawCells(pen, grid, sheet, pen.camera.scale < 2));
  else if (mesh) pen.through(space, () => drawFloors(pen, mesh, Infinity));
  else if (network)
    pen.stroke(
      network.edges.map(({ from, to }) => [from, to].map((node) => space(world.flatten(network.nodes[node])))),
      colours["wall-edge"],
      1.5,
    );
  else if (world.isBare)
    world.places.forEach((place) =>
      pen.disc(pen.toScreen(space(place.at)), 0.8 * pen.camera.scale, colours.floor, colours["wall-edge"], 1),
    );
}
