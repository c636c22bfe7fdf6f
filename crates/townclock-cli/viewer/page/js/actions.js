// What the user can ask for from several parts of the page.

/** @import { Change, View } from "./types.js" */
import { firstDay, lastDay, shownWorld, town } from "./data.js";
import { clamp } from "./dom.js";
import { ask } from "./server.js";
import { DAY, dayOf, split } from "./time.js";
import { change, go, passing, redraw, scenario, view } from "./view.js";

const TABS_ABOUT_HER = ["why", "day", "compare", "whatif", "edit"];

/**
 * Selects an NPC, and has the map follow her.
 * @param {string} npc
 * @param {Partial<View>} [more]
 */
export function select(npc, more) {
  go({ npc, follow: true, place: null, tab: TABS_ABOUT_HER.includes(view.tab) ? view.tab : "why", ...more });
}

/** @param {string} world */
export function showWorld(world) {
  go({ world, overview: false, camera: null, follow: false, place: null });
}

/**
 * What to change in the view so that the map shows a location, and marks it.
 * @param {string | null} label
 * @returns {Partial<View>}
 */
export function sightOf(label) {
  const spot = town.value?.locate(label);
  if (!spot) return { place: label };
  const camera =
    spot.world === shownWorld() && !view.overview && view.camera
      ? { ...view.camera, x: spot.at[0], y: spot.at[1] }
      : null;
  return { place: label, world: spot.world.id, overview: false, follow: false, camera };
}

export const toggleOverview = () => go({ overview: !view.overview, camera: null });

/** @param {number} day */
export const showDay = (day) => change({ day: clamp(day, firstDay(), lastDay()) });

/** @param {number} moment Since day 1 began. */
export const showMoment = (moment) =>
  change(split(Math.round(clamp(moment, (firstDay() - 1) * DAY, lastDay() * DAY - 1))));

/** @param {number} direction 1 or -1. It pauses if it already plays that way. */
export function togglePlay(direction) {
  passing.playing = passing.playing === direction ? 0 : direction;
  redraw();
}

/** @param {import("./view.js").Picking | null} picking */
export function pickOnMap(picking) {
  passing.picking = picking;
  redraw();
}

/**
 * Adds a what-if, unless the library refuses it.
 * @param {Change} added
 * @param {(change: Change) => boolean} [replaces]
 */
export async function addChange(added, replaces = () => false) {
  const withIt = () => [...view.changes.filter((one) => !replaces(one)), added];
  const [tried, day] = [withIt(), Math.max(view.day, dayOf(added.from ?? 0))];
  /** @type {{refused: [number, string][]}} */
  const { refused } = await ask({ refused: { day } }, { ...scenario(), changes: tried });
  const cause = new Map(refused).get(tried.length - 1);
  if (cause) throw new Error(cause);
  go({ changes: withIt() });
}

/** @param {(change: Change) => boolean} test */
export const removeChanges = (test) => go({ changes: view.changes.filter((one) => !test(one)) });

export const closeFile = () =>
  go({ file: null, fileName: "", place: null, tab: view.tab === "replay" ? "why" : view.tab });
