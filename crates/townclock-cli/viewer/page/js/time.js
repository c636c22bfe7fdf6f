// Times as the clock on the wall shows them.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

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
export const sinceDawn = (sinceMidnight) => (sinceMidnight - dayStart + DAY) % DAY;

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
 * Reads `9`, `940`, `9:40` or `09:40:30`.
 * @param {string} text
 * @returns {number | undefined} Since the day began.
 */
export function readClock(text) {
  const parts = /^(\d{1,2})(?:[:.]?([0-5]\d)(?::([0-5]\d))?)?$/.exec(text.trim());
  const [hours, minutes, seconds] = [1, 2, 3].map((index) => Number(parts?.[index] ?? 0));
  return parts && hours <= 24 ? sinceDawn((hours * HOUR + minutes * MINUTE + seconds * 1000) % DAY) : undefined;
}

/** @param {number} millis */
export function duration(millis) {
  const minutes = Math.round(millis / MINUTE);
  if (millis < MINUTE) return `${Math.ceil(millis / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** @param {number} time Since the day began. */
export const percent = (time) => `${(100 * time) / DAY}%`;
