// A condition as groups of tests, which is how the form shows it.

/** @import { Tree, Written } from "./types.js" */

/**
 * @param {unknown} condition
 * @returns {Tree & {items: Tree[]}} A group, even for one test or none.
 */
export function treeOf(condition) {
  const tree = read(condition ?? {});
  return "items" in tree && !tree.isNot ? tree : { kind: "all", items: [tree], isNot: false };
}

/**
 * @param {any} condition
 * @returns {Tree}
 */
function read(condition) {
  if (typeof condition === "string") return { kind: "name", name: condition, isNot: false };
  const items = Object.entries(condition ?? {}).flatMap(([key, value]) => {
    if (value === null) return [];
    if (key === "all") return [value].flat().map(read);
    if (key === "any") return [/** @type {Tree} */ ({ kind: "any", items: [value].flat().map(read), isNot: false })];
    const tree = key === "not" && read(value);
    return [/** @type {Tree} */ (tree ? { ...tree, isNot: !tree.isNot } : { kind: "test", key, value, isNot: false })];
  });
  return items.length === 1 ? items[0] : { kind: "all", items, isNot: false };
}

/**
 * @param {Tree} tree
 * @returns {Written | string | undefined} None for a group with nothing in it.
 */
export function conditionOf(tree) {
  const plain = "items" in tree ? ofGroup(tree) : tree.kind === "name" ? tree.name : { [tree.key]: tree.value };
  return plain !== undefined && tree.isNot ? { not: plain } : plain;
}

/** @param {Tree & {items: Tree[]}} group */
function ofGroup({ kind, items }) {
  const parts = items.map(conditionOf).filter((part) => part !== undefined);
  if (!parts.length) return undefined;
  if (kind === "any") return { any: parts };
  if (parts.length === 1) return parts[0];
  // An object has each key once, so names and repeats go in `all`.
  /** @type {Written} */
  const merged = {};
  const rest = parts.filter((part) => {
    const fits = typeof part !== "string" && Object.keys(part).every((key) => key !== "all" && !(key in merged));
    return !(fits && Object.assign(merged, part));
  });
  return rest.length ? { ...merged, all: rest } : merged;
}

/**
 * A condition in words.
 * @param {unknown} condition
 */
export const describe = (condition) =>
  condition === undefined || condition === null ? "always" : words(read(condition), true);

/**
 * @param {Tree} tree
 * @param {boolean} [isOutermost]
 * @returns {string}
 */
function words(tree, isOutermost) {
  const not = tree.isNot ? "not " : "";
  if ("items" in tree) {
    const joined = tree.items.map((item) => words(item)).join(tree.kind === "all" ? " and " : " or ") || "always";
    return isOutermost && !not ? joined : `${not}(${joined})`;
  } else if (tree.kind === "name") return not + tree.name;
  const { key, value } = tree;
  if (typeof value === "boolean") return value === tree.isNot ? `not ${key}` : key;
  const test =
    typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value).flat().join(" ")
      : [value].flat().join("/");
  return not + (["weekday", "season"].includes(key) && !/^[<>=!]/.test(test) ? test : `${key} ${test}`);
}
