// What a played game adds to the map: the player and other entities, holds, and where bodies have drifted to.

/** @import { Flat, Point, Target } from "../types.js" */
/** @import { Frame } from "../data.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Figure } from "./people.js" */
import { colours } from "../theme.js";
import { view } from "../view.js";
import { floorOffset } from "./floors.js";

const MOST_NAMED = 20;

/** @type {Target[]} The entities that were last drawn. */
export let entityTargets = [];

/** @param {Point} drift */
export const driftLength = (drift) => Math.hypot(...drift).toFixed(1);

/**
 * What else to say of an NPC, a line each.
 * @param {import("../types.js").Extras | null | undefined} extras
 * @param {string} id
 */
export function playedLines(extras, id) {
  const holds = extras && Object.hasOwn(extras.holds, id) && extras.holds[id];
  const drift = extras && Object.hasOwn(extras.drifts, id) && extras.drifts[id];
  return [holds && `Held: ${holds.join(", ")}`, drift && `The game's body is ${driftLength(drift)} away`].flatMap(
    (line) => (line ? [line] : []),
  );
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {((at: Flat) => Flat)[]} spaces As `figuresOf` takes them.
 * @param {Figure[]} figures
 * @param {number} radius
 */
export function drawExtras(pen, frame, spaces, figures, radius) {
  entityTargets = [];
  if (!frame.extras) return;
  if (!view.overview) for (const figure of figures) markFigure(pen, frame, figure, radius);
  const { entities } = frame.extras;
  const inSight = entities.flatMap((entity) => {
    const world = entity.world === null ? undefined : frame.town.world(entity.world);
    // A world with no geometry has no position to draw at.
    const pixel = entity.at && world && !world.isBare && spaces[world.index]?.(world.flatten(entity.at));
    const offset = entity.at && world?.mesh ? floorOffset(world, entity.at) : 0;
    return pixel && pen.sees(pen.toScreen(pixel)) ? [{ ...entity, pixel: pen.toScreen(pixel), offset }] : [];
  });
  // The player comes first, and is drawn on top.
  for (const { pixel, offset, is_player: isPlayer } of inSight.toReversed())
    pen.onFloor(offset, () => (isPlayer ? drawPlayer : drawThing)(pen, pixel, radius));
  for (const { id, name, pixel, is_player: isPlayer } of inSight) {
    const tip = [name, name !== id && id, isPlayer ? "The player" : "An entity"].filter(Boolean).join("\n");
    entityTargets.push({ x: pixel[0], y: pixel[1], reach: [radius, radius], tip });
    const style = isPlayer ? { colour: colours.paper, plate: colours.ink, weight: 700, insists: true } : {};
    if (!view.overview && (isPlayer || inSight.length <= MOST_NAMED)) pen.label(name, pixel, radius + 3, style);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Figure} figure
 * @param {number} radius
 */
function markFigure(pen, { town, day, positions, extras }, { index, x, y }, radius) {
  const [{ id }, world] = [day.people[index], town.worlds[positions[4 * index]]];
  if (extras && Object.hasOwn(extras.drifts, id) && !world.isBare) {
    const body = pen.toScreen(
      world.flatten(extras.drifts[id].map((part, axis) => part + positions[4 * index + 1 + axis])),
    );
    // A body that is still within her mark would only hide it.
    if (Math.hypot(body[0] - x, body[1] - y) > radius) {
      pen.stroke([[pen.toWorld([x, y]), pen.toWorld(body)]], colours.bad, 2);
      pen.disc(body, radius * 0.7, colours.paper, colours.bad, 2.5);
    }
  }
  if (extras && Object.hasOwn(extras.holds, id)) {
    const [left, top] = [x - radius - 2, y - radius - 1];
    pen.disc([left, top], 6, colours.ink, colours.paper, 1);
    pen.shape((context) => [-2.7, 0.7].forEach((side) => context.rect(left + side, top - 3, 2, 6)), colours.paper);
  }
}

/**
 * @param {Pen} pen
 * @param {Flat} pixel
 * @param {number} radius
 */
function drawPlayer(pen, pixel, radius) {
  pen.disc(pixel, radius + 1, colours.ink, colours.paper, 1.5);
  pen.disc(pixel, radius * 0.4, colours.paper);
}

/**
 * @param {Pen} pen
 * @param {Flat} pixel
 * @param {number} radius
 */
function drawThing(pen, [x, y], radius) {
  const half = radius * 0.6;
  pen.shape((context) => context.roundRect(x - half, y - half, 2 * half, 2 * half, 2), colours.paper, colours.ink, 2);
}
