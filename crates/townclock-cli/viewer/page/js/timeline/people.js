// The lanes of people.

/** @import { Segment } from "../types.js" */
/** @import { Day } from "../day.js" */
/** @import { Listing } from "./lanes.js" */
import { select } from "../actions.js";
import { hasTrouble, isCalled } from "../day.js";
import { h, memo } from "../dom.js";
import { matches } from "../search.js";
import { span } from "../time.js";
import { SOURCES, doing } from "../words.js";
import { barsOf, extent, sourceName } from "./bars.js";

export const peopleListing = memo(
  /**
   * @param {Day} day
   * @param {string} only
   * @param {string[]} terms
   * @returns {Listing}
   */
  (day, only, terms) => {
    const shown = day.search(only === "trouble" ? day.troubled : only === "changed" ? day.changed : day.people, terms);
    const sample = (/** @type {string} */ kind, /** @type {string} */ source, /** @type {string} */ name, text = "") =>
      h("span", {}, h("i", { class: `bar ${kind}`, "data-source": source }, text), name);
    return {
      label: "Everyone's day",
      keys: shown.map((person) => person.id),
      filters: [
        ["all", `Everyone (${day.people.length})`],
        ["trouble", `In trouble (${day.troubled.length})`],
        ["changed", `Changed (${day.changed.length})`],
      ],
      legend: [
        ...SOURCES.map((source) => sourceName(source)),
        sample("walking", "none", "walk"),
        sample("waiting", "none", "wait"),
        sample("", "gap", "gap"),
        sample("trouble", "gap", "late or stuck", "!"),
        ...(day.changed.length ? [sample("before", "none", "changed")] : []),
      ],
      choose: (id, time) => select(id, time === undefined ? {} : { time }),
      lane(index) {
        const person = shown[index];
        const [segments, sought] = [day.unpack(person.segments), terms.filter((term) => !isCalled(person, term))];
        const stands = (/** @type {Segment} */ one) => !sought.length || sought.some((term) => hasWord(one, term));
        return {
          name: person.name,
          badges: [
            !!person.before && h("span", { class: "badge accent", title: "The what-ifs change this day" }, "Δ"),
            hasTrouble(person) &&
              h("span", { class: "badge bad", title: "Late, stuck or without a seat at some time" }, "!"),
          ],
          track: h(
            "div",
            { class: person.before ? "track changed" : "track" },
            barsOf(segments, stands),
            day.unpack(person.before ?? []).map((old) =>
              h("div", {
                class: "bar before",
                "data-tip": tipOfLost(old, segments),
                style: extent(old.start, old.end),
              }),
            ),
          ),
        };
      },
    };
  },
);

/**
 * @param {Segment} segment
 * @param {string} term
 */
const hasWord = ({ state, source, block, activity, place, trouble }, term) =>
  [state, source, block, activity, place, trouble].some((word) => word !== null && matches(word, term));

/**
 * @param {Segment} lost One that the what-ifs take from her day.
 * @param {Segment[]} segments
 */
function tipOfLost(lost, segments) {
  const read = (/** @type {Segment} */ one) => `${span(one.start, one.end)} ${doing(one)}`;
  const hasDouble = segments.some((one) => read(one) === read(lost));
  return `Without the what-ifs\n${read(lost)}${hasDouble ? "\nIt differs in detail: see Compare" : ""}`;
}
