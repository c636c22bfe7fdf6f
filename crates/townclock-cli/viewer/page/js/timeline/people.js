// The lanes of people.

/** @import { Stretch } from "../types.js" */
/** @import { Day } from "../day.js" */
/** @import { Listing } from "./lanes.js" */
import { select } from "../actions.js";
import { hasTrouble, isCalled } from "../day.js";
import { h, memo } from "../dom.js";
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
        sample("", "gap", "gap"),
        sample("trouble", "gap", "late or stuck", "!"),
        ...(day.changed.length ? [sample("before", "none", "changed")] : []),
      ],
      choose: (id, time) => select(id, time === undefined ? {} : { time }),
      lane(index) {
        const person = shown[index];
        const [stretches, sought] = [day.unpack(person.stretches), terms.filter((term) => !isCalled(person, term))];
        const stands = (/** @type {Stretch} */ one) =>
          !sought.length || sought.some((term) => wordsOf(one).includes(term));
        const gone = day
          .unpack(person.before ?? [])
          .filter((old) => !stretches.some((one) => JSON.stringify(one) === JSON.stringify(old)));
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
            barsOf(stretches, stands),
            gone.map((old) =>
              h("div", {
                class: "bar before",
                "data-tip": `Without the what-ifs\n${span(old.start, old.end)} ${doing(old)}`,
                style: extent(old.start, old.end),
              }),
            ),
          ),
        };
      },
    };
  },
);

/** @param {Stretch} stretch */
const wordsOf = ({ state, source, block, activity, place, trouble }) =>
  [state, source, block, activity, place, trouble].join(" ").toLowerCase();
