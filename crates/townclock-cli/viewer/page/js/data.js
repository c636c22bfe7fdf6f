// The answers that most of the page shares, kept in step with the view.

/** @import { Extras, Findings, Instant, NpcDay, Opening } from "./types.js" */
import { Day } from "./day.js";
import { changeTest } from "./dom.js";
import { nextFrame, unpackFrames } from "./reel.js";
import { Query, status } from "./server.js";
import { DAY, dayOf, setDayStart, sinceDawn } from "./time.js";
import { Town } from "./town.js";
import { change, passing, redraw, scenario, view } from "./view.js";

/** @typedef {{town: Town, day: Day, time: number, positions: Float32Array, offsets: Float32Array, extras?: Extras | null}} Frame For each person: her world, x, y and z; and the x, y and z that keep her out of others, unless the town is too large. */

const OPENING_CLOCK = 9 * 3_600_000;
/** While time moves, the words in the panel change no more often than this. */
const READING_MILLIS = 200;
const CHECK_POLL_MILLIS = 100;
/** The check of a larger town would slow the map for a while, so it waits to be asked for. */
const CHECKED_UNASKED = 1000;

/** @type {Query<Town>} */
export const town = new Query();
/** @type {Query<Opening>} */
export const opening = new Query();
/** @type {Query<Day>} */
export const day = new Query();
/** @type {Query<Frame>} */
export const frame = new Query(true);
/** @type {Query<Instant>} */
export const instant = new Query(true);
/** @type {Query<NpcDay & {id: string}>} */
export const npcDay = new Query();
/** @type {Query<Findings>} */
export const findings = new Query(true);

const townChanged = changeTest();
/** @type {string | undefined} */
let lastHome;
let reading = { time: 0, since: -Infinity };

/** Since the day began. */
export const timeOfDay = () => view.time ?? 0;
/** Since day 1 began. */
export const dawn = () => (view.day - 1) * DAY;
/** Since day 1 began. */
export const now = () => dawn() + timeOfDay();
/** As `now`, but it changes slowly enough to read by. */
export const readingTime = () => reading.time;
/** When the user's own game opens, which is later than day 1 only for a save or a running game. */
export const opensAt = () => ((view.file !== null || scenario().game) && opening.value?.file ? opening.value.time : 0);
/** A save holds its day's steps before its own moment, and nothing else of that time. */
export const isBeforeSave = () => now() < opensAt();
export const firstDay = () => dayOf(opensAt());
export const lastDay = () => town.value?.calendar.last_day ?? 1;
export const selected = () => (view.npc === null ? undefined : day.value?.person(view.npc));
export const shownWorld = () => (view.world !== null && town.value?.world(view.world)) || town.value?.home;

/** The instant's answer, if it is about the selected NPC. */
export const herInstant = () => (instant.value?.why?.npc === view.npc ? instant.value : undefined);
/** The indexes of the doors that are shut at the instant. Before a save's own moment, that is not known. */
export function shutDoors() {
  const { shut_portals: forwards, shut_back: back = [] } = instant.value ?? { shut_portals: [] };
  return forwards && [...forwards, ...back.map((index) => ~index)];
}
export const herDay = () =>
  selected() && npcDay.value?.id === view.npc ? (passing.triedDay ?? npcDay.value) : undefined;

export function refresh() {
  const since = day.value?.number === view.day ? day.value.builtAt(now()) : undefined;
  const asked = { time: since, scenario: since === undefined ? undefined : scenario() };
  const layout =
    status.revision && town.want({ town: { time: since } }, asked.scenario, (answer) => new Town(answer, asked));
  if (!layout) return;
  if (townChanged(layout)) afterReading(layout);
  setDayStart(layout.calendar.day_start);
  if (view.time === null) change({ time: sinceDawn(OPENING_CLOCK) });
  if (!opening.want({ opening: {} }, { ...scenario(), changes: [] })) return;
  if (view.day < firstDay() || view.day > lastDay()) change({ day: view.day < firstDay() ? firstDay() : lastDay() });
  const today = day.want({ day: { day: view.day } }, scenario(), (answer) => new Day(answer));
  if (!today) return;

  const time = timeOfDay();
  const played = nextFrame(layout, today, time);
  if (played) frame.take(played);
  // A running game's day may be renewed while the time stands.
  if (frame.fresh && frame.fresh.day !== today) frame.expire();
  const game = scenario();
  const read = (/** @type {ArrayBuffer} */ bytes) => unpackFrames(layout, today, [time], game, bytes)[0];
  if (!passing.playing) frame.want({ frames: { day: view.day, times: [time] } }, game, read);
  keepReadingUp();
  const npc = selected()?.id;
  instant.want({ moment: { time: reading.time, npc } }, scenario());
  if (npc !== undefined) npcDay.want({ npc: { day: view.day, npc } }, scenario(), (answer) => ({ ...answer, id: npc }));
  if (view.tab === "check" || view.editing || today.people.length <= CHECKED_UNASKED)
    findings.want({ findings: {} }, undefined, pollUntilDone);
}

/** @param {Town} layout */
function afterReading({ home }) {
  // The last findings are of other files, and a large town is not checked again unasked.
  findings.take({});
  // An edit can make another world the first, and the map must stay where it was.
  if (view.world === null && lastHome !== undefined && lastHome !== home?.id) change({ world: lastHome });
  lastHome = home?.id;
}

function keepReadingUp() {
  if (reading.time === now()) return;
  if (dayOf(reading.time) === view.day && performance.now() - reading.since < READING_MILLIS) redraw();
  else reading = { time: now(), since: performance.now() };
}

/** @param {Findings} answer */
function pollUntilDone(answer) {
  if (!answer.issues) {
    setTimeout(() => {
      findings.expire();
      redraw();
    }, CHECK_POLL_MILLIS);
  }
  return answer;
}
