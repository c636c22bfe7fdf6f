// The time bar: the day, the clock, playing and scrubbing.

import { showDay, showMoment, togglePlay } from "../actions.js";
import { dawn, day, firstDay, lastDay, now, opening, timeOfDay } from "../data.js";
import { byId, changeTest, fill, find, h, icon, mark, write } from "../dom.js";
import { editInPlace } from "../field.js";
import { isLive } from "../game/clock.js";
import { DAY, MINUTE, clock, dayOf, dayStart, percent, readClock } from "../time.js";
import { change, passing, redraw, view } from "../view.js";
import { hourLabels } from "./bars.js";

/** In game minutes a second. */
const SPEEDS = [0.25, 1, 2, 5, 15, 60];
/** A longer pause between frames means that the page was hidden, and time should not leap. */
const LONGEST_FRAME = 250;

const [clockField, scrub, speed] = [
  find("clock", HTMLInputElement),
  find("scrub", HTMLInputElement),
  find("speed", HTMLSelectElement),
];
const [minuteChanged, playChanged, axisChanged] = [changeTest(), changeTest(), changeTest()];
/** @type {number | undefined} */
let lastFrame;

export function startTransport() {
  const name = (/** @type {number} */ minutes) =>
    minutes < 1 ? `${minutes * 60} sec` : minutes < 60 ? `${minutes} min` : `${minutes / 60} hour`;
  fill(
    speed,
    SPEEDS.map((minutes) => h("option", { value: minutes }, `${name(minutes)}/s`)),
  );
  speed.addEventListener("change", () => change({ speed: Number(speed.value) }));
  byId("play").addEventListener("click", () => togglePlay(passing.playing || 1));
  byId("rewind").addEventListener("click", () => togglePlay(-1));
  byId("day-before").addEventListener("click", () => showDay(view.day - 1));
  byId("day-after").addEventListener("click", () => showDay(view.day + 1));
  scrub.addEventListener("input", () => change({ time: scrub.valueAsNumber * MINUTE }));
  clockField.addEventListener("focus", () => {
    if (passing.playing) togglePlay(passing.playing);
    clockField.select();
  });
  editInPlace(
    clockField,
    () => clock(timeOfDay()),
    (text) => {
      showMoment(dawn() + readClock(text));
      clockField.value = clock(timeOfDay());
    },
  );
}

/**
 * Moves the clock while it plays. It waits for a day that has not come yet.
 * @param {number} realTime
 */
export function playOn(realTime) {
  const passed = Math.min(realTime - (lastFrame ?? realTime), LONGEST_FRAME);
  lastFrame = passing.playing ? realTime : undefined;
  if (!passing.playing) return;
  redraw();
  if (!day.fresh) return;
  const next = now() + (passing.playing * passed * view.speed * MINUTE) / 1000;
  if (dayOf(next) < firstDay() || dayOf(next) > lastDay()) passing.playing = 0;
  showMoment(next);
}

export function drawTransport() {
  const time = timeOfDay();
  byId("playhead").style.translate = percent(time);
  if (minuteChanged(clock(time), dayStart)) {
    [clockField.value, scrub.valueAsNumber] = [clock(time), Math.floor(time / MINUTE)];
    mark(scrub, "aria-valuetext", clock(time));
  }
  write(byId("date-text"), `Day ${view.day}${day.value?.number === view.day ? ` · ${day.value.date}` : ""}`);
  const isMoving = passing.playing !== 0 || isLive();
  if (playChanged(isMoving, passing.playing, view.speed, view.day <= firstDay())) {
    fill(byId("play"), icon(isMoving ? "pause" : "play"));
    mark(byId("play"), "aria-label", isMoving ? "Pause" : "Play");
    mark(byId("rewind"), "aria-pressed", passing.playing < 0);
    // A button that is really disabled would keep the focus, and swallow the keys.
    mark(byId("day-before"), "aria-disabled", view.day <= firstDay());
    speed.value = String(view.speed);
  }
  if (axisChanged(dayStart, view.day, view.changes, opening.value)) {
    const inputs = [
      ...view.changes.map((one) => one.from),
      ...(opening.value?.file?.marks ?? []).map((one) => one.time),
    ];
    const today = new Set(
      inputs.flatMap((moment) => (moment !== null && dayOf(moment) === view.day ? [moment % DAY] : [])),
    );
    fill(byId("hours"), hourLabels());
    fill(
      byId("marks"),
      [...today].map((at) => h("i", { style: { left: percent(at) } })),
    );
  }
}
