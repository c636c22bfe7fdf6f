// The attached game: all that it has played on one slider, how it stands, and its latest inputs.

/** @import { Page } from "../types.js" */
import { opening, opensAt } from "../data.js";
import { h, part, write } from "../dom.js";
import { exportScript } from "../files.js";
import { status } from "../server.js";
import { dayAndClock } from "../time.js";
import { inputList, notesCard, playedState, wholeSlider } from "./played.js";

const [slider, notes, state, inputs] = [wholeSlider("Moment in the game"), part(), playedState(), inputList(true)];
const [first, last] = [h("span", { class: "grow" }), h("span")];
const download = h("button", { title: "Download what was played, as a script", click: exportScript }, "Export script");

/** @type {Page} */
export const gamePage = {
  element: h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "stack" },
      h("div", { class: "row" }, h("h2", { class: "grow" }, "The game"), download),
      slider.element,
      h("p", { class: "row time" }, first, last),
    ),
    notes.element,
    state.elements,
    inputs.element,
  ),
  draw() {
    const [file, present] = [opening.value?.file, status.game?.play?.now ?? 0];
    slider.draw(opensAt(), present);
    write(first, dayAndClock(opensAt()));
    write(last, dayAndClock(present));
    notes.show([file], () => notesCard(file?.notes ?? []));
    state.draw();
    inputs.draw(file);
  },
};
