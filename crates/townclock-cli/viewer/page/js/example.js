// One of the check's examples. It lasts for its day, while the user's own file and what-ifs are set aside.

/** @import { Example, View } from "./types.js" */
import { byId, changeTest, fill, h } from "./dom.js";
import { toast } from "./floating.js";
import { change, go, view } from "./view.js";
import { count, settings } from "./words.js";

const changed = changeTest();

/**
 * What to change in the view to be back in the user's own game. What-ifs that were made in the example are kept.
 * @returns {Pick<View, "example" | "aside" | "file" | "fileName" | "changes">}
 */
export function withoutExample() {
  const { file, fileName, changes } = view.aside ?? { ...view, changes: [] };
  return { example: null, aside: null, file, fileName, changes: [...changes, ...view.changes] };
}

/**
 * @param {Example} example
 * @returns {Partial<View>}
 */
export function withExample(example) {
  const { file, fileName, changes } = withoutExample();
  const aside = file !== null || changes.length ? { file, fileName, changes } : null;
  return { example, day: example.day, aside, file: null, fileName: "", changes: [] };
}

export function leaveExampleWithItsDay() {
  if (!view.example || view.example.day === view.day) return;
  toast(`The example was of day ${view.example.day}. This is your own game again.`);
  change({ ...withoutExample(), finding: null });
}

export function drawExample() {
  const { example, aside } = view;
  if (!changed(example, aside)) return;
  byId("example").hidden = !example;
  if (!example) return;
  const fields = Object.entries(example.fields ?? {}).map(([id, values]) => `${id}: ${settings(values)}`);
  const given = [`day ${example.day}`, settings(example.facts ?? {}), ...fields].filter(Boolean);
  const setAside = [aside?.fileName, aside?.changes.length && count(aside.changes.length, "what-if")].filter(Boolean);
  fill(
    byId("example"),
    h(
      "p",
      {},
      h("b", {}, `The check's example: ${given.join(", ")}.`),
      !!example.story && " The story is held still: no beat fires or ends by itself.",
      !!example.rolls && " The dice are fixed.",
      setAside.length > 0 && ` Set aside meanwhile: ${setAside.join(" and ")}.`,
    ),
    h("button", { click: () => go({ ...withoutExample(), finding: null, place: null }) }, "Leave the example"),
  );
}
