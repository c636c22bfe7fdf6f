// The lanes of places: how many are at each, over the day.

/** @import { Day } from "../day.js" */
/** @import { Occupancy } from "../occupancy.js" */
/** @import { Listing } from "./lanes.js" */
import { sightOf } from "../actions.js";
import { h, memo, svg } from "../dom.js";
import { matches } from "../search.js";
import { DAY, span } from "../time.js";
import { go } from "../view.js";
import { count, people } from "../words.js";
import { extent } from "./bars.js";

const MOST_NAMED = 8;
/** A busier place has no tooltips, which are an element each. */
const MOST_LEVELS = 300;

export const placesListing = memo(
  /**
   * @param {{day: Day, places: Occupancy[]}} answer
   * @param {string} only
   * @param {string[]} terms
   * @param {string | undefined} world
   * @returns {Listing}
   */
  ({ day: today, places }, only, terms, world) => {
    const here = places.filter((place) => place.label.startsWith(`${world}/`));
    const shown = (only === "here" ? here : places).filter((place) =>
      terms.every((term) => matches(place.label, term)),
    );
    return {
      label: "Each place's occupancy",
      keys: shown.map((place) => place.label),
      filters: [
        ["all", `All places (${places.length})`],
        ["here", `This world (${here.length})`],
      ],
      legend: [h("span", {}, "Height is how many are there. 3/7 is a peak of 3, with 7 spots.")],
      choose: (label, time) => go({ ...sightOf(label), tab: "place", ...(time !== undefined && { time }) }),
      lane(index) {
        const { label, spots, visits, levels, peak } = shown[index];
        const height = (/** @type {number} */ present) => 20 - (17 * present) / Math.max(peak, spots);
        const outline = levels.map(({ start, end, present }, order) => {
          const [rise, fall] = [
            levels[order - 1]?.end === start ? "" : `M${start} 20`,
            levels[order + 1]?.start === end ? "" : "V20Z",
          ];
          return `${rise}V${height(present)}H${end}${fall}`;
        });
        const tips =
          levels.length > MOST_LEVELS
            ? []
            : levels.map(({ start, end, present }) => {
                const names = visits
                  .filter(([, from, to]) => from <= start && start < to)
                  .slice(0, MOST_NAMED)
                  .map(([person]) => today.people[person].name);
                const tip = `${span(start, end)} ${people(present)} at ${label}\n${names.join(", ")}${present > MOST_NAMED ? "…" : ""}`;
                return h("div", { class: "level", "data-tip": tip, style: extent(start, end) });
              });
        const chart = svg(
          "svg",
          { viewBox: `0 0 ${DAY / 1e4} 22`, preserveAspectRatio: "none" },
          svg("rect", { y: height(spots), width: DAY / 1e4, height: 20 - height(spots) }),
          svg("path", { d: outline.join(""), transform: "scale(0.0001 1)" }),
          peak > spots && svg("line", { x2: DAY / 1e4, y1: height(spots), y2: height(spots) }),
        );
        return {
          name: label,
          badges: [
            h(
              "span",
              { class: "time", title: `At most ${people(peak)} at once; ${count(spots, "spot")}` },
              `${peak}/${spots}`,
            ),
          ],
          track: h("div", { class: "track" }, chart, tips),
        };
      },
    };
  },
);
