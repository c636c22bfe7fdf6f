// An opened save or script: all of it on one slider, each of its inputs, and how its game stands.

/** @import { Opening, Page } from "../types.js" */
import { closeFile, showMoment } from "../actions.js";
import { opening } from "../data.js";
import { h, part } from "../dom.js";
import { dayAndClock } from "../time.js";
import { view } from "../view.js";
import { inputList, notesCard, playedState, wholeSlider } from "./played.js";

const [head, slider, inputs, state] = [part(), wholeSlider("Moment in the script"), inputList(false), playedState()];

/** @type {Page} */
export const replayPage = {
  element: h("div", { class: "page" }, head.element, inputs.element, state.elements),
  draw() {
    const { time = 0, file = null } = opening.fresh ?? {};
    head.show([file, view.fileName], () => file && about(time, file));
    slider.draw(time, file?.end ?? time);
    inputs.draw(file);
    state.draw();
  },
};

/**
 * @param {number} begins
 * @param {NonNullable<Opening["file"]>} file
 */
function about(begins, { is_save: isSave, end, notes }) {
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
          slider.element,
          h("p", { class: "row time" }, h("span", { class: "grow" }, dayAndClock(begins)), dayAndClock(end)),
        ],
    notesCard(notes),
  ];
}
