// The lanes of places: how many are at each, over the day.

/** @import { Visit } from "../types.js" */
/** @import { Day } from "../day.js" */
/** @import { Town } from "../town.js" */
/** @import { Listing } from "./lanes.js" */
import { sightOf } from "../actions.js";
import { day, town } from "../data.js";
import { h, memo, svg } from "../dom.js";
import { Query } from "../server.js";
import { DAY, span } from "../time.js";
import { go, scenario, view } from "../view.js";
import { count, people } from "../words.js";
import { extent } from "./bars.js";

/** @typedef {{label: string, spots: number, visits: Visit[], levels: {start: number, end: number, present: number}[], peak: number}} Occupancy */

const MOST_NAMED = 8;
/** A busier place has no tooltips, which are an element each. */
const MOST_LEVELS = 300;

/** @type {Query<{day: Day, places: Occupancy[]}>} */
const occupancy = new Query();

export function occupancyNow() {
  const [layout, today] = [town.fresh, day.fresh];
  if (layout && today)
    occupancy.want({ occupancy: { day: view.day } }, scenario(), ({ visits }) => ({
      day: today,
      places: placesOf(layout, visits),
    }));
  return occupancy.value;
}

/**
 * Every named place, and the coordinates that somebody is sent to. The busiest come first.
 * @param {Town} layout
 * @param {Record<string, Visit[]>} answer
 */
function placesOf(layout, answer) {
  const named = new Map(
    layout.worlds.flatMap((world) => world.places.map((place) => [place.label, place.spots.length])),
  );
  const places = [...new Set([...named.keys(), ...Object.keys(answer)])].map((label) => {
    const visits = answer[label] ?? [];
    const turns = visits
      .flatMap(([, start, end]) => [
        [start, 1],
        [end, -1],
      ])
      .sort((a, b) => a[0] - b[0]);
    let present = 0;
    const steps = turns.map(([start, step], index) => ({
      start,
      end: turns[index + 1]?.[0] ?? start,
      present: (present += step),
    }));
    const levels = steps.filter((level) => level.present > 0 && level.end > level.start);
    return {
      label,
      spots: named.get(label) ?? 1,
      visits,
      levels,
      peak: levels.reduce((most, level) => Math.max(most, level.present), 0),
    };
  });
  return places.sort((a, b) => b.peak - a.peak);
}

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
      terms.every((term) => place.label.toLowerCase().includes(term)),
    );
    return {
      label: "Each place's occupancy",
      keys: shown.map((place) => place.label),
      filters: [
        ["all", `All places (${places.length})`],
        ["here", `This world (${here.length})`],
      ],
      legend: [
        h(
          "span",
          {},
          "Height is how many are there; a full band is every spot taken. 3/7 is a peak of 3, with 7 spots.",
        ),
      ],
      choose: (label, time) => go({ ...sightOf(label), ...(time !== undefined && { time }) }),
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
