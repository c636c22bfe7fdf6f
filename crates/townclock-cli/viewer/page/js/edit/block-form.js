// A block's fields.

/** @import { Control, OutlineBlock, Selection, Slot } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { day } from "../data.js";
import { h, prose } from "../dom.js";
import { MINUTE, readClock } from "../time.js";
import { origin } from "../words.js";
import { captionOf, clockAt, removeBlock, setting, split, wrapped } from "./blocks.js";
import * as form from "./controls.js";
import { choice, converted, list, location, member, number, object, text, texts, time, word } from "./controls.js";
import { locationOf } from "./locations.js";
import { nameOfNpc } from "./sharing.js";
import { saveTo } from "./state.js";

/**
 * @param {string} prompt
 * @returns {(add: (item: unknown) => void) => void}
 */
const picked = (prompt) => (add) => pickOnMap({ prompt, take: (at) => (pickOnMap(null), add(locationOf(at))) });

/**
 * One place, one of several each day, or beside someone.
 * @param {string} npc
 * @returns {Control}
 */
const destination = (npc) => (slot, label) => {
  const at = slot.get();
  const others = day.value?.people.map(({ id }) => id).filter((id) => id !== npc) ?? [];
  const kind = at?.one_of ? "one_of" : at?.with ? "with" : "place";
  const first = at?.one_of?.[0] ?? (kind === "place" ? at : "nowhere");
  const forms = { place: first, one_of: { one_of: [first] }, with: { with: others[0] } };
  /** @type {Slot<keyof typeof forms>} */
  const kinds = { key: `${slot.key}/kind`, get: () => kind, set: (next = "place") => slot.set(forms[next]) };
  const control = {
    place: () => location(slot, label),
    one_of: () =>
      list(location, "place", picked("Click another place that the NPC may pick."))(member(slot, "one_of"), label),
    with: () =>
      object([
        ["with", "Beside", text("an id")],
        ["distance", "Distance", number("1")],
      ])(slot, label),
  }[kind];
  return h(
    "div",
    { class: "stack" },
    control(),
    choice([
      ["place", "this place"],
      ["one_of", "one of several, by chance"],
      ["with", "beside someone"],
    ])(kinds, "Kind of destination"),
  );
};

/** @type {Control} */
const facing = (slot, label) =>
  slot.get()?.toward
    ? h("div", { class: "row" }, text("an id or a place", "locations")(member(slot, "toward"), label))
    : h(
        "div",
        { class: "row" },
        word("as she arrives", "up", "down", "left", "right")(slot, label),
        form.pickButton("what to face", (at) => slot.set({ toward: locationOf(at) })),
      );

/** @type {Control} */
const wander = (slot, label) => {
  const read = (/** @type {any} */ area) =>
    typeof area === "number" ? { radius: area } : Array.isArray(area) ? { box: area } : area;
  const write = (/** @type {any} */ area) =>
    area?.wait === undefined ? (area?.radius ?? area?.box) : area.radius || area.box ? area : undefined;
  const corners = (/** @type {Slot} */ own) =>
    converted(
      own,
      (box) => box?.flat(),
      (numbers) => numbers?.map(Number),
    );
  /** @type {[string, string, Control]} */
  const area = read(slot.get())?.box
    ? ["box", "Box", (own, name) => texts("x, y, x, y")(corners(own), name)]
    : ["radius", "Radius", number("none")];
  return object([area, ["wait", "Minutes at each stop", number("5")]])(converted(slot, read, write), label);
};

/** @type {Control} */
const stop = (slot, label) =>
  object([
    ["at", "Stop at", location],
    ["wait", "Minutes", number("0")],
    ["activity", "Doing", text()],
  ])(
    converted(
      slot,
      (own) => (typeof own === "string" ? { at: own } : own),
      (own) => (Object.keys(own ?? {}).join() === "at" ? own.at : own),
    ),
    label,
  );

const call = object([
  ["group", "Group", text()],
  ["method", "Method", text()],
  [
    "once",
    "Delivered",
    choice([
      [undefined, "as state, repeatedly"],
      [true, "once each day"],
      ["ever", "once in a game"],
    ]),
  ],
]);
const hook = object([
  ["say", "Say", text()],
  ["animation", "Animation", text()],
  [
    "visible",
    "Visible",
    choice([
      [undefined, "unchanged"],
      [true, "yes"],
      [false, "no"],
    ]),
  ],
  ["call", "Calls", list(call, "call", (add) => add({ group: "group", method: "method" }))],
]);

/**
 * @param {Selection} selection
 * @param {OutlineBlock} block
 * @param {boolean} isMeeting It has only a few of a block's fields.
 */
export function blockForm(selection, block, isMeeting) {
  const value = block.value ?? { from: clockAt(block.start), at: block.at[0], activity: block.activity };
  const slot = form.slotsOf("block", value, (values) =>
    saveTo(
      `Set ${Object.keys(values)} of ${nameOfNpc(selection.npc)}'s ${captionOf(block)}`,
      selection,
      (now) => setting(now, values),
      () => {
        if (values.from) selection.start = wrapped(readClock(values.from) / MINUTE);
      },
    ),
  );
  /** @type {(title: string, rows: [string, string, Control][]) => HTMLElement} */
  const more = (title, rows) =>
    form.folded(
      title,
      rows.some(([key]) => slot(key).get() !== undefined),
      form.fields(slot, rows),
    );
  const hooks = [
    ["on_start", "On setting off"],
    ["on_arrive", "On arriving"],
    ["on_end", "At the end"],
  ];
  return h(
    "section",
    { class: "stack", "aria-label": "Block" },
    h("div", { class: "row" }, h("h3", { class: "grow" }, "Block"), origin(block)),
    block.shared && h("p", { class: "soft" }, prose(`It is written in ${block.shared}.`)),
    form.unlessLocked(
      block.locked,
      form.fields(slot, [
        ["from", "From", time()],
        ["to", "To", time(`the next block, ${clockAt(block.start + block.minutes)}`)],
        ["at", "Where", isMeeting ? location : destination(selection.npc)],
        ["activity", "Activity", text()],
        !isMeeting && [
          "timing",
          "Timing",
          choice([
            [undefined, "set off at the start"],
            ["arrive", "be there at the start"],
            ["after", "finish the last walk first"],
            ["appear", "appear there"],
          ]),
        ],
      ]),
      !isMeeting && [
        h(
          "div",
          { class: "row" },
          form.button("Split", () => split(selection), { title: "Split it at the playhead (S)" }),
          form.button("Delete block", () => removeBlock(selection), { title: "Delete" }),
        ),
        more("Seats and facing", [
          ["reserve", "Claim a spot", word("no", "exclusive", "shared")],
          ["pick", "Which spot", word("first", "nearest")],
          ["else", "If none is free", location],
          ["priority", "Priority", number("0")],
          ["facing", "Facing", facing],
        ]),
        more("Variety", [
          ["jitter", "Jitter, minutes", number("0")],
          ["speed", "Speed", number("the NPC's")],
          ["wander", "Wander", wander],
          [
            "patrol",
            "Patrol",
            (own, label) => list(stop, "stop", picked("Click the next stop of the patrol."))(own, label),
          ],
        ]),
        more("For the game", [
          ["id", "Id", text("its start")],
          ["interrupt", "If interrupted", word("resume", "skip", "never")],
          ["dialogue", "Dialogue", text()],
          ["behavior", "Behavior", text()],
          ["interaction", "Interaction", text()],
          ["tag", "Tag", text()],
          ["tags", "Tags", texts()],
          ["allow", "Allowed findings", texts("codes, such as late")],
        ]),
        ...hooks.map(([key, title]) => form.folded(title, slot(key).get() !== undefined, hook(slot(key), title))),
      ],
    ),
  );
}
