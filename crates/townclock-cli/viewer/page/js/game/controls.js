// What the page says of the attached game: the Live button, its present on the timeline, and a bar if it is not there.

/** @import { GameStatus } from "../types.js" */
import { dawn, now } from "../data.js";
import { byId, changeTest, clamp, fill, h, mark, prose, write } from "../dom.js";
import { status } from "../server.js";
import { DAY, dayAndClock, percent } from "../time.js";
import { isLive, isOfGame, isPaused, stopFollowing, toggleLive } from "./clock.js";

const button = h("button", { id: "live", title: "Follow the game's clock (L)", click: toggleLive }, h("i"), "Live");
const standing = h("span", { id: "game-standing", class: "soft" });
const bar = h("div", { id: "game-bar", role: "status", hidden: true });
const unplayed = h("div", { id: "unplayed" });
const barChanged = changeTest();

export function drawGameControls() {
  const { game } = status;
  if (game && !button.isConnected) {
    byId("transport").append(button, standing);
    byId("canvases").before(bar);
    byId("playhead-track").prepend(unplayed);
    byId("clock").addEventListener("focus", stopFollowing);
  }
  if (!button.isConnected) return;
  button.hidden = standing.hidden = !game?.play;
  unplayed.hidden = !isOfGame();
  if (game?.play) {
    mark(button, "aria-pressed", isLive());
    mark(button, "data-running", game.link === "attached" && !isPaused());
    write(standing, standingOf(game, game.play.now));
    unplayed.style.left = percent(clamp(game.play.now - dawn(), 0, DAY));
  }
  if (barChanged(game?.link, game?.cause, game?.port)) {
    const words = game && trouble(game);
    bar.hidden = !words;
    bar.classList.toggle("bad", game?.link === "refused");
    fill(bar, words && h("p", {}, h("b", {}, words[0]), " ", prose(words[1])));
  }
}

/**
 * @param {GameStatus} game
 * @param {number} present
 */
function standingOf({ link }, present) {
  const doing = link !== "attached" ? "ended" : isPaused() ? "paused" : "running";
  if (isLive() || !isOfGame()) return `Game ${doing}`;
  return now() > present ? "Not played yet" : `Game ${doing} · ${dayAndClock(present)}`;
}

/** @param {GameStatus} game */
function trouble({ link, cause = "", port }) {
  return {
    attached: undefined,
    waiting: [
      `Waiting for a game on port ${port}.`,
      "Start a debug build that calls `serve_viewer`, or press View Game in Godot's dock.",
    ],
    ended: ["The game has ended.", "This is what it played. The next game that starts will take its place."],
    refused: ["Cannot attach.", cause],
  }[link];
}
