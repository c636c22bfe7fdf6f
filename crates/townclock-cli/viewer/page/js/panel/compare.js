// The selected NPC's day against another day, other facts, or the same without the what-ifs.

/** @import { Comparison, Diff, Page, Scenario } from "../types.js" */
import { day, herDay, instant, lastDay, town } from "../data.js";
import { h, part, prose } from "../dom.js";
import { toast } from "../floating.js";
import { Query, ask, causeOf } from "../server.js";
import { barsOf } from "../timeline/bars.js";
import { change, scenario, view } from "../view.js";
import { count, settings } from "../words.js";
import { herHeading, layers, valueControls } from "./common.js";

/** @type {Query<Diff & {id: string}>} */
const diff = new Query();
const [heading, controls, stack, table] = [herHeading(), part(), layers(), part()];

const herDiff = () => (diff.value?.id === view.npc ? diff.value : undefined);
const nextDay = () => (view.day < lastDay() ? view.day + 1 : view.day - 1);
/** @returns {Comparison} */
const comparison = () => view.compare ?? (view.changes.length ? { unchanged: true } : { day: nextDay() });

/** Her walks on the other day, while that is on show. */
export const comparedWalks = () => (view.tab === "compare" ? herDiff()?.other.walks : undefined);

/** @returns {Scenario} */
function otherScenario() {
  const { facts = {}, unchanged } = comparison();
  const kept = unchanged
    ? []
    : view.changes.filter(
        ({ line }) => line.id !== undefined || !Object.keys(line.values ?? {}).some((name) => name in facts),
      );
  return {
    ...scenario(),
    changes: [
      ...kept,
      ...Object.entries(facts).map(([name, value]) => ({ from: null, line: { op: "set", values: { [name]: value } } })),
    ],
  };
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
    controls.show([JSON.stringify([other, instant.value?.facts]), view.changes.length, answer?.date], () =>
      controlsFor(other, answer?.date),
    );
    stack.draw([answer, own], () => [
      h("b", {}, "− Other"),
      h("div", { class: "track" }, barsOf(answer?.other.stretches ?? [])),
      h("b", {}, "+ In view"),
      h("div", { class: "track" }, barsOf(own?.stretches ?? [])),
    ]);
    table.show([answer, diff.error], () =>
      diff.error ? h("p", { class: "card bad" }, prose(diff.error)) : answer && rows(answer, other),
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
  const typed = h("input", {
    "aria-label": "The other day",
    "data-key": "day",
    value: other.day,
    class: "short",
    title: "A number, or a date such as winter 12",
  });
  typed.addEventListener("change", () =>
    ask({ calendar: { day: typed.value } }).then(
      (season) => change({ compare: { day: season.day } }),
      (error) => toast(causeOf(error)),
    ),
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
      h(
        "div",
        { class: "fields several card" },
        valueControls({ ...instant.value?.facts, ...other.facts }, town.value?.facts ?? [], set),
      ),
  ];
}

/**
 * @param {Diff} answer
 * @param {Comparison} other
 */
function rows({ rows: merged }, other) {
  const name = other.unchanged
    ? "without the what-ifs"
    : other.facts
      ? `with ${settings(other.facts) || "the same facts"}`
      : `on day ${other.day}`;
  const [gone, added] = ["-", "+"].map((sign) => merged.filter((row) => row.sign === sign).length);
  const verdict =
    gone + added
      ? `The day differs ${name}: it has ${count(gone, "other step")} (−) in place of ${added} (+). Its walks are dotted on the map.`
      : `The day is the same ${name}.`;
  return [
    h("p", { role: "status" }, verdict),
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ["", "From", "Lasts", "State", "Activity", "Place", "Source"].map((title) => h("th", {}, title)),
        ),
      ),
      h("tbody", {}, gone + added ? folded(merged) : merged.map(tableRow)),
    ),
  ];
}

/** @param {Diff["rows"][number]} row */
function tableRow({ sign, from, lasts, state, activity, place, source }) {
  const cells = [sign.replace("-", "−"), from, lasts, state, activity, place, source];
  return h(
    "tr",
    { class: { "+": "added", "-": "removed" }[sign] ?? "same" },
    cells.map((cell) => h("td", {}, cell)),
  );
}

/**
 * The differences, each with a step either side. A line stands for each run of the rest.
 * @param {Diff["rows"]} merged
 */
function folded(merged) {
  const isNear = merged.map((_, index) =>
    merged.slice(Math.max(0, index - 1), index + 2).some((row) => row.sign === "+" || row.sign === "-"),
  );
  return merged.map((row, index) => {
    if (isNear[index]) return tableRow(row);
    const length = [...isNear, true].indexOf(true, index) - index;
    return (
      isNear[index - 1] !== false &&
      h("tr", { class: "same folded" }, h("td", { colspan: 7 }, `${count(length, "step")} the same`))
    );
  });
}
