// What the server tells the editor. Times of blocks are in minutes since the day began.

import type { Fact, Origin } from "../types.js";

/** Something as a town file has it. */
export type Written = Record<string, any>;

export interface Editable extends Origin {
  /** Why it cannot be edited here, and where it can. */
  locked: string | null;
}
export interface OutlineBlock extends Editable {
  id: string;
  start: number;
  minutes: number;
  at: string[];
  activity: string | null;
  /** Names the routine, template, event or meeting that it is written in. */
  shared: string | null;
  value: Written | null;
  /** Its times can be changed, even if nothing else can. */
  can_move: boolean;
}
export interface OutlineSchedule extends Editable {
  id: string;
  source: string;
  partial: boolean;
  section: string | null;
  shared: string | null;
  value: Written | null;
  /** The condition of the routine that it uses. */
  inherited_when: unknown;
  blocks: OutlineBlock[];
}
export interface NpcOutline extends Editable {
  id: string;
  value: Written;
  bindings: Record<string, string>;
  fields: Fact[];
  schedules: OutlineSchedule[];
}
export interface Entry extends Editable {
  id: string;
  value: any;
}
export interface WorldOutline {
  id: string;
  places: Entry[];
  portals: Entry[];
  /** The costs of the grid's own letters. */
  letters: Record<string, number>;
  no_new_places: string | null;
  no_painting: string | null;
}
export interface Names {
  templates: { id: string; bindings: string[]; has_days: boolean }[];
  /** Those that events and beats use. */
  town_bindings: string[];
  routines: string[];
  conditions: string[];
  beats: string[];
  seasons: string[];
  tags: string[];
}
export interface Year {
  npc: string;
  days: { day: number; season: string; of_season: number; weekday: string; schedules: string[] }[];
}

/** As `tools::editing::Change` reads it. */
export interface TownChange extends Written {
  op: string;
}
export interface Shared {
  what: string;
  npcs: string[] | null;
  canBeCopied: boolean;
}

/** A schedule by its id, and one of its blocks by its start. These outlast an edit, as indexes do not. */
export interface Selection {
  npc: string;
  schedule: string;
  start: number | null;
}

/** A value that a form edits, and where the form keeps it. */
export interface Slot<Value = any> {
  /** Unique in its form, so that the focus can come back to its control. */
  key: string;
  get(): Value;
  /** `undefined` leaves it out. */
  set(value: Value | undefined): void;
}
export type Control = (slot: Slot, label: string) => HTMLElement;

export type Tree =
  | { kind: "all" | "any"; items: Tree[]; isNot: boolean }
  | { kind: "name"; name: string; isNot: boolean }
  | { kind: "test"; key: string; value: any; isNot: boolean };
