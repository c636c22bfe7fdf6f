// Switching editing on, undo and redo, where edits go, and the editor's keys.

import { pickOnMap } from "../actions.js";
import { byId, changeTest, fill, find, h, mark } from "../dom.js";
import { status } from "../server.js";
import { change, passing, view } from "../view.js";
import { addAtPlayhead, pickPlace, removeBlock, split } from "./blocks.js";
import { drawLocations } from "./locations.js";
import { drawMapTools, startMapTools } from "./map-tools.js";
import { canWrite, into, keep, startSession, step } from "./session.js";
import { chosen, isEditing } from "./state.js";
import { startStripInput } from "./strip-input.js";
import { drawStrip } from "./strip.js";

const destinations = find("into", HTMLSelectElement);
const [controlsChanged, modsChanged, pickingChanged] = [changeTest(), changeTest(), changeTest()];
/** @type {Element | undefined} What had the focus before the map was given it. */
let lender;

export function toggleEditing() {
  if (!status.editing) return;
  pickOnMap(null);
  change(
    view.editing ? { editing: false, tab: view.tab === "edit" ? "why" : view.tab } : { editing: true, tab: "edit" },
  );
}

/** @param {(selection: import("./types.js").Selection) => void} act */
const onBlock = (act) => () =>
  isEditing() && chosen.part === "npc" && chosen.selection && chosen.selection.start !== null && act(chosen.selection);

/** @type {[keys: string[], does: string, act?: () => unknown][]} Those with no act are handled where they apply. */
export const EDITOR_KEYS = [
  [["e"], "Edit, or stop editing", toggleEditing],
  [["b"], "Go to the NPC's blocks, where arrows choose and Enter opens", () => byId("strip-rows").focus()],
  [["Alt+←→", "Shift+←→"], "Move the block's start, its end, or with both keys all of it"],
  [["n"], "Add a block at the playhead", () => isEditing() && addAtPlayhead()],
  [["s"], "Split the block at the playhead", onBlock(split)],
  [["w"], "Pick where the block sends the NPC", onBlock(pickPlace)],
  [["Delete", "Backspace"], "Delete the block", onBlock(removeBlock)],
  [["Ctrl+Z", "Ctrl+Y"], "Undo, redo"],
];

export function startEditor() {
  startSession();
  startStripInput();
  startMapTools();
  byId("edit").addEventListener("click", toggleEditing);
  for (const direction of /** @type {const} */ (["undo", "redo"]))
    byId(direction).addEventListener("click", () => step(direction));
  destinations.addEventListener("change", () => keep({ into: destinations.value || null }));
  addEventListener("keydown", onUndoKey);
}

/** @param {KeyboardEvent} event */
function onUndoKey(event) {
  const [key, { target }] = [event.key.toLowerCase(), event];
  // Text that is being typed has an undo of its own.
  const isTyping =
    target instanceof HTMLInputElement &&
    target.type !== "checkbox" &&
    (target.value !== target.defaultValue || !target.closest(".editor"));
  if (
    !(event.ctrlKey || event.metaKey) ||
    event.altKey ||
    !"zy".includes(key) ||
    isTyping ||
    !canWrite() ||
    document.querySelector("dialog[open]")
  )
    return;
  event.preventDefault();
  void step(key === "y" || event.shiftKey ? "redo" : "undo");
}

export function drawEditor() {
  const { editing } = status;
  if (controlsChanged(!editing, editing?.undo, editing?.redo, view.editing, canWrite())) {
    byId("edit").hidden = !editing;
    mark(byId("edit"), "aria-pressed", view.editing);
    for (const [direction, name, key] of /** @type {const} */ ([
      ["undo", "Undo", "Z"],
      ["redo", "Redo", "Y"],
    ])) {
      const label = editing?.[direction];
      byId(direction).hidden = !canWrite() || !(view.editing || editing?.undo || editing?.redo);
      byId(direction).title = label ? `${name}: ${label} (Ctrl+${key})` : `Nothing to ${direction}`;
      mark(byId(direction), "aria-disabled", !label);
    }
  }
  if (modsChanged(String(editing?.mods), into(), canWrite())) {
    const options = (editing?.mods ?? []).map((id) =>
      h("option", { value: id, selected: id === into() }, `Edits go to the mod ${id}`),
    );
    destinations.hidden = !canWrite() || !options.length;
    fill(destinations, h("option", { value: "" }, "Edits go to the town"), options);
  }
  if (isEditing()) drawLocations();
  drawStrip();
  drawMapTools();
  if (pickingChanged(!passing.picking) && isEditing()) lendFocusToMap();
}

/** By keyboard, picking happens in the middle of the map, and the focus comes back afterwards. */
function lendFocusToMap() {
  const [active, map] = [document.activeElement, byId("map")];
  if (passing.picking) {
    lender = active !== map && active?.matches(":focus-visible") ? active : undefined;
    if (lender) map.focus();
  } else if (lender && active === map) {
    const heir = lender.isConnected
      ? lender
      : document.querySelector(`[data-key="${CSS.escape(lender.getAttribute("data-key") ?? "")}"]`);
    if (heir instanceof HTMLElement) heir.focus();
  }
}
