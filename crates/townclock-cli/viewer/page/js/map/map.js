// The map: its camera, and its two layers. The ground is drawn only when it changes, and the people every frame.

/** @import { Bounds, Camera, Flat, Site, Target } from "../types.js" */
/** @import { Frame } from "../data.js" */
/** @import { Figure } from "./people.js" */
import { frame, herDay, instant, shownWorld, shutDoors, town } from "../data.js";
import { byId, changeTest, clamp, find, memo } from "../dom.js";
import { comparedWalks } from "../panel/compare.js";
import { colours } from "../theme.js";
import { change, redraw, view } from "../view.js";
import { artOf, artPasses } from "./art.js";
import { drawExtras, entityTargets } from "./extras.js";
import { drawFixtures } from "./fixtures.js";
import { drawHeat, drawHeatOnFixtures, heatOf } from "./heat.js";
import { drawOverview, overviewOf } from "./overview.js";
import { Pen } from "./pen.js";
import { drawPeople, drawWalk, figureRadius, figuresOf, flatPosition, isCrowd, linesOf, personAt } from "./people.js";
import { drawTerrain, gridsLoaded } from "./terrain.js";

/** In pixels a unit. */
const [LARGEST_FIT, LARGEST_CARDS, LARGEST] = [44, 12, 160];
const MARGIN = 12;

const ground = new Pen(find("ground", HTMLCanvasElement));
export const top = new Pen(find("map", HTMLCanvasElement), ground);
const [groundChanged, topChanged] = [changeTest(), changeTest()];
/** @type {Flat} */
let size = [1, 1];
/** @type {Target[]} */
let fixtures = [];
/** @type {Figure[]} */
let figures = [];
/** @type {number | undefined} While she is followed through a world that fits anyway, the zoom for when she comes out. */
let carriedScale;

export function startMap() {
  new ResizeObserver(([{ contentRect }]) => {
    size = [Math.max(1, contentRect.width), Math.max(1, contentRect.height)];
    // At once, or the old picture would show stretched for a frame.
    drawMap();
    redraw();
  }).observe(byId("canvases"));
}

/** How many people each world has, by its id. */
export const headCounts = memo((/** @type {Frame | undefined} */ shown) => {
  const counts = new Uint32Array(shown?.town.worlds.length ?? 0);
  for (let at = 0; shown && at < shown.positions.length; at += 4)
    if (shown.positions[at] >= 0) counts[shown.positions[at]]++;
  return (/** @type {string} */ world) => counts[shown?.town.world(world)?.index ?? -1] ?? 0;
});

/** @returns {Camera} */
function fitted() {
  /** @type {Bounds | undefined} */
  const bounds = view.overview && town.value ? overviewOf(town.value).bounds : shownWorld()?.bounds;
  const { left = 0, top: upper = 0, right = 1, bottom = 1 } = bounds ?? {};
  const room = size.map((side) => Math.max(1, side - 2 * MARGIN));
  const scale = Math.min(
    room[0] / (right - left),
    room[1] / (bottom - upper),
    view.overview ? LARGEST_CARDS : LARGEST_FIT,
  );
  return { x: (left + right) / 2, y: (upper + bottom) / 2, scale };
}

const camera = () => view.camera ?? fitted();

export function fitMap() {
  carriedScale = undefined;
  change({ camera: null });
}

/**
 * @param {number} factor
 * @param {Flat} [pixel] What stays where it is, unless somebody is followed: then she does.
 */
export function zoomBy(factor, pixel = [size[0] / 2, size[1] / 2]) {
  const [{ x, y, scale }, her] = [camera(), followed()];
  const next = clamp(scale * factor, fitted().scale / 3, LARGEST);
  const [right, down] =
    her && her.world.id === shownWorld()?.id
      ? [her.at[0] - x, her.at[1] - y]
      : pixel.map((coordinate, axis) => (coordinate - size[axis] / 2) / scale);
  const share = 1 - scale / next;
  change({ camera: { x: x + right * share, y: y + down * share, scale: next } });
}

/** @param {Flat} pixels */
export function panBy([right, down]) {
  const { x, y, scale } = camera();
  change({ camera: { x: x + right / scale, y: y + down / scale, scale }, follow: view.follow && view.overview });
}

/** Where the NPC whom the map follows is. */
function followed() {
  const shown = frame.value;
  const index = view.follow && !view.overview && shown ? shown.day.indexOf(view.npc) : -1;
  const world = shown?.town.worlds[shown.positions[4 * index]];
  return shown && world && { world, at: flatPosition(shown, index) };
}

/** Goes to her world, and keeps her in the middle half of the map unless the whole world is in sight. */
export function followHer() {
  if (view.npc === null) carriedScale = undefined;
  const her = followed();
  if (!her) return;
  const [x, y] = her.at;
  if (her.world.id !== shownWorld()?.id) {
    carriedScale = view.camera?.scale ?? carriedScale;
    change({ world: her.world.id, camera: null });
    if (carriedScale && carriedScale > fitted().scale) change({ camera: { x, y, scale: carriedScale } });
  } else if (view.camera) {
    const [{ scale }, fit] = [view.camera, fitted()];
    const [across, down] = size.map((side) => side / 4 / scale);
    const next =
      scale <= fit.scale
        ? { ...fit, scale }
        : { x: clamp(view.camera.x, x - across, x + across), y: clamp(view.camera.y, y - down, y + down), scale };
    if (next.x !== view.camera.x || next.y !== view.camera.y) change({ camera: next });
  }
}

const radius = () => (view.overview ? 3.5 : figureRadius(top.camera.scale));

/**
 * What is at a pixel, topmost first.
 * @param {Flat} pixel
 */
export function targetsAt(pixel) {
  const person = frame.value && personAt(frame.value, figures, pixel, radius() + (view.overview ? 1 : 4));
  const distance = (/** @type {Target} */ { x, y, reach }) =>
    Math.max(Math.abs(x - pixel[0]) / reach[0], Math.abs(y - pixel[1]) / reach[1]);
  const near = [...fixtures, ...entityTargets]
    .filter((target) => distance(target) <= 1)
    .sort((a, b) => Math.round(a.reach[0] / 20 - b.reach[0] / 20) || distance(a) - distance(b));
  // In a crowd, somebody is always near a door.
  const isDoorFirst =
    person && near[0]?.act && !near[0].location && !view.overview && distance(near[0]) < distance(person);
  return !person ? near : isDoorFirst ? [...near, person] : [person, ...near];
}

export function drawMap() {
  const [layout, world, eye, shown] = [town.value, shownWorld(), camera(), frame.value];
  if (!layout || !world) return;
  const [shut, { blocked = [], walls = [] }] = [shutDoors(), instant.value ?? {}];
  const [heat, walks, otherWalks] = view.overview ? [] : [heatOf(world), herDay()?.walks, comparedWalks()];
  // The walk that she is on, or else the one that brought her here.
  const latest = shown && walks?.findLast((walk) => walk.start <= shown.time);
  const artwork = artOf(world)?.artwork;
  const isGroundNew = groundChanged(
    latest,
    world,
    view.overview,
    eye.x,
    eye.y,
    eye.scale,
    size,
    devicePixelRatio,
    colours,
    gridsLoaded,
    artwork,
    artPasses,
    view.floor,
    heat,
    walks,
    otherWalks,
    JSON.stringify([shut, blocked, walls]),
  );
  if (isGroundNew) ground.begin(eye, size);
  if (isGroundNew && view.overview) {
    fixtures = drawOverview(ground, layout, new Set(shut), world, (one) => headCounts(frame.value)(one.id));
  } else if (isGroundNew) {
    const spotsOf = (/** @type {Site[]} */ sites) =>
      sites.filter((site) => site.world === world.index).map((site) => world.spot(site));
    drawTerrain(ground, world, { walls: spotsOf(walls), blocked: spotsOf(blocked), artwork });
    if (heat) drawHeat(ground, heat);
    ground.stroke(linesOf(world, otherWalks ?? []), colours.ink, 2, [1, 5]);
    ground.stroke(linesOf(world, walks ?? []), colours.accent, 1.5);
    if (latest) drawWalk(ground, world, latest);
    fixtures = drawFixtures(
      ground,
      world,
      shut && new Set(shut),
      spotsOf(world.grid ? blocked : [...blocked, ...walls.filter(({ area }) => area === undefined)]),
    );
  }
  if (!topChanged(shown, view.npc, view.place) && !isGroundNew) return;
  top.begin(eye, size);
  if (!shown) return;
  /** @type {((at: Flat) => Flat)[]} A frame may be of the town before a reload, so it has its own indexes. */
  const spaces = view.overview ? overviewOf(shown.town).spaces : [];
  if (!view.overview) spaces[shown.town.world(world.id)?.index ?? shown.town.worlds.length] = (at) => at;
  figures = figuresOf(top, shown, spaces);
  const under = () => {
    if (latest && isCrowd(figures)) drawWalk(top, world, latest);
    const spot = layout.locate(view.place);
    if (spot?.world === world && !view.overview) markPlace(top.toScreen(spot.at), spot.label);
  };
  const over = () => heat && drawHeatOnFixtures(top, heat);
  drawPeople(top, shown, figures, { radius: radius(), named: !view.overview, under, over });
  drawExtras(top, shown, spaces, figures, radius());
}

/**
 * @param {Flat} pixel
 * @param {string} label
 */
function markPlace(pixel, label) {
  const reach = radius() + 9;
  top.disc(pixel, reach, null, colours.paper, 6);
  top.disc(pixel, reach, null, colours.ink, 2.5);
  top.label(label, pixel, reach + 4, { colour: colours.paper, plate: colours.ink, weight: 700 });
}
