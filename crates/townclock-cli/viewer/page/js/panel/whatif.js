// What-ifs: other facts, overrides and blocked cells. They live in the URL, and touch no file.

/** @import { Change, Page, Value } from "../types.js" */
import { addChange, removeChanges } from "../actions.js";
import {
  dawn,
  day,
  firstDay,
  herInstant,
  instant,
  isBeforeSave,
  now,
  opening,
  selected,
  timeOfDay,
  town,
} from "../data.js";
import { h, part } from "../dom.js";
import { toast } from "../floating.js";
import { causeOf } from "../server.js";
import { clock } from "../time.js";
import { redraw, view } from "../view.js";
import { changeList } from "./changes.js";
import { notInSave, valueControls, valuesSetBy } from "./common.js";
import { blockForm, overrideForm } from "./forms.js";

/** When the next change of a fact, a field or a cell begins. */
let begins = "start";
/** A control keeps what it was set to until it is rebuilt, so that is done after each refusal and each answer. */
let [refusals, answered] = [0, view.changes];

function startOfChange() {
  // The instant before the rollover, so that schedules which are decided at dawn see it.
  if (begins === "day" && view.day > firstDay()) return dawn() - 1;
  return begins === "now" ? now() : null;
}

const [timing, facts, fields] = [part("row"), part(), part()];
const [override, block] = [overrideForm(), blockForm(startOfChange)];

/** @type {Page} */
export const whatIfPage = {
  element: h(
    "div",
    { class: "page" },
    timing.element,
    facts.element,
    block.element,
    override.element,
    fields.element,
    changeList.element,
  ),
  draw() {
    const [values, own] = isBeforeSave() ? [undefined, {}] : [instant.value?.facts, herInstant()?.fields ?? {}];
    const her = selected();
    if (day.fresh && instant.fresh) answered = view.changes;
    timing.show([begins, view.day, clock(timeOfDay())], () => [
      h("span", { class: "soft lead" }, "Change from"),
      h("div", { class: "joined grow spread" }, timings()),
    ]);
    facts.show([JSON.stringify(values), town.value, refusals, answered, isBeforeSave()], () => [
      h("h3", {}, "Facts"),
      isBeforeSave() && notInSave("the facts as they then were"),
      values && h("div", { class: "fields" }, valueControls(values, town.value?.facts ?? [], set)),
      town.value?.facts.length === 0 && h("p", { class: "soft" }, "This town has no facts."),
    ]);
    fields.show(
      [JSON.stringify(own), her?.name, refusals, answered],
      () =>
        her &&
        Object.keys(own).length > 0 && [
          h("h3", {}, `Fields of ${her.name}`),
          h(
            "div",
            { class: "fields" },
            valueControls(own, [], (name, value) => set(name, value, her.id)),
          ),
        ],
    );
    override.draw();
    block.draw();
    changeList.draw();
  },
};

function timings() {
  return Object.entries({ start: "The start", day: `Day ${view.day}`, now: `Now, ${clock(timeOfDay())}` }).map(
    ([value, name]) => {
      const click = () => {
        begins = value;
        redraw();
      };
      return h("button", { "aria-pressed": begins === value, "data-key": value, click }, name);
    },
  );
}

/**
 * @param {string} name
 * @param {Value} value
 * @param {string} [id] The entity whose field it is; none for a fact.
 */
function set(name, value, id) {
  const from = startOfChange();
  const replaces = (/** @type {Change} */ one) => name in valuesSetBy(one.line, id) && (one.from ?? -1) >= (from ?? -1);
  const isUndone = (/** @type {Change} */ one) => replaces(one) && valuesSetBy(one.line, id)[name] !== value;
  if (from === null && id === undefined && opening.value?.facts[name] === value && view.changes.some(isUndone))
    return removeChanges(replaces);
  addChange({ from, line: { op: "set", id, values: { [name]: value } } }, replaces).catch((error) => {
    refusals++;
    toast(causeOf(error));
    redraw();
  });
}
