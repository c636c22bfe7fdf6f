// What can be done to a schedule's blocks, by pointer or by key. Times are in minutes since the day began.

/** @import { OutlineBlock, OutlineSchedule, Selection, Written } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { timeOfDay, town } from "../data.js";
import { clamp } from "../dom.js";
import { toast } from "../floating.js";
import { MINUTE, clock, readClock } from "../time.js";
import { locationOf } from "./locations.js";
import { nameOfNpc } from "./sharing.js";
import { choose, chosen, herOutline, locate, saveTo } from "./state.js";

export const DAY_MINUTES = 1440;

/** @param {number} minutes */
export const wrapped = (minutes) => ((minutes % DAY_MINUTES) + DAY_MINUTES) % DAY_MINUTES;
/** @param {number} minutes */
export const clockAt = (minutes) => clock(wrapped(minutes) * MINUTE);
export const playhead = () => Math.floor(timeOfDay() / MINUTE);

/** @param {OutlineBlock} block */
export const captionOf = ({ id, activity, at }) =>
  activity ?? (/^\d+:\d\d/.test(id) ? at.map((place) => place.replace(/^[^/]*\//, "")).join(" or ") : id);

/**
 * @param {Selection} selection
 * @param {string} verb
 */
function labelOf(selection, verb) {
  const { block } = locate(herOutline(), selection);
  return `${verb} ${nameOfNpc(selection.npc)}'s ${block ? captionOf(block) : "block"}`;
}

/**
 * Says so if a block cannot be changed.
 * @param {{locked: string | null} | undefined} thing
 */
export function isLocked(thing) {
  if (thing?.locked) toast(`Not changed: ${thing.locked}`);
  return !thing || !!thing.locked;
}

/**
 * Limits a move so that the block and its neighbours each keep some time.
 * @param {OutlineSchedule} schedule
 * @param {OutlineBlock} block
 * @param {"start" | "end" | "both"} edge
 * @param {number} by
 * @returns {[number, number]} How far its start and its end move.
 */
export function limited({ blocks }, block, edge, by) {
  const [others, end] = [blocks.filter((other) => other !== block), block.start + block.minutes];
  const room = (/** @type {(other: OutlineBlock) => number} */ distance) =>
    Math.min(others.length ? Infinity : DAY_MINUTES - block.minutes, ...others.map((other) => distance(other) - 1));
  const before = room((other) => wrapped(block.start - other.start - 1) + 1);
  const after = room((other) => wrapped(other.start + other.minutes - end - 1) + 1);
  const isAlone = !others.length && block.value?.to === undefined;
  const [least, most] = isAlone
    ? [1 - DAY_MINUTES, DAY_MINUTES - 1]
    : { start: [-before, block.minutes - 1], end: [1 - block.minutes, after], both: [-before, after] }[edge];
  const moved = clamp(by, least, most);
  return isAlone ? [moved, moved] : [edge === "end" ? 0 : moved, edge === "start" ? 0 : moved];
}

/** @param {[number, number]} by */
export const retiming = ([start, end]) => ({ op: "retime", start_by: start, end_by: end });

/**
 * A typed time moves an edge as a drag would, but an earlier end leaves a gap. A start after the end moves the whole block.
 * @param {OutlineBlock} block
 * @param {Written} values
 */
export function setting({ start, minutes }, values) {
  const typed = values.from ?? values.to;
  const later = typed && parseInt(typed) < 24 ? wrapped(readClock(typed) / MINUTE - start) : 0;
  if (values.to && later > minutes) return retiming([0, later - minutes]);
  if (!values.from || !later) return { op: "set_block", values };
  if (later < minutes) return retiming([later, 0]);
  return retiming(later - minutes < DAY_MINUTES - later ? [later, later] : [later - DAY_MINUTES, 0]);
}

/**
 * @param {Selection} selection
 * @param {[number, number]} by
 */
export const retime = (selection, by) =>
  saveTo(labelOf(selection, "Move"), selection, retiming(by), () => {
    selection.start = wrapped((selection.start ?? 0) + by[0]);
  });

/**
 * It begins at the place where she would have been, so that the town is whole until its own is picked.
 * @param {number} start
 * @param {number} minutes
 */
export function addition(start, minutes) {
  const covering = herOutline()
    ?.schedules.toReversed()
    .filter(({ section }) => section !== "events")
    .flatMap(({ blocks }) => blocks.filter((block) => wrapped(start - block.start) < block.minutes));
  const known = covering?.flatMap(({ at }) => at).find((at) => !at.startsWith("with "));
  const at = known ?? town.value?.home?.places[0]?.label ?? "nowhere";
  return { op: "add_block", start, minutes, values: { at } };
}

/**
 * @param {Selection} selection Of a schedule.
 * @param {number} start
 * @param {number} minutes
 */
export function addBlock(selection, start, minutes) {
  const label = `Add a block for ${nameOfNpc(selection.npc)} at ${clockAt(start)}`;
  return saveTo(label, { ...selection, start: null }, addition(start, minutes), () => {
    const added = { ...selection, start };
    choose({ part: "npc", selection: added, focus: "strip" });
    pickPlace(added);
  });
}

/** Adds an hour at the playhead to the chosen schedule, or less if a block would be lost under it. */
export function addAtPlayhead() {
  const [{ schedule }, start] = [locate(herOutline(), chosen.selection), playhead()];
  if (!chosen.selection || !schedule) return toast("Choose a schedule first.");
  const ends = schedule.blocks.map((block) => wrapped(block.start + block.minutes - start - 1) + 1);
  const whole = schedule.blocks.map((block, index) =>
    ends[index] >= block.minutes ? ends[index] - block.minutes / 2 : 60,
  );
  if (!isLocked(schedule)) void addBlock(chosen.selection, start, Math.max(1, Math.floor(Math.min(60, ...whole))));
}

/** @param {Selection} selection */
export function pickPlace(selection) {
  if (selection === chosen.selection && locate(herOutline(), selection).block?.locked)
    return void isLocked(locate(herOutline(), selection).block);
  pickOnMap({
    prompt: "Click where this block sends the NPC.",
    take(at) {
      pickOnMap(null);
      const values = { at: locationOf(at) };
      void saveTo(`Send ${nameOfNpc(selection.npc)} to ${values.at}`, selection, { op: "set_block", values });
    },
  });
}

/**
 * Splits at the playhead, or in the middle if that is elsewhere.
 * @param {Selection} selection
 */
export function split(selection) {
  const { block } = locate(herOutline(), selection);
  if (!block || isLocked(block)) return;
  const since = wrapped(playhead() - block.start);
  const at = wrapped(block.start + (since > 0 && since < block.minutes ? since : Math.floor(block.minutes / 2)));
  void saveTo(labelOf(selection, "Split"), selection, { op: "split", at }, () => (selection.start = at));
}

/** @param {Selection} selection */
export function removeBlock(selection) {
  if (isLocked(locate(herOutline(), selection).block)) return;
  void saveTo(labelOf(selection, "Delete"), selection, { op: "remove_block" }, () =>
    choose({ selection: { ...selection, start: null }, focus: "strip" }),
  );
}
