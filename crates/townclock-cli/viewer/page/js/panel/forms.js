// The forms that put in an override and block a cell.

/** @import { Source } from "../protocol.js" */
/** @import { Change, Line, Page } from "../types.js" */
import { addChange, pickOnMap, removeChanges, showMoment } from "../actions.js";
import { dawn, now, opensAt, selected, town } from "../data.js";
import { changeTest, fill, h, icon, mark, prose, write } from "../dom.js";
import { causeOf } from "../server.js";
import { DAY, HOUR, MINUTE, clock, dayAndClock, readClock, scriptMoment } from "../time.js";
import { passing, view } from "../view.js";
import { SOURCES } from "../words.js";

/** A browser's list of suggestions is slow beyond this. */
const MOST_SUGGESTED = 2000;

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
const labelled = (name, control) => h("label", { class: "labelled" }, h("span", {}, name), control);

/** Runs an attempt, and shows why it failed. */
function reporter() {
  const element = h("p", { class: "bad", role: "alert" });
  const attempt = (/** @type {() => Promise<void>} */ work) =>
    work().then(
      () => fill(element),
      (error) => fill(element, prose(causeOf(error))),
    );
  const onSubmit = (/** @type {() => Promise<void>} */ work) => (/** @type {Event} */ event) => {
    event.preventDefault();
    void attempt(work);
  };
  return { element, attempt, onSubmit };
}

/**
 * @param {string} label
 * @param {import("../view.js").Picking} picking
 */
function pickButton(label, picking) {
  const element = h(
    "button",
    { type: "button", "aria-label": label, click: () => pickOnMap(passing.picking === picking ? null : picking) },
    icon("target"),
    "Pick on map",
  );
  return { element, draw: () => mark(element, "aria-pressed", passing.picking === picking) };
}

/**
 * @param {() => number | null} startOfChange
 * @returns {Page}
 */
export function blockForm(startOfChange) {
  const [cell, report] = [
    h("input", { class: "grow", "aria-label": "Cell to block", placeholder: "world/x,y", required: true }),
    reporter(),
  ];
  const block = (/** @type {string} */ at) =>
    addChange({ from: startOfChange(), line: { op: "block", at } }, blocks(at));
  const blocks =
    (/** @type {string} */ at) =>
    (/** @type {Change} */ { line }) =>
      line.op === "block" && !!town.value?.isBlockedWith(line.at, at);
  const pick = pickButton("Pick cells to block on the map", {
    prompt: "Click cells, nodes or polygons to block them, and again to clear them.",
    take: (at) => (view.changes.some(blocks(at)) ? removeChanges(blocks(at)) : void report.attempt(() => block(at))),
  });
  const submit = report.onSubmit(async () => {
    await block(cell.value.trim());
    cell.value = "";
  });
  const element = h(
    "form",
    { class: "stack", submit },
    h("h3", {}, "Block a cell"),
    h("div", { class: "row" }, pick.element, cell, h("button", {}, "Block")),
    report.element,
  );
  return { element, draw: pick.draw };
}

/** @returns {Page} */
export function overrideForm() {
  const [title, suggestions, report] = [h("h3"), h("datalist", { id: "place-names" }), reporter()];
  const place = h("input", { list: "place-names", placeholder: "world/place", required: true });
  const activity = h("input", { placeholder: "optional" });
  const slot = h(
    "select",
    {},
    SOURCES.map((source) => h("option", { selected: source === "quest" }, source)),
  );
  const [from, until] = [h("input", { required: true }), h("input", { placeholder: "cleared" })];
  const pick = pickButton("Pick the place on the map", {
    prompt: "Click the place or the cell to go to.",
    take(at) {
      place.value = at;
      pickOnMap(null);
    },
  });
  const submit = report.onSubmit(async () => {
    const start = dawn() + readClock(from.value);
    if (start < opensAt()) throw new Error(`An override cannot begin before the save, at ${dayAndClock(opensAt())}.`);
    let end = until.value.trim() ? dawn() + readClock(until.value) : Infinity;
    while (end <= start) end += DAY;
    /** @type {Line} */
    const line = {
      op: "override",
      npc: view.npc ?? "",
      source: /** @type {Source} */ (slot.value),
      at: place.value.trim(),
      activity: activity.value.trim() || undefined,
      until: end === Infinity ? undefined : scriptMoment(end),
    };
    // One that begins in the same slot at the same instant would never be in force.
    const replaces = (/** @type {Change} */ old) =>
      old.from === start && old.line.op === "override" && old.line.npc === line.npc && old.line.source === line.source;
    await addChange({ from: start, line }, replaces);
    showMoment(Math.max(start, now()));
  });
  const hint = h("p", { class: "soft" }, "Select someone first, on the map or in the timeline.");
  const controls = h(
    "div",
    { class: "stack" },
    h("div", { class: "row" }, labelled("Send to", place), pick.element, suggestions),
    h(
      "div",
      { class: "row" },
      labelled("From", from),
      labelled("Until", until),
      labelled("Activity", activity),
      labelled("Slot", slot),
      h("button", {}, "Put in"),
    ),
    report.element,
  );
  const [townChanged, minuteChanged] = [changeTest(), changeTest()];
  const draw = () => {
    const her = selected();
    write(title, her ? `Override for ${her.name}` : "Override");
    [hint.hidden, controls.hidden] = [!!her, !her];
    if (townChanged(town.value)) {
      fill(
        suggestions,
        town.value?.worlds
          .flatMap((world) => world.places)
          .slice(0, MOST_SUGGESTED)
          .map(({ label }) => h("option", { value: label })),
      );
    }
    // A save may be of part-way through a minute.
    const soonest = Math.max(now(), Math.ceil(opensAt() / MINUTE) * MINUTE);
    if (minuteChanged(clock(soonest)) && !controls.contains(document.activeElement))
      [from.value, until.value] = [clock(soonest), clock(soonest + 2 * HOUR)];
    pick.draw();
  };
  return { element: h("form", { class: "stack", submit }, title, hint, controls), draw };
}
