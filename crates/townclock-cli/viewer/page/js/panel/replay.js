// An opened save or script: all of it on one slider, and each of its inputs.

/** @import { Opening, Page } from "../types.js" */
import { closeFile, showMoment } from "../actions.js";
import { now, opening } from "../data.js";
import { changeTest, h, mark, part, prose } from "../dom.js";
import { MINUTE, dayAndClock } from "../time.js";
import { view } from "../view.js";
import { ending, input } from "../words.js";

const [head, marks, markChanged] = [part(), part(""), changeTest()];
const slider = h("input", {
  type: "range",
  class: "whole",
  "aria-label": "Moment in the script",
  step: MINUTE,
  input: () => showMoment(slider.valueAsNumber),
});

/** @type {Page} */
export const replayPage = {
  element: h("div", { class: "page" }, head.element, marks.element),
  draw() {
    const { time = 0, file = null } = opening.fresh ?? {};
    head.show([file, view.fileName], () => file && about(time, file));
    marks.show([file], () =>
      file?.marks.map((one) =>
        h(
          "button",
          { class: "item step", title: `Line ${one.number}`, click: () => showMoment(one.time) },
          h("span", { class: "time" }, dayAndClock(one.time)),
          input(one.line) + ending(one.line),
        ),
      ),
    );
    slider.valueAsNumber = now();
    mark(slider, "aria-valuetext", dayAndClock(now()));
    const latest = file?.marks.findLast((one) => one.time <= now())?.time;
    if (markChanged(file, latest))
      file?.marks.forEach((one, index) => mark(marks.element.children[index], "aria-current", one.time === latest));
  },
};

/**
 * @param {number} begins
 * @param {NonNullable<Opening["file"]>} file
 */
function about(begins, { is_save: isSave, end, notes, marks: inputs }) {
  Object.assign(slider, { min: begins, max: end });
  return [
    h("div", { class: "row" }, h("h2", { class: "grow" }, view.fileName), h("button", { click: closeFile }, "Close")),
    isSave
      ? h(
          "p",
          {},
          "Saved on ",
          h("button", { class: "link", click: () => showMoment(begins) }, dayAndClock(begins)),
          ". Scrub back through that day as it was played, or on into what would happen next.",
        )
      : [
          h("p", {}, "Drag through the whole script, or click one of its inputs."),
          slider,
          h("p", { class: "row time" }, h("span", { class: "grow" }, dayAndClock(begins)), dayAndClock(end)),
        ],
    notes.length > 0 &&
      h(
        "ul",
        { class: "card bad stack", "aria-label": "Notes" },
        notes.map((note) => h("li", {}, prose(note))),
      ),
    inputs.length > 0 && h("h3", {}, "Inputs"),
  ];
}
