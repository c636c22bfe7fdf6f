// Builds a condition from lists and switches, with no JSON.

/** @import { Subject } from "./condition-tests.js" */
/** @import { Control, Slot, Tree } from "./types.js" */
import { h, iconButton } from "../dom.js";
import { controlFor, subjects } from "./condition-tests.js";
import { conditionOf, treeOf } from "./condition-tree.js";
import { choice } from "./controls.js";
import { names } from "./state.js";

/** @type {Control} */
export function condition(slot, label) {
  const root = treeOf(slot.get());
  return group(root, slot.key, label, () => slot.set(conditionOf(root)));
}

/**
 * @param {Tree & {items: Tree[]}} tree
 * @param {string} key
 * @param {string} label
 * @param {() => void} save
 * @returns {HTMLElement}
 */
function group(tree, key, label, save) {
  const known = subjects();
  /** @type {(own: string, target: any, field: string) => Slot} */
  const slotOf = (own, target, field) => ({
    key: own,
    get: () => target[field],
    set: (value) => ((target[field] = value), save()),
  });
  const rows = tree.items.map((item, index) => {
    const [own, remove] = [`${key}/${index}`, () => (tree.items.splice(tree.items.indexOf(item), 1), save())];
    const subject = item.kind === "test" ? known.find((one) => one.key === item.key) : undefined;
    const name = "items" in item ? "Group" : item.kind === "name" ? item.name : (subject?.name ?? item.key);
    const not = h(
      "button",
      {
        type: "button",
        class: "toggle",
        "data-key": `${own}/not`,
        "aria-label": `Not ${name}`,
        "aria-pressed": item.isNot,
        click: () => slotOf(own, item, "isNot").set(!item.isNot),
      },
      item.isNot ? "not" : "is",
    );
    const value = {
      ...slotOf(own, item, "value"),
      set: (/** @type {unknown} */ next) => (next === undefined ? remove() : slotOf(own, item, "value").set(next)),
    };
    const body =
      "items" in item
        ? group(item, own, name, save)
        : item.kind === "test" && (subject?.control ?? controlFor(item.value))(value, name);
    return h(
      "div",
      { class: "test", role: "group", "aria-label": name },
      h(
        "div",
        { class: "row" },
        not,
        h("b", { class: "grow" }, name),
        iconButton("close", `Remove the test ${name}`, remove),
      ),
      body,
    );
  });
  /** @type {(subject: Subject) => Tree} */
  const testOf = ({ key, first }) => ({ kind: "test", key, value: first, isNot: false });
  /** @type {{group: string, name: string, tree: Tree}[]} */
  const offers = [
    ...(names.value?.conditions ?? []).map((name) => ({
      group: "Named",
      name,
      tree: /** @type {Tree} */ ({ kind: "name", name, isNot: false }),
    })),
    ...known.map((subject) => ({ ...subject, tree: testOf(subject) })),
    {
      group: "Groups",
      name: tree.kind === "all" ? "Any of several" : "All of several",
      tree: { kind: tree.kind === "all" ? "any" : "all", items: known.slice(0, 2).map(testOf), isNot: false },
    },
  ];
  const grouped = [...Map.groupBy(offers, (offer) => offer.group)];
  const adder = h(
    "select",
    { "data-key": `${key}/add`, "aria-label": `Add a test: ${label}` },
    h("option", {}, tree.items.length ? "Add a test…" : "Always. Add a test…"),
    grouped.map(([name, own]) =>
      h(
        "optgroup",
        { label: name },
        own.map((offer) => h("option", { value: offers.indexOf(offer) }, offer.name)),
      ),
    ),
  );
  whenChosen(adder, () => (tree.items.push(offers[Number(adder.value)].tree), save()));
  const kinds = choice([
    ["all", "All of these hold"],
    ["any", "Any of these holds"],
  ]);
  return h(
    "div",
    { class: "stack condition", role: "group", "aria-label": label },
    tree.items.length > 1 && kinds(slotOf(`${key}/kind`, tree, "kind"), "How the tests combine"),
    rows,
    adder,
  );
}

/**
 * Arrows change a closed list at each press, so by keyboard it waits for Enter.
 * @param {HTMLSelectElement} list
 * @param {() => void} take
 */
function whenChosen(list, take) {
  let isBrowsing = false;
  list.addEventListener("keydown", (event) => {
    isBrowsing = event.key !== "Enter";
    if (!isBrowsing && list.selectedIndex) [list.selectedIndex] = [0, event.preventDefault(), take()];
  });
  for (const end of ["keyup", "pointerdown"]) list.addEventListener(end, () => (isBrowsing = false));
  list.addEventListener("change", () => !isBrowsing && list.selectedIndex && take());
}
