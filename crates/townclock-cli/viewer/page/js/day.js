// Everyone's day, unpacked from the server's numbers only as far as it is needed.

/** @import { Person, Segment, Timeline } from "./types.js" */
import { matches } from "./search.js";

/** A segment is three times, and then six indexes of words. */
const [END, TROUBLE_FROM, STATE, SOURCE, BLOCK, ACTIVITY, PLACE, TROUBLE, SIZE] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

export class Day {
  #words;
  #indexes;
  #built;

  /** @param {Timeline} timeline */
  constructor({ day, date, people, words, refused, cut_short: cutShort, built }) {
    this.number = day;
    this.date = date;
    this.people = people;
    this.refused = new Map(refused);
    /** The what-ifs' overrides that have ended before their time, by index. */
    this.cutShort = new Map(cutShort.map((one) => [one.change, one]));
    /** Those whose day the what-ifs change. */
    this.changed = people.filter((person) => person.before);
    this.troubled = people.filter((person) => hasTrouble(person));
    this.#built = built;
    this.#words = words;
    this.#indexes = new Map(people.map((person, index) => [person.id, index]));
  }

  /**
   * Since when the town has had the map that it has at a moment; none if that is the map of its files.
   * @param {number} moment Since day 1 began.
   */
  builtAt(moment) {
    return this.#built.findLast((since) => since <= moment);
  }

  /** @param {string | null} id */
  indexOf(id) {
    return this.#indexes.get(id ?? "") ?? -1;
  }

  /**
   * @param {string} id
   * @returns {Person | undefined}
   */
  person(id) {
    return this.people[this.indexOf(id)];
  }

  /** @param {number[]} packed */
  unpack(packed) {
    return Array.from({ length: packed.length / SIZE }, (_, index) => this.#segment(packed, index * SIZE));
  }

  /**
   * @param {Person} person
   * @param {number} time
   */
  segmentAt({ segments }, time) {
    return segments.length ? this.#segment(segments, offsetAt(segments, time)) : undefined;
  }

  /**
   * As `segmentAt(...).source`, for a whole crowd in every frame.
   * @param {Person} person
   * @param {number} time
   */
  sourceAt({ segments }, time) {
    const word = segments[offsetAt(segments, time) + SOURCE];
    return word >= 0 ? this.#words[word] : "gap";
  }

  /**
   * Those for whom each term is in her name, or in some segment of her day. Those found by name come first.
   * @param {Person[]} among
   * @param {string[]} terms
   */
  search(among, terms) {
    const found = terms.reduce((left, term) => {
      const hits = this.#words.map((word) => matches(word, term));
      const inDay = (/** @type {number} */ number, /** @type {number} */ offset) =>
        offset % SIZE >= STATE && number >= 0 && hits[number];
      return left.filter((person) => isCalled(person, term) || person.segments.some(inDay));
    }, among);
    const groups = Map.groupBy(found, (person) => terms.some((term) => isCalled(person, term)));
    return [...(groups.get(true) ?? []), ...(groups.get(false) ?? [])];
  }

  /**
   * @param {number[]} packed
   * @param {number} at
   * @returns {Segment}
   */
  #segment(packed, at) {
    const [state, source, block, activity, place, trouble] = [STATE, SOURCE, BLOCK, ACTIVITY, PLACE, TROUBLE].map(
      (part) => this.#words[packed[at + part]] ?? null,
    );
    return {
      start: packed[at],
      end: packed[at + END],
      trouble_from: packed[at + TROUBLE_FROM],
      state,
      source,
      block,
      activity,
      place,
      trouble,
    };
  }
}

/**
 * @param {Person} person
 * @param {string} term
 */
export const isCalled = (person, term) => matches(person.name, term) || matches(person.id, term);

/** @param {Person} person */
export function hasTrouble({ segments }) {
  for (let at = TROUBLE; at < segments.length; at += SIZE) if (segments[at] >= 0) return true;
  return false;
}

/**
 * @param {number[]} packed
 * @param {number} time
 */
function offsetAt(packed, time) {
  let at = 0;
  while (at + SIZE < packed.length && packed[at + END] <= time) at += SIZE;
  return at;
}
