// Following the clock of the game that the viewer is attached to.

import { frame, now } from "../data.js";
import { changeTest } from "../dom.js";
import { status } from "../server.js";
import { MINUTE, split } from "../time.js";
import { change, go, passing, redraw, view } from "../view.js";

/** In real time. A clock that has stood for so long is paused. */
const LONGEST_TICK = 1000;
/** The page hears the time a few times a second, and glides to it over at most this long. */
const LONGEST_GLIDE = 250;
/** A longer step of the game's clock is a jump, and is shown as one. */
const LONGEST_STEP = 30 * MINUTE;

const playerMoved = changeTest();
let glide = { from: 0, to: -1, since: 0, lasts: 0 };
/** @type {number | undefined} The moment that following last put in view. */
let followed;
/** @type {number | undefined} */
let gameNumber;

/** Whether the view is of the game, and not of an opened file or an example. */
export const isOfGame = () => !!status.game?.play && view.file === null && !view.example;
export const isLive = () => isOfGame() && view.live && view.changes.length === 0;
export const isPaused = () => performance.now() - glide.since > LONGEST_TICK;

/** It leaves whatever is shown in the game's place. The browser's Back button brings that back. */
export function goLive() {
  if (!status.game?.play) return;
  [passing.playing, followed] = [0, undefined];
  const own = { file: null, fileName: "", example: null, aside: null, finding: null, changes: [] };
  go({ ...own, ...split(status.game.play.now), live: true, tab: view.tab === "replay" ? "game" : view.tab });
}

export const stopFollowing = () => isLive() && change({ live: false });
export const toggleLive = () => (isLive() ? stopFollowing() : goLive());

/**
 * Whoever else moves the time, or plays it, thereby stops the following.
 * @param {number} realTime
 */
export function followGame(realTime) {
  const present = status.game?.play?.now;
  if (present === undefined) return;
  meetNewGame();
  if (present !== glide.to) {
    const isStep = present > glide.to && present - glide.to < LONGEST_STEP;
    const lasts = Math.min(realTime - glide.since, LONGEST_GLIDE);
    glide = { from: isStep ? (followed ?? present) : present, to: present, since: realTime, lasts };
  }
  if (view.live && (!isLive() || passing.playing || (followed ?? now()) !== now())) {
    // The game was running, so Play was its Pause button.
    if (passing.playing > 0) passing.playing = 0;
    change({ live: false });
  }
  if (!view.live) return void (followed = undefined);
  const share = glide.lasts > 0 ? Math.min(1, (realTime - glide.since) / glide.lasts) : 1;
  followed = Math.round(glide.from + (glide.to - glide.from) * share);
  if (followed !== now() || view.time === null) change(split(followed));
  if (followed !== present) redraw();
  followPlayer();
}

/** A time that was scrubbed to in the last game means nothing in a new one. What-ifs are work, so they stay in view. */
function meetNewGame() {
  const [before, number] = [gameNumber, status.game?.play?.number];
  gameNumber = number;
  if (before !== undefined && before !== number && isOfGame() && !view.live && view.changes.length === 0) goLive();
}

/** The map goes through doors with the player, unless it follows an NPC. */
function followPlayer() {
  const world = frame.value?.extras?.entities.find((entity) => entity.is_player)?.world;
  if (world && playerMoved(world) && !view.follow && !view.overview && world !== view.world)
    change({ world, camera: null });
}
