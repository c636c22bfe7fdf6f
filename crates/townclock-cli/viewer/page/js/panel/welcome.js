// What the panel shows while nobody is selected.

/** @import { Page } from "../types.js" */
import { select } from "../actions.js";
import { day, readingTime } from "../data.js";
import { glyph, h, part, prose, write } from "../dom.js";
import { DAY } from "../time.js";
import { view } from "../view.js";
import { doing, people } from "../words.js";

const MOST_LISTED = 30;
/** @type {Record<string, [string, string]>} By tab: its question, and what it will show. */
const PROMISES = {
  why: ["Why is she there?", "which schedule won, and why the others lost."],
  day: ["What is her day?", "her steps, beside the schedules that they come from."],
  compare: ["How does her day differ?", "her steps against another day, or other facts."],
};
const [title, promise, missing, everyone] = [h("h2"), h("span"), part(), part()];

/** @type {Page} */
export const welcomePage = {
  element: h(
    "div",
    { class: "page" },
    title,
    h(
      "ol",
      { class: "guide" },
      h("li", {}, h("span", {}, h("b", {}, "Pick a moment. "), "Drag the time bar, or press play.")),
      h("li", {}, h("span", {}, h("b", {}, "Click anyone: "), "on the map, in the timeline or below.")),
      h("li", {}, h("span", {}, h("b", {}, "Read the answer here: "), promise)),
    ),
    missing.element,
    everyone.element,
  ),
  draw() {
    const [question, answer] = Object.hasOwn(PROMISES, view.tab) ? PROMISES[view.tab] : PROMISES.why;
    write(title, question);
    write(promise, answer);
    const today = day.value;
    missing.show(
      [today, view.npc],
      () =>
        today &&
        view.npc !== null &&
        h("p", { class: "card bad" }, prose(`There is no NPC \`${view.npc}\` on this day.`)),
    );
    if (!today) return;
    const listed = today.people.slice(0, MOST_LISTED).map((person) => {
      const segment = today.segmentAt(person, readingTime() % DAY);
      return { id: person.id, name: person.name, source: segment?.source ?? null, text: segment ? doing(segment) : "" };
    });
    everyone.show([JSON.stringify(listed), today.people.length], () => [
      h("h3", {}, "Right now"),
      h(
        "div",
        {},
        listed.map(({ id, name, source, text }) =>
          h(
            "button",
            { class: "item", "data-key": id, click: () => select(id) },
            glyph(source),
            h("span", {}, h("b", {}, name), " ", h("span", { class: "soft" }, text)),
          ),
        ),
      ),
      today.people.length > MOST_LISTED &&
        h("p", { class: "soft" }, `And ${people(today.people.length - MOST_LISTED)} more. Press / to search.`),
      !today.people.length && h("p", { class: "soft" }, "This town has no NPCs yet."),
    ]);
  },
};
