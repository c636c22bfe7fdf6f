// The selected NPC's day against another day, other facts, or the same without the what-ifs.

/** @import { Comparison, Diff, Page, Scenario } from "../types.js" */
import { day, herDay, herInstant, instant, isBeforeSave, lastDay, opensAt, town } from "../data.js";
import { h, part, prose } from "../dom.js";
import { editInPlace } from "../field.js";
import { Query, ask } from "../server.js";
import { dayAndClock } from "../time.js";
import { barsOf } from "../timeline/bars.js";
import { change, scenario, view } from "../view.js";
import { settings } from "../words.js";
import { herHeading, layers, notInSave, valueControls } from "./common.js";
import { differences } from "./differences.js";

/** @type {Query<Diff & {id: string}>} */
const diff = new Query();
const [heading, controls, stack, table] = [herHeading(), part(), layers(), part()];

const herDiff = () => (diff.value?.id === view.npc ? diff.value : undefined);
const nextDay = () => (view.day < lastDay() ? view.day + 1 : view.day - 1);
/** @returns {Comparison} */
const comparison = () => view.compare ?? (view.changes.length ? { unchanged: true } : { day: nextDay() });

/** The facts and her own fields, which are named as in conditions. */
function values() {
  const fields = Object.entries(herInstant()?.fields ?? {}).map(([name, value]) => [`npc.${view.npc}.${name}`, value]);
  return { ...instant.value?.facts, ...Object.fromEntries(fields) };
}

/** Her walks on the other day, while that is on show. */
export const comparedWalks = () => (view.tab === "compare" ? herDiff()?.other.walks : undefined);

/** @returns {Scenario} */
function otherScenario() {
  const { facts, unchanged } = comparison();
  return { ...scenario(), changes: unchanged ? [] : view.changes, fixed: facts };
}

/** @type {Page} */
export const comparePage = {
  element: h("div", { class: "page" }, heading.element, controls.element, stack.element, table.element),
  draw() {
    const [id, other] = [view.npc ?? "", comparison()];
    const question = { diff: { day: view.day, npc: id, other_day: other.day ?? view.day, other: otherScenario() } };
    if (day.fresh) diff.want(question, scenario(), (answer) => ({ ...answer, id }));
    const [answer, own] = [herDiff(), herDay()];
    heading.draw();
    controls.show([JSON.stringify([other, values()]), view.changes.length, answer?.date, isBeforeSave()], () =>
      controlsFor(other, answer?.date),
    );
    stack.draw([answer, own], () => [
      h("b", {}, "− Other"),
      h("div", { class: "track" }, barsOf(answer?.other.segments ?? [])),
      h("b", {}, "+ In view"),
      h("div", { class: "track" }, barsOf(own?.segments ?? [])),
    ]);
    table.show([answer, diff.error], () =>
      diff.error ? h("p", { class: "card bad" }, prose(diff.error)) : answer && differences(answer.rows, nameOf(other)),
    );
  },
};

/**
 * @param {Comparison} other
 * @param {string | undefined} date
 */
function controlsFor(other, date) {
  /** @type {[string, boolean, Comparison][]} */
  const ways = [
    ["Another day", other.day !== undefined, { day: nextDay() }],
    ["Other facts", !!other.facts, { facts: {} }],
    ["No what-ifs", !!other.unchanged, { unchanged: true }],
  ];
  const typed = editInPlace(
    h("input", {
      "aria-label": "The other day",
      "data-key": "day",
      value: other.day,
      class: "short",
      title: "A number, or a date such as winter 12",
    }),
    () => String(other.day),
    async (text) => change({ compare: { day: (await ask({ calendar: { day: text } })).day } }),
  );
  const set = (/** @type {string} */ name, /** @type {import("../types.js").Value} */ value) =>
    change({ compare: { facts: { ...other.facts, [name]: value } } });
  return [
    h(
      "div",
      { class: "row wraps" },
      h("span", { class: "soft lead" }, "Against"),
      h(
        "div",
        { class: "joined" },
        ways.map(([name, isChosen, compare]) =>
          h(
            "button",
            {
              "aria-pressed": isChosen,
              "data-key": name,
              disabled: compare.unchanged && !view.changes.length && !isChosen,
              click: () => change({ compare }),
            },
            name,
          ),
        ),
      ),
      other.day !== undefined && [typed, h("span", { class: "time" }, date)],
    ),
    other.facts &&
      (isBeforeSave()
        ? notInSave("the facts as they then were")
        : h(
            "div",
            { class: "fields several card" },
            valueControls({ ...values(), ...other.facts }, town.value?.facts ?? [], set),
          )),
  ];
}

/** @param {Comparison} other */
function nameOf({ day: number, facts, unchanged }) {
  if (unchanged) return "without the what-ifs";
  if (!facts) return `on day ${number}`;
  if (!Object.keys(facts).length) return "with the same facts";
  return `with ${settings(facts)} ${opensAt() ? `from ${dayAndClock(opensAt())} on` : "all along"}`;
}
