// The list of what-ifs, with what became of each.

/** @import { Change, Page } from "../types.js" */
import { addChange, removeChanges } from "../actions.js";
import { day, herInstant, instant, now, opensAt } from "../data.js";
import { h, iconButton, part, prose } from "../dom.js";
import { exportScript } from "../files.js";
import { toast } from "../floating.js";
import { causeOf } from "../server.js";
import { dayAndClock } from "../time.js";
import { change, go, view } from "../view.js";
import { ending, input, people, settings, since } from "../words.js";
import { valuesSetBy } from "./common.js";

const footer = part("footer stack");
/** @type {Map<Change, string>} For the what-ifs whose facts or fields have been set again: what they now are. */
let overwritten = new Map();

/** @type {Page} */
export const changeList = {
  element: footer.element,
  draw() {
    if (day.fresh && instant.fresh)
      overwritten = new Map(view.changes.map((one, index) => [one, otherValues(one, index)]));
    footer.show([view.changes, day.fresh, String([...overwritten.values()])], summary);
  },
};

/**
 * Those of a what-if's values that a beat or a script has changed by the moment in view.
 * @param {Change} one
 * @param {number} index
 */
function otherValues({ from, line }, index) {
  if (line.op !== "set") return "";
  const { time = 0, facts } = instant.value ?? {};
  const actual = line.id === undefined ? facts : line.id === view.npc ? herInstant()?.fields : undefined;
  if (!actual || (from ?? 0) > time || day.fresh?.refused.has(index)) return "";
  const later = view.changes.filter((other) => (other.from ?? -1) > (from ?? -1) && (other.from ?? 0) <= time);
  const values = valuesSetBy(line, line.id);
  const names = Object.keys(values).filter(
    (name) => actual[name] !== values[name] && !later.some((other) => name in valuesSetBy(other.line, line.id)),
  );
  return settings(Object.fromEntries(names.map((name) => [name, actual[name]])));
}

/**
 * @param {Change} one
 * @param {number} index
 */
function item(one, index) {
  const [refusal, cut, values] = [day.fresh?.refused.get(index), day.fresh?.cutShort.get(index), overwritten.get(one)];
  const from = opensAt() > (one.from ?? 0) ? opensAt() : one.from;
  const setAgain = () => addChange({ ...one, from: now() }).catch((error) => toast(causeOf(error)));
  return h(
    "li",
    { class: "row" },
    h(
      "span",
      { class: "grow" },
      h("b", {}, input(one.line)),
      " ",
      h(
        "span",
        { class: "soft" },
        since(from),
        cut ? ` until ${dayAndClock(cut.time)}, when it is ${cut.how}` : ending(one.line),
      ),
      refusal && h("p", { class: "bad" }, prose(`Left out: ${refusal}`)),
      values &&
        h(
          "p",
          { class: "bad" },
          `By now ${view.file === null ? "a beat" : "a beat or the script"} has set ${values}. `,
          h("button", { class: "link", click: setAgain }, "Set it again now"),
        ),
    ),
    iconButton("close", `Undo ${input(one.line)}`, () => removeChanges((other) => other === one)),
  );
}

function summary() {
  if (!view.changes.length)
    return h("p", { class: "soft" }, "Change something above, and watch the day change. Your files are not touched.");
  const changed = day.fresh?.changed.length;
  return [
    h("ul", { "aria-label": "What-ifs" }, view.changes.map(item)),
    h(
      "div",
      { class: "row" },
      h(
        "span",
        { class: "grow", role: "status" },
        changed === undefined
          ? "Working…"
          : changed
            ? h(
                "button",
                { class: "link", click: () => change({ lanes: "people", only: "changed", search: "" }) },
                `Changes ${people(changed)} today`,
              )
            : "Changes nobody today",
      ),
      h("button", { "data-key": "undo", click: () => go({ changes: [] }) }, "Undo all"),
      h("button", { class: "primary", "data-key": "export", click: exportScript }, "Export script"),
    ),
  ];
}
