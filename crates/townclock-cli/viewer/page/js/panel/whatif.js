// What-ifs: other facts, overrides and blocked cells. They live in the URL, and touch no file.

/** @import { Change, Page, Value } from "../types.js" */
import { addChange, removeChanges } from "../actions.js";
import { day, firstDay, herInstant, instant, now, opening, selected, timeOfDay, town } from "../data.js";
import { h, iconButton, part, prose } from "../dom.js";
import { exportScript } from "../files.js";
import { toast } from "../floating.js";
import { causeOf } from "../server.js";
import { DAY, clock } from "../time.js";
import { change, go, redraw, view } from "../view.js";
import { ending, input, people, since } from "../words.js";
import { valueControls } from "./common.js";
import { blockForm, overrideForm } from "./forms.js";

/** When the next change of a fact, a field or a cell begins. */
let begins = "start";
/** Counts refusals, after which the controls go back to the true values. */
let refusals = 0;

function startOfChange() {
  // The instant before the rollover, so that schedules which are decided at dawn see it.
  if (begins === "day" && view.day > firstDay()) return (view.day - 1) * DAY - 1;
  return begins === "now" ? now() : null;
}

const [timing, facts, fields, footer] = [part("row"), part(), part(), part("footer stack")];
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
    footer.element,
  ),
  draw() {
    const [values, own, her] = [instant.value?.facts ?? {}, herInstant()?.fields ?? {}, selected()];
    timing.show([begins, view.day, clock(timeOfDay())], () => [
      h("span", { class: "soft lead" }, "Change from"),
      h("div", { class: "joined grow spread" }, timings()),
    ]);
    facts.show([JSON.stringify(values), town.value, refusals], () => [
      h("h3", {}, "Facts"),
      Object.keys(values).length
        ? h("div", { class: "fields" }, valueControls(values, town.value?.facts ?? [], set))
        : h("p", { class: "soft" }, "This town has no facts."),
    ]);
    fields.show(
      [JSON.stringify(own), her?.name, refusals],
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
    footer.show([view.changes, day.fresh], summary);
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
  const replaces = (/** @type {Change} */ one) =>
    one.line.id === id && name in (one.line.values ?? {}) && (one.from ?? -1) >= (from ?? -1);
  if (from === null && id === undefined && opening.value?.facts[name] === value && view.changes.some(replaces))
    return removeChanges(replaces);
  addChange({ from, line: { op: "set", id, values: { [name]: value } } }, replaces).catch((error) => {
    refusals++;
    toast(causeOf(error));
    redraw();
  });
}

function summary() {
  if (!view.changes.length)
    return h("p", { class: "soft" }, "Change something above, and watch the day change. Your files are not touched.");
  const changed = day.fresh?.changed.length;
  const item = (/** @type {Change} */ one, /** @type {number} */ index) => {
    const refusal = day.fresh?.refused.get(index);
    return h(
      "li",
      { class: "row" },
      h(
        "span",
        { class: "grow" },
        h("b", {}, input(one.line)),
        " ",
        h("span", { class: "soft" }, since(one), ending(one.line)),
        refusal && h("p", { class: "bad" }, prose(`Left out: ${refusal}`)),
      ),
      iconButton("close", `Undo ${input(one.line)}`, () => removeChanges((other) => other === one)),
    );
  };
  return [
    h("ul", { "aria-label": "What-ifs" }, view.changes.map(item)),
    h(
      "div",
      { class: "row" },
      h(
        "span",
        { class: "grow", role: "status" },
        changed === undefined
          ? "Working…"
          : changed
            ? h(
                "button",
                { class: "link", click: () => change({ lanes: "people", only: "changed", search: "" }) },
                `Changes ${people(changed)} today`,
              )
            : "Changes nobody today",
      ),
      h("button", { "data-key": "undo", click: () => go({ changes: [] }) }, "Undo all"),
      h("button", { class: "primary", "data-key": "export", click: exportScript }, "Export script"),
    ),
  ];
}
