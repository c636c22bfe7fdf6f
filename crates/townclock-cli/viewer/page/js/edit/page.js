// The Edit tab.

/** @import { World } from "../town.js" */
/** @import { Issue, Page } from "../types.js" */
/** @import { NpcOutline, WorldOutline } from "./types.js" */
import { pickOnMap } from "../actions.js";
import { findings, selected, shownWorld, town } from "../data.js";
import { byId, changeTest, h, part, prose } from "../dom.js";
import { status } from "../server.js";
import { go, passing, redraw, view } from "../view.js";
import { count } from "../words.js";
import { blockForm } from "./block-form.js";
import { button } from "./controls.js";
import { addDoor, doorForm } from "./doors.js";
import { fixButtons } from "./fixes.js";
import { paintsWith, startPainting } from "./map-tools.js";
import { newNpc, newNpcForm, npcForm } from "./npc-form.js";
import { addPlace, newPlaceForm, placeForm } from "./places.js";
import { scheduleForm, scheduleList } from "./schedules.js";
import { attempts, canWrite } from "./session.js";
import { choose, chosen, herOutline, herYear, isCurrent, locate, mapOutline, names } from "./state.js";
import { yearCalendar } from "./year.js";

/** @import { Child } from "../dom.js" */

const MOST_FINDINGS = 5;
const MOST_LISTED = 300;
const [switcher, found, fields, lists, calendar] = [
  part("row"),
  part("stack found"),
  part(),
  part("stack loose"),
  part(),
];
const element = h(
  "div",
  { class: "page editor" },
  switcher.element,
  fields.element,
  lists.element,
  calendar.element,
  found.element,
);
const choiceChanged = changeTest();
let isPressed = false;
element.addEventListener("pointerdown", () => (isPressed = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ((isPressed = false), redraw()));

/** Drawing anew would lose what is being typed, or the click that is under way. */
function isInUse() {
  const field = document.activeElement;
  const isTyping = field instanceof HTMLInputElement && field.type !== "checkbox" && field.value !== field.defaultValue;
  return isPressed || (isTyping && element.contains(field));
}

/** @type {Page} */
export const editPage = {
  element,
  draw() {
    if (isInUse() || (canWrite() && !isCurrent() && !status.errors.length)) return;
    const [outline, world, map, year] = [herOutline(), shownWorld(), mapOutline(), herYear()];
    const shown = canWrite() ? chosen.part : undefined;
    const her = shown === "npc" ? outline : undefined;
    const { schedule, block } = locate(her, chosen.selection);
    const [days, common] = [JSON.stringify(year?.days), [shown, attempts, names.value]];
    switcher.show([shown], () => shown && parts());
    if (shown === "map") {
      fields.show(
        [...common, map, chosen.thing, passing.picking],
        () => world && map && [mapTools(world, map), thingForm(world, map)],
      );
      lists.show([shown, map, chosen.thing], () => map && mapLists(map));
    } else {
      fields.show([...common, her, schedule, block, chosen.selection, newNpc, town.value?.facts.length], () => {
        if (!shown) return locked();
        if (shown === "new-npc") return names.value && newNpcForm(names.value);
        if (!her)
          return [
            h("h2", {}, "Select someone"),
            h(
              "p",
              { class: "soft" },
              "Click an NPC on the map or in the timeline. Every change is saved to the town's files at once.",
            ),
          ];
        const isMeeting = schedule?.section === "meetings";
        return [
          heading(her),
          chosen.selection &&
            schedule &&
            (block ? blockForm(chosen.selection, block, isMeeting) : scheduleForm(her, schedule)),
        ];
      });
      lists.show([...common, her, schedule, days, view.day], () => her && [scheduleList(her), npcForm(her)]);
    }
    calendar.show([her, schedule, days, view.day], () => her && year && yearCalendar(her, year));
    found.show([shown, her, findings.value], () => shown && shown !== "new-npc" && problems(her));
    if (choiceChanged(shown, schedule?.id, !block, chosen.thing)) byId("panel").scrollTop = 0;
    const wanted = chosen.focus && element.querySelector(`[data-key="${CSS.escape(chosen.focus)}"]`);
    if (wanted instanceof HTMLElement)
      [chosen.focus] = [null, wanted.focus(), wanted instanceof HTMLInputElement && wanted.select()];
  },
};

const locked = () => [
  h("h2", {}, "This page cannot edit"),
  h(
    "p",
    {},
    prose("Open the address that `townclock view` printed in its terminal. It has the key that lets a page write."),
  ),
];

function parts() {
  const tab = (/** @type {string} */ name, /** @type {typeof chosen.part} */ own) =>
    button(name, () => choose({ part: own }), { "aria-pressed": chosen.part === own });
  return [
    h("div", { class: "joined" }, tab("NPC", "npc"), tab("Map", "map")),
    h("span", { class: "grow" }),
    button("New NPC", () => choose({ part: "new-npc", focus: "new/name" }), {
      "aria-pressed": chosen.part === "new-npc",
    }),
  ];
}

/** @param {NpcOutline} her */
const heading = (her) => [
  h("h2", {}, selected()?.name ?? her.id),
  !chosen.selection &&
    h(
      "p",
      { class: "soft" },
      "Drag a block or its edge in the timeline, or drag under the blocks to add one. Click one for its fields.",
    ),
];

/**
 * Her findings, or with nobody the town's.
 * @param {NpcOutline | undefined} her
 * @returns {Child}
 */
function problems(her) {
  const all = findings.value?.issues;
  if (!all) return !status.errors.length && h("p", { class: "soft", role: "status" }, "Checking…");
  const isHers = (/** @type {Issue} */ { npc, also }) =>
    npc === her?.id || also?.some((other) => other.npc === her?.id);
  const own = (her ? all.filter(isHers) : all).toSorted(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );
  const listed = own
    .slice(0, MOST_FINDINGS)
    .map((issue) =>
      h(
        "div",
        { class: `card stack${issue.severity === "error" ? " bad" : ""}` },
        h("p", {}, h("b", {}, issue.code), " ", prose(issue.message)),
        fixButtons(issue) || (issue.help && h("p", { class: "soft" }, prose(issue.help))),
      ),
    );
  const more = all.length - listed.length;
  return [
    !own.length &&
      h(
        "p",
        { class: "proved", role: "status" },
        `✓ Nothing to mend${her ? ` for ${selected()?.name}` : ""}, on any day.`,
      ),
    listed,
    more > 0 &&
      h(
        "p",
        {},
        button(`See ${count(more, "other finding")}`, () => go({ tab: "check" }), { class: "link" }),
      ),
  ];
}

/**
 * @param {World} world
 * @param {WorldOutline} map
 */
function mapTools(world, { letters, no_painting: noPainting }) {
  const brushes = [
    ["#", "Wall"],
    [".", "Floor"],
    ...Object.entries(letters)
      .filter(([letter]) => letter !== ".")
      .map(([letter, cost]) => [letter, `${letter} cost ${cost}`]),
  ];
  const brush = (/** @type {string[]} */ [letter, name]) =>
    button(name, () => (paintsWith() === letter ? pickOnMap(null) : startPainting(letter)), {
      "aria-pressed": paintsWith() === letter,
    });
  return [
    h(
      "div",
      { class: "row wraps" },
      button("Add place", () => addPlace(world)),
      button("Add door", addDoor),
    ),
    world.grid &&
      (noPainting
        ? h("p", { class: "soft" }, prose(`No painting: ${noPainting}.`))
        : h("div", { class: "row wraps", role: "group", "aria-label": "Paint" }, "Paint", brushes.map(brush))),
  ];
}

/**
 * @param {World} world
 * @param {WorldOutline} map
 */
function thingForm(world, { places, portals }) {
  const { thing } = chosen;
  if (!thing)
    return h("p", { class: "soft" }, "Drag a place or a spot to move it. Click a place or a door for its fields.");
  if (thing.kind === "new-place") return newPlaceForm(world, thing.at);
  const entry = (thing.kind === "place" ? places : portals).find(({ id }) => id === thing.id);
  if (entry) return thing.kind === "place" ? placeForm(world, entry) : doorForm(world.id, entry);
  return (
    world.network &&
    thing.kind === "place" &&
    h("p", { class: "soft" }, prose(`\`${thing.id}\` is a node of the network. Edit it in the world's file.`))
  );
}

/** @param {WorldOutline} map */
function mapLists({ id: world, places, portals }) {
  /** @type {(title: string, kind: "place" | "door", entries: {id: string}[]) => HTMLElement} */
  const section = (title, kind, entries) => {
    const isChosen = (/** @type {string} */ id) => chosen.thing?.kind === kind && chosen.thing.id === id;
    const buttons = entries.slice(0, MOST_LISTED).map(({ id }) =>
      button(id, () => choose({ thing: { kind, id }, focus: kind === "door" ? "door/id" : "place/at" }), {
        class: "toggle",
        "data-key": `${kind} ${id}`,
        "aria-pressed": isChosen(id),
      }),
    );
    const rest =
      entries.length > MOST_LISTED &&
      h("span", { class: "soft" }, `and ${entries.length - MOST_LISTED} more on the map`);
    return h(
      "section",
      { class: "stack", "aria-label": title },
      h("h3", {}, `${title} of ${world}`),
      h("div", { class: "row wraps" }, buttons, rest),
    );
  };
  return [section("Places", "place", places), section("Doors", "door", portals)];
}
