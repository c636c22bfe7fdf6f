// What several tabs show.

/** @import { Fact, Line, Value, Values } from "../types.js" */
import { showMoment } from "../actions.js";
import { opensAt, selected, timeOfDay } from "../data.js";
import { h, icon, iconButton, part } from "../dom.js";
import { editInPlace } from "../field.js";
import { dayAndClock, percent } from "../time.js";
import { hourLabels, showTipsIn, timeUnder } from "../timeline/bars.js";
import { change, go, view } from "../view.js";

/** The selected NPC's name, with the buttons to follow her and to let her go. */
export function herHeading() {
  const { element, show } = part("row");
  const draw = () => {
    const her = selected();
    show([her?.name, view.follow], () => [
      h("h2", { class: "grow" }, her?.name),
      h(
        "button",
        {
          "aria-pressed": view.follow,
          "data-key": "follow",
          title: "Keep the map on this NPC, through doors too (F)",
          click: () => change({ follow: !view.follow }),
        },
        icon("target"),
        "Follow",
      ),
      iconButton("close", "Select nobody", () => go({ npc: null, follow: false })),
    ]);
  };
  return { element, draw };
}

/**
 * What stands in for all that a save does not hold of the time before it.
 * @param {string} what
 */
export const notInSave = (what) =>
  h(
    "p",
    { class: "card" },
    `The ${view.file === null ? "game's log" : "save"} holds the steps before ${dayAndClock(opensAt())}, but not ${what}. `,
    h(
      "button",
      { class: "link", click: () => showMoment(opensAt()) },
      view.file === null ? "Go to its start" : "Go to the moment of saving",
    ),
  );

/** Tracks one above another, under the hours, with a needle at the present. A click on one goes to that time. */
export function layers() {
  const { element, show } = part("layers");
  const needle = h("i");
  showTipsIn(element);
  element.addEventListener("click", (event) => change({ time: timeUnder(event) ?? view.time }));
  /**
   * @param {unknown[]} shown
   * @param {() => HTMLElement[]} build A name and then a track, for each.
   */
  const draw = (shown, build) => {
    show(shown, () => [
      h("span"),
      h("div", { class: "hours" }, hourLabels()),
      build(),
      h("div", { class: "needle" }, needle),
    ]);
    needle.style.left = percent(timeOfDay());
  };
  return { element, draw };
}

/**
 * A control for each fact or field, to suit its type.
 * @param {Values} values
 * @param {Fact[]} declared
 * @param {(name: string, value: Value) => void} set
 */
export function valueControls(values, declared, set) {
  return Object.entries(values).map(([name, value]) => {
    const choices = declared.find((fact) => fact.name === name)?.one_of ?? [];
    return h(
      "label",
      {},
      h("span", {}, name),
      valueControl(name, value, choices, (next) => set(name, next)),
    );
  });
}

/**
 * @param {string} name
 * @param {Value} value
 * @param {Value[]} choices
 * @param {(value: Value) => void} set
 */
function valueControl(name, value, choices, set) {
  const common = { "data-key": name, "aria-label": name };
  if (typeof value === "boolean") {
    const box = h("input", {
      ...common,
      type: "checkbox",
      role: "switch",
      class: "switch",
      checked: value,
      change: () => set(box.checked),
    });
    return h("span", { class: "row soft" }, box, String(value));
  } else if (choices.length) {
    const list = h(
      "select",
      { ...common, change: () => set(choices[list.selectedIndex]) },
      choices.map((choice) => h("option", { selected: choice === value }, String(choice))),
    );
    return list;
  }
  const isNumber = typeof value === "number";
  const field = h("input", { ...common, type: isNumber ? "number" : "text", step: "any", value });
  return editInPlace(
    field,
    () => String(value),
    (text) => {
      if (isNumber && !text) throw new Error(`\`${name}\` must be a number.`);
      set(isNumber ? field.valueAsNumber : text);
    },
  );
}

/**
 * The values that a line gives to an entity's fields, or with no `id` to the facts.
 * @param {Line} line
 * @param {string} [id]
 * @returns {Values}
 */
export const valuesSetBy = (line, id) => (line.op === "set" && line.id === id ? (line.values ?? {}) : {});
