// The table of two days' steps, one against the other.

/** @import { Diff } from "../types.js" */
import { h, prose } from "../dom.js";
import { count, verb, wrappable } from "../words.js";

/** @type {Record<string, [shown: string, className: string]>} */
const SIGNS = { "": ["", "same"], "-": ["−", "removed"], "+": ["+", "added"], "~": ["≈", "altered"] };
const HEADINGS = ["", "From", "Lasts", "Step", "Source"];

/**
 * @param {Diff["rows"]} merged
 * @param {string} other Which day the other is, such as `on day 2`.
 */
export function differences(merged, other) {
  const [gone, added, altered] = ["-", "+", "~"].map((sign) => merged.filter((row) => row.sign === sign).length);
  const ways = [
    gone + added > 0 && `it has ${count(gone, "other step")} (−) in place of ${added} (+)`,
    altered > 0 && `${count(altered, "step differs", "steps differ")} in detail (≈)`,
  ].filter(Boolean);
  const verdict = ways.length
    ? `The day differs ${other}: ${ways.join(", and ")}. Its walks are dotted on the map.`
    : `The day is the same ${other}.`;
  const headings = HEADINGS.map((title) => h("th", {}, title));
  return [
    h("p", { role: "status" }, verdict),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, headings)),
      h("tbody", {}, ways.length ? folded(merged) : merged.map(tableRow)),
    ),
  ];
}

/**
 * It shows every cell, or two rows that differ could look alike.
 * @param {Diff["rows"][number]} row
 */
function tableRow({ sign, cells: [from, lasts, state, activity, place, source], details = [] }) {
  const [shown, className] = SIGNS[sign];
  const isAtIt = state === "performing" || state === "roaming";
  const step = [
    wrappable(`${verb({ state, source, activity: activity || null, block: null, place })} ${place}`),
    !isAtIt && activity && h("span", { class: "soft" }, wrappable(` (${activity})`)),
    details.length > 0 && h("p", { class: "details" }, "In view it ", prose(details.join("; "))),
  ];
  return h(
    "tr",
    { class: className },
    [shown, from, lasts, step.flat(), source].map((cell) => h("td", {}, cell)),
  );
}

/**
 * The differences, each with a step either side. A line stands for each run of the rest.
 * @param {Diff["rows"]} merged
 */
function folded(merged) {
  const isNear = merged.map((_, index) => merged.slice(Math.max(0, index - 1), index + 2).some((row) => row.sign));
  return merged.map((row, index) => {
    if (isNear[index]) return tableRow(row);
    const length = [...isNear, true].indexOf(true, index) - index;
    return (
      isNear[index - 1] !== false &&
      h("tr", { class: "same folded" }, h("td", { colspan: HEADINGS.length }, `${count(length, "step")} the same`))
    );
  });
}
