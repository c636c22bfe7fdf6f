// Keys that work anywhere on the page, and the list of them.

import { pickOnMap, showDay, showMoment, toggleOverview, togglePlay } from "./actions.js";
import { now } from "./data.js";
import { byId, fill, find, h, iconButton } from "./dom.js";
import { EDITOR_KEYS } from "./edit/editor.js";
import { showTip } from "./floating.js";
import { toggleLive } from "./game/clock.js";
import { fitMap, zoomBy } from "./map/map.js";
import { offered } from "./panel/panel.js";
import { HOUR, MINUTE } from "./time.js";
import { change, go, passing, view } from "./view.js";

const dialog = find("keys", HTMLDialogElement);
const TEXT_FIELDS = "input:not([type=range], [type=checkbox])";
const PRESSED_BY_SPACE = "button, summary, [type=checkbox]";
/** Whether the pointer put the focus where it is. Such a control has done its job, and the keys are the page's. */
let wasClicked = false;

/** @type {[keys: string[], does: string, act?: (index: number, event: KeyboardEvent) => void][]} */
const KEYS = [
  [[" "], "Play or pause; with Shift, backwards", (_, event) => togglePlay(event.shiftKey ? -1 : 1)],
  [["/"], "Search", () => byId("search").focus()],
  [[",", "."], "A minute back or on", (index) => showMoment(now() + (index ? MINUTE : -MINUTE))],
  [["p"], "Go to the timeline, where ↑ and ↓ select", () => byId("lanes").focus()],
  [["<", ">"], "An hour back or on", (index) => showMoment(now() + (index ? HOUR : -HOUR))],
  [["m"], "Go to the map, where arrows pan and Enter picks", () => byId("map").focus()],
  [["[", "]"], "A day back or on", (index) => showDay(view.day + (index ? 1 : -1))],
  [["+", "-", "0"], "Zoom in, out, or to fit", (index) => (index < 2 ? zoomBy(index ? 1 / 1.5 : 1.5) : fitMap())],
  [["c"], "Calendar", () => byId("date").click()],
  [["o"], "All worlds", toggleOverview],
  [["f"], "Follow the selected NPC", () => change({ follow: !view.follow })],
  [["d"], "This world's doors", () => byId("doors").click()],
  [
    ["1", "2", "3", "4", "5", "6", "7", "8"],
    "The panel's tabs",
    (index) => change({ tab: offered()[index]?.id ?? view.tab }),
  ],
  [["h"], "Heat map", () => change({ heat: view.heat ? 0 : 1 })],
  [
    ["Escape"],
    "Leave a field, stop picking, or select nobody",
    () => (passing.picking ? pickOnMap(null) : go({ npc: null, place: null, follow: false })),
  ],
  [["t"], "Taller timeline", () => change({ tall: !view.tall })],
  [["l"], "Follow an attached game's clock, or stop", toggleLive],
  [["a"], "The map's own art", () => change({ art: !view.art })],
  ...EDITOR_KEYS,
  [["?"], "This list", () => dialog.showModal()],
];

export function startKeys() {
  const name = (/** @type {string} */ key) =>
    ({ " ": "Space", Escape: "Esc" })[key] ?? key[0].toUpperCase() + key.slice(1);
  fill(
    dialog,
    h(
      "header",
      {},
      h("h2", {}, "Keyboard shortcuts"),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h(
      "dl",
      {},
      KEYS.map(([keys, does]) => [
        h(
          "dt",
          {},
          keys.map((key) => h("kbd", {}, name(key))),
        ),
        h("dd", {}, does),
      ]),
    ),
  );
  byId("show-keys").addEventListener("click", () => dialog.showModal());
  addEventListener("pointerdown", () => (wasClicked = true), { capture: true });
  addEventListener("keydown", onKey);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Tab") wasClicked = false;
  if (event.defaultPrevented || event.isComposing || event.metaKey || (event.ctrlKey && !event.altKey)) return;
  if (document.querySelector("dialog[open], :popover-open")) return;
  const control = event.target instanceof HTMLElement ? event.target : document.body;
  const key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (takesKey(control, key)) return key === "Escape" ? control.blur() : undefined;
  const [keys, , act] = KEYS.find(([own]) => own.includes(key)) ?? [];
  if (!keys || !act) return;
  event.preventDefault();
  // Or Firefox would still press it as Space is let go, and type into a list.
  if (control.matches("select") || (key === " " && control.matches(PRESSED_BY_SPACE))) control.blur();
  showTip(null);
  act(keys.indexOf(key), event);
}

/**
 * Whether the control that has the focus has its own use for a key.
 * @param {HTMLElement} control
 * @param {string} key
 */
function takesKey(control, key) {
  if (key === "Escape" && passing.picking) return false;
  if (control.matches(TEXT_FIELDS)) return true;
  return !wasClicked && (control.matches("select") || (key === " " && control.matches(PRESSED_BY_SPACE)));
}
