// Keys that work anywhere on the page, and the list of them.

import { pickOnMap, showDay, showMoment, toggleOverview, togglePlay } from "./actions.js";
import { now } from "./data.js";
import { byId, fill, find, h, iconButton } from "./dom.js";
import { showTip } from "./floating.js";
import { zoomBy } from "./map/map.js";
import { offered } from "./panel/panel.js";
import { HOUR, MINUTE } from "./time.js";
import { change, go, passing, view } from "./view.js";

const dialog = find("keys", HTMLDialogElement);

/** @type {[keys: string[], does: string, act?: (index: number, event: KeyboardEvent) => void][]} */
const KEYS = [
  [[" "], "Play or pause; with Shift, backwards", (_, event) => togglePlay(event.shiftKey ? -1 : 1)],
  [["/"], "Search", () => byId("search").focus()],
  [[",", "."], "A minute back or on", (index) => showMoment(now() + (index ? MINUTE : -MINUTE))],
  [["p"], "Go to the timeline, where ↑ and ↓ select", () => byId("lanes").focus()],
  [["<", ">"], "An hour back or on", (index) => showMoment(now() + (index ? HOUR : -HOUR))],
  [["m"], "Go to the map, where arrows pan and Enter picks", () => byId("map").focus()],
  [["[", "]"], "A day back or on", (index) => showDay(view.day + (index ? 1 : -1))],
  [
    ["+", "-", "0"],
    "Zoom in, out, or to fit",
    (index) => (index < 2 ? zoomBy(index ? 1 / 1.5 : 1.5) : change({ camera: null })),
  ],
  [["c"], "Calendar", () => byId("date").click()],
  [["o"], "All worlds", toggleOverview],
  [["f"], "Follow the selected NPC", () => change({ follow: !view.follow })],
  [["d"], "This world's doors", () => byId("doors").click()],
  [["1", "2", "3", "4", "5", "6"], "The panel's tabs", (index) => change({ tab: offered()[index]?.id ?? view.tab })],
  [["h"], "Heat map", () => change({ heat: view.heat ? 0 : 1 })],
  [
    ["Escape"],
    "Stop picking, or select nobody",
    () => (passing.picking ? pickOnMap(null) : go({ npc: null, place: null, follow: false })),
  ],
  [["t"], "Taller timeline", () => change({ tall: !view.tall })],
  [["?"], "This list", () => dialog.showModal()],
];

export function startKeys() {
  const name = (/** @type {string} */ key) => ({ " ": "Space", Escape: "Esc" })[key] ?? key.toUpperCase();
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
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.metaKey || (event.ctrlKey && !event.altKey) || isForTarget(event)) return;
    const key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const [keys, , act] = KEYS.find(([own]) => own.includes(key)) ?? [];
    if (!keys || !act) return;
    event.preventDefault();
    showTip(null);
    act(keys.indexOf(key), event);
  });
}

/**
 * Whether the control that has the focus has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isForTarget({ target, key }) {
  if (document.querySelector("dialog[open], :popover-open")) return true;
  if (!(target instanceof Element) || (key === "Escape" && passing.picking)) return false;
  return (
    target.matches("select, input:not([type=range], [type=checkbox])") ||
    (key === " " && target.matches("button, summary, [type=checkbox]"))
  );
}
