// Times as the clock on the wall shows them.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const LAST_HOUR = 47;

/** What the clock shows as a game day begins. */
export let dayStart = 0;

/** @param {number} millis */
export function setDayStart(millis) {
  dayStart = millis;
}

/** @param {number} moment Since day 1 began. */
export const dayOf = (moment) => Math.floor(moment / DAY) + 1;

/** @param {number} moment Since day 1 began. */
export const split = (moment) => ({ day: dayOf(moment), time: moment % DAY });

/** @param {number} sinceMidnight */
export const sinceDawn = (sinceMidnight) => sinceMidnight - dayStart + (sinceMidnight < dayStart ? DAY : 0);

/** @param {number} time Since some day began. */
export function clock(time) {
  const minutes = Math.floor(((time + dayStart) % DAY) / MINUTE);
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/**
 * @param {number} start
 * @param {number} end
 */
export const span = (start, end) =>
  `${clock(start)}–${end > start && clock(end) === "00:00" && end - start >= MINUTE ? "24:00" : clock(end)}`;

/** @param {number} moment Since day 1 began. */
export const dayAndClock = (moment) => `day ${dayOf(moment)}, ${clock(moment)}`;

/**
 * As a script has it: `3 09:40:30`.
 * @param {number} moment Since day 1 began.
 */
export function scriptMoment(moment) {
  const seconds = Math.floor((moment % MINUTE) / 1000);
  return `${dayOf(moment)} ${clock(moment)}${seconds ? `:${String(seconds).padStart(2, "0")}` : ""}`;
}

/**
 * Reads `9`, `940`, `9:40`, `9:40 pm` or `09:40:30`. As in a town file, `24:30` is in the night that follows.
 * @param {string} text
 * @returns {number} Since the day began. It may lie in the next day.
 * @throws If the text is no time.
 */
export function readClock(text) {
  const parts = /^(\d{1,2})(?:[:.]?(\d\d)(?::(\d\d))?)?(?: ?([ap])m)?$/i.exec(text.trim());
  const [hours, minutes, seconds] = [1, 2, 3].map((index) => Number(parts?.[index] ?? 0));
  const refusal = (/** @type {string} */ cause) => new Error(`“${text.trim()}” is not a time: ${cause}.`);
  if (!parts) throw refusal("write hours and minutes, such as 09:40");
  if (hours > LAST_HOUR) throw refusal(`hours run to ${LAST_HOUR}`);
  if (minutes > 59 || seconds > 59) throw refusal("minutes and seconds run to 59");
  if (parts[4] && (hours < 1 || hours > 12)) throw refusal("with am or pm, hours run from 1 to 12");
  const hour = parts[4] ? (hours % 12) + (parts[4].toLowerCase() === "p" ? 12 : 0) : hours;
  return sinceDawn(hour * HOUR + minutes * MINUTE + seconds * 1000);
}

/** @param {number} millis */
export function duration(millis) {
  const minutes = Math.round(millis / MINUTE);
  if (millis < MINUTE) return `${Math.ceil(millis / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** @param {number} time Since the day began. */
export const percent = (time) => `${(100 * time) / DAY}%`;
