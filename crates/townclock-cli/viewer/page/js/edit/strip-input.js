// The pointer and the keys on the strip of schedules.

/** @import { NpcOutline, OutlineBlock, OutlineSchedule, Selection } from "./types.js" */
import { byId, clamp } from "../dom.js";
import { showTipsIn } from "../timeline/bars.js";
import { passing, redraw, view } from "../view.js";
import * as blocks from "./blocks.js";
import { DAY_MINUTES, wrapped } from "./blocks.js";
import { addressOf, choose, chosen, herOutline, inOrderTried, locate, preview, todaysSchedules } from "./state.js";

/** @typedef {"start" | "end" | "both"} Edge */
/** @typedef {{selection: Selection, edge: Edge, by: [number, number]} | {selection: Selection, from: number, to: number}} Drag */

/** Times go by this many minutes, unless Alt is held. */
const STEP = 5;
/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 4;
/** Presses of a key that follow each other within this time make one edit. */
const KEY_PAUSE = 600;

const rows = byId("strip-rows");
/** @type {Drag | null} It stays until its edit has been drawn. */
export let drag = null;
/** @type {NpcOutline | undefined} The outline that the drag is of. */
let dragged;
let keyTimer = 0;

export function startStripInput() {
  showTipsIn(byId("strip"));
  rows.addEventListener("pointerdown", onPress);
  rows.addEventListener("keydown", onKey);
  rows.addEventListener("blur", () => keyTimer && endDrag());
}

/** @type {{key: string, ids: Set<string>}} Those that have been chosen, for one NPC and day. */
let opened = { key: "", ids: new Set() };

/** Those that apply today, and those that have been chosen. They stay, or the rows would move under the pointer. */
export function shownSchedules() {
  const key = `${view.day} ${view.npc}`;
  if (opened.key !== key) opened = { key, ids: new Set() };
  if (chosen.selection) opened.ids.add(chosen.selection.schedule);
  const shown = herOutline()?.schedules.filter(({ id }) => todaysSchedules().includes(id) || opened.ids.has(id));
  return inOrderTried(shown ?? []);
}

/** Drops a drag whose edit has come back as a new outline. */
export function forgetFinishedDrag() {
  if (dragged !== herOutline() && !passing.isDragging) drag = null;
}

/** @param {Drag | null} next */
function setDrag(next) {
  if (next && JSON.stringify(next) === JSON.stringify(drag)) return;
  [drag, dragged, passing.isDragging] = [next, herOutline(), !!next];
  if (!next) passing.triedDay = null;
  else {
    const own = "by" in next ? blocks.retiming(next.by) : blocks.addition(next.from, next.to - next.from);
    void preview({ ...addressOf(dragged, next.selection), ...own });
  }
  redraw();
}

async function endDrag() {
  const ended = drag;
  clearTimeout(keyTimer);
  [keyTimer, passing.isDragging] = [0, false];
  const isMade =
    ended &&
    ("by" in ended
      ? ended.by.some(Boolean) && (await blocks.retime(ended.selection, ended.by))
      : ended.to > ended.from && (await blocks.addBlock(ended.selection, ended.from, ended.to - ended.from)));
  if (!isMade && drag === ended) setDrag(null);
}

/** @param {PointerEvent} event */
function onPress(event) {
  const [outline, target] = [herOutline(), /** @type {HTMLElement} */ (event.target)];
  const schedule = outline?.schedules[Number(target.closest("[data-schedule]")?.getAttribute("data-schedule") ?? NaN)];
  if (event.button !== 0 || !outline || !schedule || (drag && !keyTimer)) return;
  if (keyTimer) return void endDrag();
  const block = schedule.blocks[Number(target.closest("[data-block]")?.getAttribute("data-block") ?? NaN)];
  const selection = { npc: outline.id, schedule: schedule.id, start: block ? wrapped(block.start) : null };
  choose({ part: "npc", selection });
  const box = target.closest(".track")?.getBoundingClientRect();
  if (!box) return;
  const edge = /** @type {Edge} */ (target.dataset.edge ?? "both");
  const minuteAt = (/** @type {number} */ x) => clamp((DAY_MINUTES * (x - box.left)) / box.width, 0, DAY_MINUTES);
  const stop = new AbortController();
  const onMove = (/** @type {PointerEvent} */ { clientX, altKey }) => {
    if (!drag && Math.abs(clientX - event.clientX) < CLICK_SLACK) return;
    if (block ? !block.can_move && blocks.isLocked(block) : blocks.isLocked(schedule)) return stop.abort();
    const snap = (/** @type {number} */ minute) => (altKey ? Math.round(minute) : STEP * Math.round(minute / STEP));
    const [first, now] = [minuteAt(event.clientX), minuteAt(clientX)];
    if (!block) return setDrag({ selection, from: snap(Math.min(first, now)), to: snap(Math.max(first, now)) });
    const held = block.start + (edge === "end" ? block.minutes : 0);
    setDrag({ selection, edge, by: blocks.limited(schedule, block, edge, snap(held + now - first) - held) });
  };
  const end = (/** @type {boolean} */ isKept) => {
    stop.abort();
    if (isKept) void endDrag();
    else setDrag(null);
  };
  const onEscape = (/** @type {KeyboardEvent} */ key) => key.key === "Escape" && (key.preventDefault(), end(false));
  rows.setPointerCapture(event.pointerId);
  rows.addEventListener("pointermove", onMove, stop);
  rows.addEventListener("pointerup", () => end(true), stop);
  rows.addEventListener("pointercancel", () => end(false), stop);
  addEventListener("keydown", onEscape, { capture: true, signal: stop.signal });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [outline, shown] = [herOutline(), shownSchedules()];
  const { schedule, block, blockIndex } = locate(outline, chosen.selection);
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!outline || event.ctrlKey || event.metaKey || ["Shift", "Alt"].includes(event.key)) return;
  if (across && (event.shiftKey || event.altKey)) {
    if (chosen.selection && schedule && block && (block.can_move || !blocks.isLocked(block)) && (!drag || keyTimer))
      nudge(
        chosen.selection,
        schedule,
        block,
        event.shiftKey && event.altKey ? "both" : event.altKey ? "start" : "end",
        across * STEP,
      );
  } else if (keyTimer) {
    if (event.key === "Escape") drag = null;
    void endDrag();
    if (event.key === "Tab") return;
  } else if (across || down) {
    const next = shown[clamp((schedule ? shown.indexOf(schedule) : -1) + (down ?? 0), 0, shown.length - 1)];
    if (!next) return;
    const isNow = (/** @type {OutlineBlock} */ one) => wrapped(blocks.playhead() - one.start) < one.minutes;
    const index =
      across && block ? blockIndex + across + next.blocks.length : Math.max(0, next.blocks.findIndex(isNow));
    const start = next.blocks[index % next.blocks.length]?.start;
    choose({
      part: "npc",
      selection: { npc: outline.id, schedule: next.id, start: start === undefined ? null : wrapped(start) },
    });
  } else if (event.key === "Enter") choose({ part: "npc", focus: block ? "block/from" : "schedule/id" });
  else return;
  event.preventDefault();
}

/**
 * @param {Selection} selection
 * @param {OutlineSchedule} schedule
 * @param {OutlineBlock} block
 * @param {Edge} edge
 * @param {number} by
 */
function nudge(selection, schedule, block, edge, by) {
  const [start, end] = drag && "by" in drag ? drag.by : [0, 0];
  const moved = { ...block, start: block.start + start, minutes: block.minutes - start + end };
  const more = blocks.limited(
    { ...schedule, blocks: schedule.blocks.map((one) => (one === block ? moved : one)) },
    moved,
    edge,
    by,
  );
  setDrag({ selection, edge, by: [start + more[0], end + more[1]] });
  clearTimeout(keyTimer);
  keyTimer = window.setTimeout(endDrag, KEY_PAUSE);
}
