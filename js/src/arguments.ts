// The types that calls take, and the answers that the protocol does not declare.

/** An instant of game time, in whole milliseconds since day 1 began. */
export type Moment = number;

/** A moment, or one written out, such as `"3 09:40"`. */
export type When = Moment | string;

/** A save, or a file. */
export type Bytes = Uint8Array | ArrayBuffer;

/** What a fact or a field holds. Numbers are exact to a millionth. */
export type Value = boolean | number | string;
export type Values = Record<string, Value>;

/** A point in a world. It has two numbers on a grid, three in a network, and none in a world with no geometry. */
export interface Coordinates {
  world: string;
  position: number[] | null;
}

/** A location: as in town files, such as `"town/bench"`, or a world and a position. A puppet is one. */
export type At = string | { world: string; position: ArrayLike<number> };

/** A request to interrupt an NPC, or just its name. */
export type Hold =
  | string
  | {
      /** What `release` takes to end it; by default `"default"`. */
      name?: string;
      /** A block of a higher priority than this may refuse. */
      priority?: number;
      /** Interrupts her whatever her block says. */
      force?: boolean;
      /** The game minutes after which it ends by itself. */
      minutes?: number;
      /** Marks it as one that `endTransientHolds` ends, such as a talk. */
      transient?: boolean;
    };

/** A world that you draw, or what is within `radius` of a position in one. */
export type Observer = string | { world: string; position?: ArrayLike<number>; radius?: number };

/** How a town is started. */
export interface Options {
  /** Replaces the content's seed. */
  seed?: number | bigint;
  /** Facts that have other values from the very start. */
  facts?: Values;
  /** The most memory that route caches may take; by default 64 MiB. It changes speed, never an answer. */
  cacheBytes?: number;
}

/** Where an override sends an NPC: a location, any of a block's fields, or `blocks` that repeat each day. */
export type Override = string | { at?: string; activity?: string; blocks?: object[]; [field: string]: unknown };

/** Who visits a place, when one NPC next does, when two next meet, or when a place is staffed. */
export type Search = { from?: When; to?: When } & (
  | { at: string; npc?: string }
  | { npc: string; meets: string; distance?: number }
  | { staffed: string; activity?: string }
);

/** A moment as the calendar and a clock show it. Days and years count from 1. */
export interface GameDate {
  gameDay: number;
  year: number;
  season: string;
  /** The day of the season. */
  day: number;
  weekday: string;
  millisSinceMidnight: number;
}

/** A visible NPC who is in an overworld with no puppet. */
export interface Dot extends Coordinates {
  id: string;
}

/** What `townclock why --json` prints. */
export interface Why {
  /** The answer, in a sentence or two. */
  summary: string;
  [field: string]: unknown;
}

/** One thing that is wrong with a town's files, and where. */
export interface Issue {
  /** All of it, for a log. */
  text: string;
  /** The kind of issue, such as `"unknown-name"`. Codes do not change between versions. */
  code: string;
  severity: "error" | "warning";
  message: string;
  file: string;
  line: number;
  column: number;
  /** The path to the value within its file. */
  field: string;
  npc?: string;
  help?: string;
  /** A case in which it happens. */
  example?: object;
  /** The id of the mod that it comes from. */
  mod?: string;
  /** Whether the town would not have it without its mods. */
  brought_by_mods?: boolean;
}
