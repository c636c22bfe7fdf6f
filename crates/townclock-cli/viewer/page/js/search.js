// What a search matches: the start of any word, whatever its case and accents.

import { memo } from "./dom.js";

const COLLATOR = new Intl.Collator("en", { sensitivity: "base" });
const WORDS = new Intl.Segmenter("en", { granularity: "word" });
/** Unicode has `bread_stall`, `breadStall` and `d'Arcy` as one word each. */
const INNER_STARTS = /(?<=[_.:'’])|(?<=\p{Ll})(?=\p{Lu})/gu;
/** Collation puts this after every letter, so that a range can hold all that has some prefix. */
const HIGHEST = "\uffff";

/** @type {Map<string, string[]>} A text, from the start of each of its words to its end. */
const tails = new Map();

export const termsOf = memo((/** @type {string} */ text) => text.split(/\s+/).filter(Boolean));

/**
 * @param {string} text
 * @param {string} term
 */
export function matches(text, term) {
  return tailsOf(text).some((tail) => COLLATOR.compare(term, tail) <= 0 && COLLATOR.compare(tail, term + HIGHEST) < 0);
}

/** @param {string} text */
function tailsOf(text) {
  const known = tails.get(text);
  if (known) return known;
  const found = [...WORDS.segment(text), ...text.matchAll(INNER_STARTS)].map(({ index }) => text.slice(index));
  tails.set(text, found);
  return found;
}
