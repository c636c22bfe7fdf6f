// Who comes to the chosen place in the day in view, and when.

/** @import { Page, Visit } from "../types.js" */
/** @import { Day } from "../day.js" */
/** @import { Occupancy } from "../occupancy.js" */
import { select } from "../actions.js";
import { readingTime } from "../data.js";
import { h, iconButton, memo, part } from "../dom.js";
import { occupancyNow } from "../occupancy.js";
import { DAY, span } from "../time.js";
import { go, redraw, view } from "../view.js";
import { count, people, wrappable } from "../words.js";

const PAGE = 100;
const [heading, body] = [part("row"), part()];
let listed = PAGE;

/** Each visitor's index with her visits, by who comes first. */
const visitorsOf = memo((/** @type {Occupancy | undefined} */ place) => {
  listed = PAGE;
  const visits = (place?.visits ?? []).toSorted((a, b) => a[1] - b[1]);
  return [...Map.groupBy(visits, ([person]) => person)];
});

/** @type {Page} */
export const placePage = {
  element: h("div", { class: "page" }, heading.element, body.element),
  draw() {
    heading.show([view.place], () => [
      h("h2", { class: "grow" }, wrappable(view.place)),
      iconButton("close", "Choose no place", () => go({ place: null, tab: "why" })),
    ]);
    const answer = occupancyNow();
    const place = answer?.places.find(({ label }) => label === view.place);
    const [visitors, time] = [visitorsOf(place), readingTime() % DAY];
    const shown = visitors.slice(0, listed);
    const present = shown.map(([, visits]) => visits.some(([, start, end]) => start <= time && time < end));
    const more = () => {
      listed += PAGE;
      redraw();
    };
    body.show(
      [answer, place, String(present)],
      () =>
        answer && [
          h("p", { role: "status" }, summary(place, visitors.length, answer.day)),
          h(
            "ul",
            { "aria-label": "Who comes" },
            shown.map(([person, visits], index) => visitor(answer.day, person, visits, present[index])),
          ),
          visitors.length > listed &&
            h("button", { "data-key": "more", click: more }, `Show more of ${visitors.length}`),
        ],
    );
  },
};

/**
 * @param {Occupancy | undefined} place
 * @param {number} visitors
 * @param {Day} today
 */
function summary(place, visitors, today) {
  if (!place || !visitors) return `Nobody stays here on day ${today.number}.`;
  const comers = `${people(visitors)} ${visitors === 1 ? "comes" : "come"} on day ${today.number}`;
  return `${comers}${visitors > 1 ? `, at most ${place.peak} at once` : ""}. It has ${count(place.spots, "spot")}.`;
}

/**
 * @param {Day} today
 * @param {number} index
 * @param {Visit[]} visits
 * @param {boolean} isPresent
 */
function visitor(today, index, visits, isPresent) {
  const { id, name } = today.people[index];
  const click = () => select(id, isPresent ? {} : { time: visits[0][1] });
  return h(
    "li",
    {},
    h(
      "button",
      { class: "item visitor", "data-key": id, title: "See why", click },
      h("span", {}, h("b", {}, name), " ", isPresent && h("span", { class: "badge accent" }, "here now")),
      visits.map(([, start, end]) => h("span", { class: "time" }, " ", span(start, end))),
    ),
  );
}
