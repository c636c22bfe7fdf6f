// While time plays, frames are asked for ahead and several at once, so that no picture waits for a request.

/** @import { Frame } from "./data.js" */
/** @import { Day } from "./day.js" */
/** @import { Scenario } from "./types.js" */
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
  const game = scenario();
  // It fails only if the town is reloaded or the server stops, and either brings a new day.
  const bytes = await ask({ frames: { day: day.number, times } }, game).catch(() => undefined);
  if (!bytes) return;
  own.ahead.push(...unpackFrames(town, day, times, game, bytes));
  own.isAsking = false;
}

/**
 * @param {Town} town
 * @param {Day} day
 * @param {number[]} times
 * @param {Scenario} game
 * @param {ArrayBuffer} bytes Those of a played game end with JSON, and then its length.
 * @returns {Frame[]}
 */
export function unpackFrames(town, day, times, game, bytes) {
  let [end, extras] = [bytes.byteLength, []];
  if (game.file !== undefined || game.game) {
    const length = new DataView(bytes).getUint32(end - 4, true);
    end -= length + 4;
    extras = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, end, length)));
  }
  const size = end / times.length;
  return times.map((time, index) => {
    const [numbers, count] = [new Float32Array(bytes, index * size, size / 4), 4 * day.people.length];
    return {
      town,
      day,
      time,
      positions: numbers.subarray(0, count),
      offsets: numbers.subarray(count),
      extras: extras[index],
    };
  });
}
