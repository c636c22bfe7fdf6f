// Shows the art of the map in view, under its walls.

/** @import { Artwork } from "./artwork.js" */
/** @import { World } from "../town.js" */
/** @import { Pen } from "./pen.js" */
import { byId, changeTest, fill, h, prose } from "../dom.js";
import { ask, causeOf, whileWaiting } from "../server.js";
import { redraw, view } from "../view.js";
import { count } from "../words.js";
import { readArtwork } from "./artwork.js";

/** @typedef {{artwork?: Artwork, notes: string[]}} Art */

/** Whoever is followed into a house soon comes out again. */
const WORLDS_KEPT = 3;
const MOST_NOTES = 50;

/** @type {Map<World | string, Art>} The last shown is last. */
const kept = new Map();
const notesChanged = changeTest();
/** It grows while the art is incomplete, so that the map knows to draw again. */
export let artPasses = 0;

/**
 * Asks for a world's art if the view calls for it, and returns what has come. Switching it off forgets it, so that
 * changed images can be seen.
 * @param {World} world
 */
export function artOf(world) {
  if (!view.art) kept.clear();
  if (!view.art || view.overview || !world.hasArt) return undefined;
  const key = world.asked.time === undefined ? `${world.reading} ${world.id}` : world;
  const art = kept.get(key) ?? load(world);
  kept.delete(key);
  kept.set(key, art);
  if (kept.size > WORLDS_KEPT) kept.delete([...kept.keys()][0]);
  return art;
}

/** @param {World} world */
function load({ id, asked }) {
  /** @type {Art} */
  const art = { notes: [] };
  void whileWaiting(async () => {
    try {
      const artwork = await readArtwork(await ask({ art: { world: id, time: asked.time } }, asked.scenario));
      [art.artwork, art.notes] = [artwork.isEmpty ? undefined : artwork, artwork.notes];
      if (artwork.isEmpty && !art.notes.length) art.notes = ["it has no visible tiles or images"];
    } catch (error) {
      art.notes = [causeOf(error)];
    }
  });
  return art;
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Artwork} artwork
 */
export function drawArt(pen, { bounds: { left, top, right, bottom } }, artwork) {
  const [red = 0, green = 0, blue = 0, alpha = 0] = artwork.background ?? [];
  pen.inWorld((context) => {
    context.fillStyle = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
    context.fillRect(left, top, right - left, bottom - top);
  });
  if (artwork.draw(pen)) return;
  artPasses++;
  redraw();
}

/**
 * Says what the art lacks.
 * @param {Art | undefined} art
 */
export function drawArtNotes(art) {
  const notes = art?.notes.length ? art.notes : undefined;
  if (!notesChanged(notes)) return;
  byId("art-notes").hidden = !notes;
  if (!notes) return;
  const heading = art?.artwork ? "Some of this map's art is not shown" : "This map's art is not shown";
  const more = notes.slice(1, MOST_NOTES).map((note) => h("li", {}, prose(note)));
  fill(
    byId("art-notes"),
    h("p", {}, `${heading}: `, prose(notes[0])),
    more.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, count(notes.length - 1, "other cause")),
        h("ul", { tabindex: 0 }, more, notes.length > MOST_NOTES && h("li", {}, "…")),
      ),
  );
}
