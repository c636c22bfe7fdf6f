// What is chosen in the editor, and the answers that it is drawn from.

/** @import { Names, NpcOutline, OutlineBlock, OutlineSchedule, Selection, TownChange, WorldOutline, Year } from "./types.js" */
import { day, herDay, npcDay, readingTime, selected, shownWorld } from "../data.js";
import { changeTest } from "../dom.js";
import { Query, ask, isWaiting, status } from "../server.js";
import { change, passing, redraw, scenario, view } from "../view.js";
import { SOURCES } from "../words.js";
import { canWrite, into, save, send } from "./session.js";

/** @typedef {{kind: "place" | "door", id: string} | {kind: "new-place", at: unknown}} Thing */

/** @type {Query<NpcOutline>} */
const npcOutline = new Query();
/** @type {Query<WorldOutline>} */
const worldOutline = new Query();
/** @type {Query<Names>} */
export const names = new Query();
/** @type {Query<Year>} */
const year = new Query(true);
const [npcChanged, worldChanged] = [changeTest(), changeTest()];

export const chosen = {
  /** @type {"npc" | "new-npc" | "map"} What the Edit tab shows. */
  part: "npc",
  /** @type {Selection | null} */
  selection: null,
  /** @type {Thing | null} In the world in view. */
  thing: null,
  /** @type {string | null} The `data-key` of a control that gets the focus once it is drawn. */
  focus: null,
};

export const isEditing = () => view.editing && canWrite();
export const herOutline = () => (isEditing() && npcOutline.value?.id === view.npc ? npcOutline.value : undefined);
export const herYear = () => (year.value?.npc === view.npc ? year.value : undefined);
export const mapOutline = () => (worldOutline.value?.id === shownWorld()?.id ? worldOutline.value : undefined);
/** The ids of the schedules that she follows on the day in view. */
export const todaysSchedules = () => herYear()?.days.find((one) => one.day === view.day)?.schedules ?? [];
/** @param {OutlineSchedule[]} schedules */
export const inOrderTried = (schedules) =>
  schedules.toSorted((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source));
/** Whether what is drawn is of the files as they are now. */
export const isCurrent = () => !npcOutline.isLoading && !worldOutline.isLoading;

/** @param {Partial<typeof chosen>} patch */
export function choose(patch) {
  Object.assign(chosen, patch);
  change({ tab: "edit" });
}

export function refreshEditor() {
  if (passing.triedDay && !passing.isDragging && !isWaiting() && !npcDay.isLoading)
    [passing.triedDay] = [null, redraw()];
  if (!isEditing() || !status.revision) return;
  const [npc, world] = [selected()?.id, shownWorld()?.id];
  if (npcChanged(view.npc)) Object.assign(chosen, { selection: null, part: view.npc === null ? chosen.part : "npc" });
  if (worldChanged(world)) chosen.thing = null;
  names.want({ names: {} });
  if (world !== undefined && chosen.part === "map")
    worldOutline.want({ world_outline: { world, into: into() } }, undefined, (answer) => ({ ...answer, id: world }));
  if (npc === undefined || !day.fresh) return;
  npcOutline.want({ npc_outline: { npc, into: into() } }, undefined, (answer) => ({ ...answer, id: npc }));
  year.want({ year: { time: readingTime(), npc } }, scenario());
}

/**
 * Finds a selection in an outline.
 * @param {NpcOutline | undefined} outline
 * @param {Selection | null} selection
 */
export function locate(outline, selection) {
  const index = outline?.schedules.findIndex(({ id }) => id === selection?.schedule) ?? -1;
  const schedule = outline?.schedules[index];
  const blockIndex = schedule?.blocks.findIndex(({ start }) => start % 1440 === selection?.start) ?? -1;
  return { index, schedule, blockIndex, block: schedule?.blocks[blockIndex] };
}

/**
 * The fields by which a change names a selection.
 * @param {NpcOutline | undefined} outline
 * @param {Selection} selection
 */
export function addressOf(outline, selection) {
  const { index, schedule, blockIndex, block } = locate(outline, selection);
  if (!schedule || (selection.start !== null && !block)) throw new Error("what you were editing is no longer there");
  return { npc: selection.npc, schedule: index, block: blockIndex };
}

/**
 * Saves a change to a schedule or a block, wherever earlier edits have put that by then.
 * @param {string} label
 * @param {Selection} selection
 * @param {TownChange | ((block: OutlineBlock) => TownChange)} own A function is given the block as it is by then.
 * @param {() => void} [then]
 */
export function saveTo(label, selection, own, then) {
  const addressed = async () => {
    const outline = await ask({ npc_outline: { npc: selection.npc, into: into() } });
    const [address, { block }] = [addressOf(outline, selection), locate(outline, selection)];
    return { ...address, ...(typeof own === "function" ? own(/** @type {OutlineBlock} */ (block)) : own) };
  };
  return save(label, addressed, then);
}

/** @returns {Promise<WorldOutline>} The world's outline after every edit so far. */
export const askWorld = (/** @type {string} */ world) => ask({ world_outline: { world, into: into() } });

/** @type {TownChange | undefined} */
let wanted;
let isTrying = false;

/**
 * Shows the selected NPC's day as it would be with a change. While one is being tried, only the latest waits.
 * @param {TownChange} tried
 */
export async function preview(tried) {
  wanted = tried;
  if (isTrying || !herDay()) return;
  isTrying = true;
  for (let next; wanted !== next && passing.isDragging;) {
    next = wanted;
    const ask = {
      revision: status.revision,
      scenario: scenario(),
      question: { npc: { day: view.day, npc: view.npc } },
    };
    // What is refused is explained if the user lets go there.
    const answer = await send({ preview: { change: next, into: into(), ask } }).catch(() => null);
    if (passing.isDragging) passing.triedDay = answer;
  }
  isTrying = false;
  redraw();
}
