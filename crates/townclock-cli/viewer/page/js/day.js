// Everyone's day, unpacked from the server's numbers only as far as it is needed.

/** @import { Person, Stretch, Timeline } from "./types.js" */

/** A stretch is three times, and then six indexes of words. */
const [END, TROUBLE_FROM, STATE, SOURCE, BLOCK, ACTIVITY, PLACE, TROUBLE, SIZE] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

export class Day {
  #words;
  #indexes;

  /** @param {Timeline} timeline */
  constructor({ day, date, people, words, refused }) {
    this.number = day;
    this.date = date;
    this.people = people;
    this.refused = new Map(refused);
    /** Those whose day the what-ifs change. */
    this.changed = people.filter((person) => person.before);
    this.troubled = people.filter((person) => hasTrouble(person));
    this.#words = words;
    this.#indexes = new Map(people.map((person, index) => [person.id, index]));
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
    return Array.from({ length: packed.length / SIZE }, (_, index) => this.#stretch(packed, index * SIZE));
  }

  /**
   * @param {Person} person
   * @param {number} time
   */
  stretchAt({ stretches }, time) {
    return stretches.length ? this.#stretch(stretches, offsetAt(stretches, time)) : undefined;
  }

  /**
   * As `stretchAt(...).source`, for a whole crowd in every frame.
   * @param {Person} person
   * @param {number} time
   */
  sourceAt({ stretches }, time) {
    const word = stretches[offsetAt(stretches, time) + SOURCE];
    return word >= 0 ? this.#words[word] : "gap";
  }

  /**
   * Those for whom each term is in her name, or in some stretch of her day.
   * @param {Person[]} among
   * @param {string[]} terms In lower case.
   */
  search(among, terms) {
    return terms.reduce((left, term) => {
      const hits = this.#words.map((word) => word.toLowerCase().includes(term));
      const inDay = (/** @type {number} */ number, /** @type {number} */ offset) =>
        offset % SIZE >= STATE && number >= 0 && hits[number];
      return left.filter((person) => isCalled(person, term) || person.stretches.some(inDay));
    }, among);
  }

  /**
   * @param {number[]} packed
   * @param {number} at
   * @returns {Stretch}
   */
  #stretch(packed, at) {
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
 * @param {string} term In lower case.
 */
export const isCalled = (person, term) => `${person.name} ${person.id}`.toLowerCase().includes(term);

/** @param {Person} person */
export function hasTrouble({ stretches }) {
  for (let at = TROUBLE; at < stretches.length; at += SIZE) if (stretches[at] >= 0) return true;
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
