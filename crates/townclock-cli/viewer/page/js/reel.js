// While time plays, frames are asked for ahead and several at once, so that no picture waits for a request.

/** @import { Frame } from "./data.js" */
/** @import { Day } from "./day.js" */
/** @import { Town } from "./town.js" */
import { changeTest } from "./dom.js";
import { ask } from "./server.js";
import { DAY, MINUTE } from "./time.js";
import { passing, scenario, view } from "./view.js";

/** @typedef {{ahead: Frame[], isAsking: boolean}} Reel */

const FRAMES_A_SECOND = 60;
const FRAMES_AN_ASK = 15;
/** If the next frame is more steps off than this, the clock was moved by hand. */
const MOST_STEPS_OFF = 3;

const playChanged = changeTest();
/** @type {Reel} */
let reel = { ahead: [], isAsking: false };

/**
 * The latest frame that the clock has reached since the last call, if there is one. It has none while paused.
 * @param {Town} town
 * @param {Day} day
 * @param {number} time Since the day began.
 */
export function nextFrame(town, day, time) {
  const step = passing.playing * Math.ceil((view.speed * MINUTE) / FRAMES_A_SECOND);
  const stepsOff = (/** @type {Frame | undefined} */ frame) => (frame ? (frame.time - time) / step : NaN);
  if (playChanged(town, day, step) || stepsOff(reel.ahead[0]) > MOST_STEPS_OFF) reel = { ahead: [], isAsking: false };
  if (!step) return undefined;
  let due;
  while (stepsOff(reel.ahead[0]) < 0.5) due = reel.ahead.shift();
  if (!reel.isAsking && reel.ahead.length < FRAMES_AN_ASK) {
    const from = reel.ahead.at(-1)?.time ?? time;
    const times = Array.from({ length: FRAMES_AN_ASK }, (_, index) => from + step * (index + 1));
    const hasSameMap = (/** @type {number} */ one) => day.builtAt((day.number - 1) * DAY + one) === town.asked.time;
    void extend(
      reel,
      town,
      day,
      times.filter((one) => one >= 0 && one < DAY && hasSameMap(one)),
    );
  }
  return due;
}

/**
 * @param {Reel} own
 * @param {Town} town
 * @param {Day} day
 * @param {number[]} times
 */
async function extend(own, town, day, times) {
  if (!times.length) return;
  own.isAsking = true;
  // It fails only if the town is reloaded or the server stops, and either brings a new day.
  const bytes = await ask({ frames: { day: day.number, times } }, scenario()).catch(() => undefined);
  if (!bytes) return;
  const numbers = new Float32Array(bytes);
  const size = numbers.length / times.length;
  for (const [index, time] of times.entries())
    own.ahead.push({ town, day, time, ...unpackFrame(day, numbers.subarray(index * size, (index + 1) * size)) });
  own.isAsking = false;
}

/**
 * @param {Day} day
 * @param {Float32Array} numbers Those of one frame.
 */
export const unpackFrame = ({ people }, numbers) => ({
  positions: numbers.subarray(0, 4 * people.length),
  offsets: numbers.subarray(4 * people.length),
});
