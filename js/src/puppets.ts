// A town's puppets from frame to frame. `crates/townclock-js/src/frame.rs` describes the numbers.

import type { Library } from "./library.js";
import type { Facing, State } from "./protocol.js";

/** What a game needs to draw one entity. It is the same object, kept up to date, for as long as the entity is drawn. */
export interface Puppet {
  readonly id: string;
  readonly world: string;
  /** Its x, y and z: three of the town's `positions`. Read it anew after each `puppets()`. */
  readonly position: Float64Array;
  /** What to add to its position when drawing it, once the game has called `spacePuppets`: three of the town's `offsets`. */
  readonly offset: Float64Array;
  /** How many of those mean something: 2 on a grid, 3 in a network, 0 with no geometry. */
  readonly dimensions: number;
  /** The direction in which it walks, of length 1; all zero when it stands. */
  readonly heading: readonly [number, number, number];
  readonly state: State;
  /** The way that it looks. */
  readonly facing: Facing | null;
  /** The animation that hooks have set. */
  readonly animation: string | null;
  /** Whether hooks have left it visible. */
  readonly visible: boolean;
}

type Look = Omit<Puppet, "id" | "position" | "offset" | "heading">;
type Kept = { -readonly [Key in keyof Puppet]: Puppet[Key] } & { heading: number[] };

const COUNTS = 4;
const CHANGE = 6;

export class Puppets {
  list: readonly Kept[] = [];
  positions: Float64Array = new Float64Array();
  offsets: Float64Array = new Float64Array();
  /** The positions, and from its middle on the offsets. */
  #storage = new Float64Array();
  /** Three numbers of the storage for each index. */
  #views: Float64Array[] = [];
  #hasOffsets = false;
  #looks: Look[] = [];

  update(library: Library, town: number): void {
    const start = library.frame(town);
    const [count, changes] = [library.numbers[start]!, library.numbers[start + 1]!];
    const ids: string[] = library.numbers[start + 2] ? this.#hearNews(library, town) : [];
    const { numbers } = library;
    // When anyone comes or goes, all have a change.
    const isRecast = count !== this.list.length || ids.length > 0;
    if (isRecast) this.#resize(count);
    const middle = start + COUNTS + count * 3;
    const end = middle + numbers[start + 3]! * 3;
    this.positions.set(numbers.subarray(start + COUNTS, middle));
    if (end > middle) this.offsets.set(numbers.subarray(middle, end));
    else if (this.#hasOffsets) this.#storage.fill(0, this.#storage.length / 2);
    this.#hasOffsets = end > middle;

    const list = (isRecast || changes === count ? new Array<Kept>(count) : this.list) as Kept[];
    for (let at = end, newcomers = 0; at < end + changes * CHANGE; at += CHANGE) {
      const index = numbers[at]!;
      const before = numbers[at + 1]!;
      const look = this.#looks[numbers[at + 2]!]!;
      const position = this.#views[index]!;
      const offset = this.#views[this.#views.length / 2 + index]!;
      const puppet =
        before < 0
          ? ({ id: ids[newcomers++], position, offset, heading: [0, 0, 0], ...look } as Kept)
          : this.list[before]!;
      puppet.position = position;
      puppet.offset = offset;
      puppet.world = look.world;
      puppet.dimensions = look.dimensions;
      puppet.state = look.state;
      puppet.facing = look.facing;
      puppet.animation = look.animation;
      puppet.visible = look.visible;
      for (let axis = 0; axis < 3; axis++) puppet.heading[axis] = numbers[at + 3 + axis]!;
      list[index] = puppet;
    }
    this.list = list;
  }

  /** Returns the ids of those who have come. */
  #hearNews(library: Library, town: number): string[] {
    const { ids, looks } = library.call("frameNews", town, []) as { ids: string[]; looks: Look[] };
    for (const look of looks) this.#looks.push(look);
    return ids;
  }

  #resize(count: number): void {
    if (count > this.#views.length / 2) {
      const storage = (this.#storage = new Float64Array(count * 4 * 3));
      this.#views = Array.from({ length: count * 4 }, (_, index) => storage.subarray(index * 3, index * 3 + 3));
    }
    this.positions = this.#storage.subarray(0, count * 3);
    this.offsets = this.#storage.subarray(this.#storage.length / 2).subarray(0, count * 3);
  }
}
