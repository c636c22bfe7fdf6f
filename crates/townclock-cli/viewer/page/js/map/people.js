// The people on the map, and the selected one's route.

/** @import { Flat, Target, Walk } from "../types.js" */
/** @import { Frame } from "../data.js" */
/** @import { World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { select } from "../actions.js";
import { clamp } from "../dom.js";
import { colours } from "../theme.js";
import { view } from "../view.js";
import { doing, trouble } from "../words.js";
import { playedLines } from "./extras.js";
import { floorName, floorOffset } from "./floors.js";
import { drawGlyph, stampCrowd } from "./glyphs.js";

/** @typedef {{index: number, x: number, y: number, source: string, offset: number}} Figure A person in sight, in pixels, with her `floorOffset`. */

const MOST_NAMED = 40;
const MOST_DRAWN_LARGE = 400;
/** In pixels a unit. On a smaller map an offset would not show, so those on one spot are fanned out instead. */
const LEAST_SCALE_FOR_OFFSETS = 12;

/** @param {Figure[]} figures */
export const isCrowd = (figures) => figures.length > MOST_DRAWN_LARGE;

/** @param {number} scale In pixels a unit. */
export const figureRadius = (scale) => clamp(scale * 0.42, 5.5, 11);

/**
 * @param {Frame} frame
 * @param {number} index
 */
const pointOf = ({ positions }, index) => positions.subarray(4 * index + 1, 4 * index + 4);

/**
 * Where a person is in her world. With no geometry, that is the box of her place.
 * @param {Frame} frame
 * @param {number} index
 * @returns {Flat}
 */
export function flatPosition({ town, day, time, positions }, index) {
  const world = town.worlds[positions[4 * index]];
  if (!world.isBare) return world.flatten(positions, 4 * index + 1);
  const place = world.places[positions[4 * index + 1]];
  if (place) return place.at;
  // She is on her way through a door.
  const segments = day.unpack(day.people[index].segments).filter((segment) => segment.start <= time);
  const spot = segments.map((segment) => town.locate(segment.place)).findLast((one) => one?.world === world);
  return spot?.at ?? world.doors[0]?.at ?? [0, 0];
}

/**
 * As `flatPosition`, with the offset that a game would draw her at.
 * @param {Frame} frame
 * @param {number} index
 * @returns {Flat}
 */
function spacedPosition(frame, index) {
  const world = frame.town.worlds[frame.positions[4 * index]];
  if (world.isBare) return flatPosition(frame, index);
  return world.flatten(pointOf(frame, index).map((part, axis) => part + frame.offsets[3 * index + axis]));
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {((at: Flat) => Flat)[]} spaces By world's index, for the worlds in sight: from its coordinates to the map's.
 */
export function figuresOf(pen, frame, spaces) {
  /** @type {Figure[]} */
  const figures = [];
  const { town, day, time, positions } = frame;
  const isSpaced = frame.offsets.length > 0 && !view.overview && pen.camera.scale >= LEAST_SCALE_FOR_OFFSETS;
  const positionOf = isSpaced ? spacedPosition : flatPosition;
  for (let index = 0; index < day.people.length; index++) {
    const world = positions[4 * index];
    const pixel = world >= 0 && spaces[world] && pen.toScreen(spaces[world](positionOf(frame, index)));
    if (!pixel || !pen.sees(pixel, 8)) continue;
    const offset = town.worlds[world].mesh ? floorOffset(town.worlds[world], pointOf(frame, index)) : 0;
    figures.push({ index, x: pixel[0], y: pixel[1], source: day.sourceAt(day.people[index], time), offset });
  }
  return figures;
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Figure[]} figures
 * @param {{radius: number, named: boolean, under: () => void, over: () => void}} style
 *   `under` draws what people stand on, and `over` what they may not hide.
 */
export function drawPeople(pen, { day, time }, figures, { radius, named, under, over }) {
  const chosen = day.indexOf(view.npc);
  if (isCrowd(figures)) stampCrowd(pen, figures);
  else fanOut(figures, radius);
  under();
  const her = figures.find((figure) => figure.index === chosen);
  const others = isCrowd(figures) ? [] : figures.filter((figure) => figure !== her);
  for (const figure of her ? [...others, her] : others) {
    const { x, y } = figure;
    if (figure === her) pen.disc([x, y], radius + 4, colours.paper, colours.accent, 2.5);
    pen.onFloor(figure.offset, () => drawGlyph(pen, figure.source, [x, y], radius));
    pen.reserve([x, y], radius);
    const segment = day.segmentAt(day.people[figure.index], time);
    if (segment?.trouble && time >= segment.trouble_from) {
      pen.reserve([x + radius + 2, y - radius - 1], 6);
      pen.disc([x + radius + 2, y - radius - 1], 6, colours.bad, colours.paper, 1);
      Object.assign(pen.context, { fillStyle: colours.paper, font: "700 10px sans-serif" }).fillText(
        "!",
        x + radius + 2,
        y - radius,
      );
    }
  }
  over();
  const nameOf = (/** @type {Figure} */ { index, offset }) => day.people[index].name + [" ↓", "", " ↑"][offset + 1];
  if (her)
    pen.label(nameOf(her), [her.x, her.y], radius + 8, {
      colour: colours.paper,
      plate: colours.accent,
      weight: 700,
      insists: true,
      sides: ["above", "below", "right", "left"],
    });
  for (const figure of named && figures.length <= MOST_NAMED ? others : []) {
    pen.label(nameOf(figure), [figure.x, figure.y], radius + 3, {
      plate: colours.paper,
      weight: 600,
      sides: ["above", "below", "right", "left"],
    });
  }
}

/**
 * Those who stand on one spot are drawn side by side, so that each can be seen and picked.
 * @param {Figure[]} figures
 * @param {number} radius
 */
function fanOut(figures, radius) {
  for (const group of Map.groupBy(figures, ({ x, y }) => `${x},${y}`).values()) {
    if (group.length === 1) continue;
    group.forEach((figure, order) => {
      const [reach, angle] =
        group.length <= 6
          ? [radius * (0.8 + group.length / 5), (2 * Math.PI * order) / group.length]
          : [1.2 * radius * Math.sqrt(order), 2.4 * order];
      figure.x += reach * Math.cos(angle);
      figure.y += reach * Math.sin(angle);
    });
  }
}

/**
 * @param {Frame} frame
 * @param {Figure[]} figures
 * @param {Flat} pixel
 * @param {number} reach
 * @returns {Target | undefined}
 */
export function personAt(frame, figures, [x, y], reach) {
  const { town, day, time, positions } = frame;
  const distance = (/** @type {Figure} */ figure) => Math.hypot(figure.x - x, figure.y - y);
  const [figure] = figures.filter((one) => distance(one) <= reach).sort((a, b) => distance(a) - distance(b));
  if (!figure) return undefined;
  const person = day.people[figure.index];
  const [segment, world] = [day.segmentAt(person, time), town.worlds[positions[4 * figure.index]]];
  const lines = [
    person.name,
    segment && `${doing(segment)} (${figure.source})`,
    segment && trouble(segment),
    world && floorName(world, pointOf(frame, figure.index)),
    ...playedLines(frame.extras, person.id),
    "Click to see why",
  ];
  return {
    x: figure.x,
    y: figure.y,
    reach: [reach, reach],
    tip: lines.filter(Boolean).join("\n"),
    act: () => select(person.id),
  };
}

/**
 * @param {World} world
 * @param {Walk[]} walks
 */
export const linesOf = (world, walks) =>
  world.isBare
    ? []
    : walks.flatMap((walk) =>
        walk.legs.filter((leg) => leg.world === world.id).map((leg) => leg.points.map((point) => world.flatten(point))),
      );

/**
 * One walk, bold and with arrows.
 * @param {Pen} pen
 * @param {World} world
 * @param {Walk} walk
 */
export function drawWalk(pen, world, walk) {
  const lines = linesOf(world, [walk]);
  pen.stroke(lines, colours.paper, 6);
  pen.stroke(lines, colours.accent, 3);
  for (const line of lines) {
    for (const [index, to] of line.slice(1).entries()) {
      const from = line[index];
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) * pen.camera.scale > 36)
        pen.arrow(from, to, 0.5, colours.accent);
    }
  }
}
