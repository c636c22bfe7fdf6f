// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
// The lines of a script, and their answers.

/** Such as `3 09:40`. */
export type Moment = string;
/** Such as `town/bench` or `town/3,4`. */
export type Location = string;
export type Value = boolean | number | string;
export type Values = Record<string, Value>;
export interface Coordinates {
  world: string;
  position: number[] | null;
}

/** Who decides what an NPC does. For each minute, the first source here that covers it wins. */
export type Source = "story" | "quest" | "calendar" | "work" | "routine";

/** What an entity is doing. */
export type State = "walking" | "performing" | "idle" | "interrupted" | "blocked" | "absent" | "waiting";

/** Where an entity is, as far as the game should show. */
export type Presence = "puppet" | "distant" | "inside" | "absent";

/** The way that an NPC looks, as seen from above. */
export type Facing = "up" | "down" | "left" | "right";

/** The three points of a block at which hooks fire. */
export type Phase = "start" | "arrive" | "end";

/** What a load did about one thing. */
export type LoadNoteKind = "added" | "carried" | "dropped" | "moved" | "replanned";

/** An entity at the present instant. While an NPC walks, the block is the one that she is going to. */
export interface Status {
  /** Its id. */
  id: string;
  /** Its name, or else its id. */
  name: string;
  /** Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory. */
  world: string | null;
  /** Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory. */
  position: number[] | null;
  /** What it is doing. An entity that no schedule moves is idle, or absent if it has no position. */
  state: State;
  /** As much of where it is as a player could know. */
  presence: Presence;
  /** The source of the block in force; none in a gap. */
  source: Source | null;
  /** The id of the schedule or event that the block is from; none for an override's. */
  schedule: string | null;
  /** The block's id. */
  block: string | null;
  /** Where the block sends her, as a location: `bakery/oven`. */
  place: string | null;
  /** The index of the spot that she has at that place, if the block reserves one. */
  spot: number | null;
  /** The block's `activity`. */
  activity: string | null;
  /** The block's `tag`. */
  tag: string | null;
  /** The block's `tags`. */
  tags: string[];
  /** The block's `behavior`. */
  behavior: string | null;
  /** The block's `interaction`. */
  interaction: string | null;
  /** The block's pool of dialogue. */
  dialogue: string | null;
  /** Whether she is seen. Hooks may hide her, and so does a ride. */
  visible: boolean;
  /** The animation that hooks have set. */
  animation: string | null;
  /** The way she walks; at her place the block's or the place's facing; else the way she last walked. */
  facing: Facing | null;
  /** The entity whose inventory holds it. */
  in: string | null;
  /** The game's own data about it. */
  meta: unknown;
  /** The id of the portal that she waits for, or rides for its `minutes`. */
  portal?: string;
  /** The id of the NPC or the entity that her block has her follow. */
  leader?: string;
}

/** What a game needs to draw one entity in one frame. */
export interface Puppet {
  /** The entity's id. */
  id: string;
  /** Where it is. */
  world: string;
  /** Where it is. */
  position: number[] | null;
  /** What it is doing. */
  state: State;
  /** The way that it looks. */
  facing: Facing | null;
  /** The animation that hooks have set. */
  animation: string | null;
  /** Whether it is seen. Hooks may hide it, and so does a ride. */
  visible: boolean;
  /** What to add to its position when drawing it, so that it is not inside another. It is zero unless the game has called `space_puppets`. A script leaves out one that is zero. */
  offset?: number[];
}

/** A visible NPC who is in an overworld with no puppet. */
export interface Dot {
  /** Her id. */
  id: string;
  /** Where she is. */
  world: string;
  /** Where she is. */
  position: number[] | null;
}

/** An NPC who is about to turn up with no walk. */
export interface Appearance {
  /** Her id. */
  id: string;
  /** When she will. */
  time: Moment;
  /** Where she will. */
  world: string;
  /** Where she will. */
  position: number[] | null;
}

/** One step of an NPC's compiled day: a walk, a wait, a stay or an absence. */
export interface Step {
  /** When it begins, or when the day does if it began the night before. */
  start: Moment;
  /** When the next step begins, or the rollover. */
  end: Moment;
  /** What she is doing during it. */
  state: State;
  /** The source of its block; none in a gap. */
  source: Source | null;
  /** The id of the schedule or event that its block is from; none for an override's. */
  schedule: string | null;
  /** Its block's id. */
  block: string | null;
  /** Its block's activity. */
  activity: string | null;
  /** Where its block sends her, as a location. */
  place: string | null;
  /** The index of the spot that she has at that place, if the block reserves one. */
  spot: number | null;
  /** Whether she got no spot, so that the place is the block's `else`, or none. */
  lost_seat: boolean;
  /** Whether she has already arrived, and this is part of wandering or patrolling. */
  roaming: boolean;
  /** Where she is as it begins; none if she is absent. */
  from: Coordinates | null;
  /** Where she is as it ends; none if she is absent. */
  to: Coordinates | null;
  /** The id of the portal that she waits for, or rides for its `minutes`. */
  portal?: string;
  /** The id of the NPC or the entity that her block has her follow. */
  leader?: string;
}

/** The part of a route between two portals. */
export interface Leg {
  /** The world's id. */
  world: string;
  /** Its ends and its corners. */
  points: number[][];
}

/** An unbroken time that a search found, cut to the time that was searched. */
export interface Spell {
  /** Its first instant. */
  from: Moment;
  /** The instant after its last. */
  to: Moment;
  /** The world or the location. */
  at: string;
  /** The visitor, the two who meet, or all who take a turn as staff. */
  npcs: string[];
}

/** What came of loading a save. */
export interface LoadReport {
  /** The save was made with other content, or in an earlier format, or under other routing or random rules. */
  content_changed: boolean;
  /** Each thing that is not as it was saved. It is empty if the content is unchanged. */
  notes: LoadNote[];
}

/** One thing that is not as it was saved. */
export interface LoadNote {
  /** What was done. */
  kind: LoadNoteKind;
  /** The entity, fact or beat that it is about. */
  id: string;
  /** A sentence for a log. */
  message: string;
}

/** A named place. */
export interface PlaceInfo {
  /** Its name within its world: `oven`. */
  id: string;
  /** Its location, as calls take it: `bakery/oven`. */
  at: string;
  /** Where it is. */
  world: string;
  /** Where it is. */
  position: number[] | null;
  /** The way that an NPC looks there, unless her block says otherwise. */
  facing: Facing | null;
  /** How many spots blocks can reserve there. It is at least 1. */
  spots: number;
}

/** A spot, a cell or a node. */
export interface LocationInfo {
  /** Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place. */
  at: string;
  /** Where it is. */
  world: string;
  /** Where it is. */
  position: number[] | null;
}

/** A door or another link between two positions. */
export interface PortalInfo {
  /** Its id. One that was given none has an id made from its ends. */
  id: string;
  /** The location of one end. */
  from: string;
  /** The location of the other end. */
  to: string;
  /** Where `from` is. */
  entry: Coordinates;
  /** Where `to` is. */
  exit: Coordinates;
  /** Whether it can be crossed only from `from` to `to`. */
  one_way: boolean;
  /** Whether the walker may start through it now, from `from` to `to`. */
  open: boolean;
}

/** Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future is judged by the facts as they are now, and for a year. */
export interface PortalTimes {
  /** Whether she may start through it now. */
  open: boolean;
  /** When it next opens or departs. If it is open, that is after it has shut. */
  opens: Moment | null;
  /** When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it opens. */
  shuts: Moment | null;
}

/** An entity's status, with what it holds and what holds it. */
export interface Whereabouts {
  /** Its id. */
  id: string;
  /** Its name, or else its id. */
  name: string;
  /** Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory. */
  world: string | null;
  /** Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory. */
  position: number[] | null;
  /** What it is doing. An entity that no schedule moves is idle, or absent if it has no position. */
  state: State;
  /** As much of where it is as a player could know. */
  presence: Presence;
  /** The source of the block in force; none in a gap. */
  source: Source | null;
  /** The id of the schedule or event that the block is from; none for an override's. */
  schedule: string | null;
  /** The block's id. */
  block: string | null;
  /** Where the block sends her, as a location: `bakery/oven`. */
  place: string | null;
  /** The index of the spot that she has at that place, if the block reserves one. */
  spot: number | null;
  /** The block's `activity`. */
  activity: string | null;
  /** The block's `tag`. */
  tag: string | null;
  /** The block's `tags`. */
  tags: string[];
  /** The block's `behavior`. */
  behavior: string | null;
  /** The block's `interaction`. */
  interaction: string | null;
  /** The block's pool of dialogue. */
  dialogue: string | null;
  /** Whether she is seen. Hooks may hide her, and so does a ride. */
  visible: boolean;
  /** The animation that hooks have set. */
  animation: string | null;
  /** The way she walks; at her place the block's or the place's facing; else the way she last walked. */
  facing: Facing | null;
  /** The entity whose inventory holds it. */
  in: string | null;
  /** The game's own data about it. */
  meta: unknown;
  /** The id of the portal that she waits for, or rides for its `minutes`. */
  portal?: string;
  /** The id of the NPC or the entity that her block has her follow. */
  leader?: string;
  /** The ids of the entities that it holds. */
  inventory: string[];
  /** The names of the holds on it, oldest first. */
  holds: string[];
  /** How far its puppet was from it when that last wrote back. */
  drift: number[] | null;
}

/** A route, and how long it takes. The three numbers are none if there is no way. */
export interface RouteAnswer {
  /** Its length, weighted by terrain costs. */
  cost: number | null;
  /** Its length in distance units. */
  length: number | null;
  /** The game minutes that it takes, with any waits. */
  minutes: number | null;
  /** Its stays in each world. */
  legs: Leg[];
}

/** An entity's fields, or the town's facts. */
export interface Variables {
  /** With the facts: the present moment. */
  time?: Moment;
  /** Each by its name. */
  values: Values;
  /** With the facts: the ids of the story beats that are active. */
  story?: string[];
}

/** All that a game would draw. */
export interface Frame {
  /** The entities that an observer covers. */
  puppets: Puppet[];
  /** The dots for a map. */
  dots: Dot[];
}

/** What came of saving. */
export interface Saved {
  /** The save, unless it was written to a file. */
  data?: string;
}

export type Event = { time: Moment; id: string } & (
  | { type: "spawn"; name: string; world: string; position?: number[]; state: State; activity?: string; facing?: Facing; animation?: string; visible: boolean; meta?: unknown }
  | { type: "despawn" }
  | { type: "hook"; on?: Phase; block?: string; animation?: string; visible?: boolean; say?: string; group?: string; method?: string; catch_up: boolean; once?: boolean }
  | { type: "block"; on: Phase; block: string; source: Source }
  | { type: "blocked"; block: string }
  | { type: "lost-seat"; block: string }
  | { type: "story"; say?: string }
  | { type: "story-ended" }
  | { type: "story-cycle"; message: string }
  | { type: "override-replaced"; source: Source; until?: Moment }
  | { type: "override-expired"; source: Source }
  | { type: "held"; hold: string }
  | { type: "hold-expired"; hold: string }
  | { type: "group-reset"; group: string }
  | { type: "day-changed" }
  | { type: "displaced"; world: string }
  | { type: "fell-behind"; other: string }
  | { type: "met"; other: string }
  | { type: "parted"; other: string }
);

export type Line = { expect?: object } & (
  | { op: "advance"; to: Moment }
  | { op: "jump"; to: Moment }
  | { op: "where"; id: string }
  | { op: "day"; npc: string }
  | { op: "why"; npc: string; time?: Moment }
  | { op: "find"; npc?: string; at?: string; meets?: string; distance?: number; staffed?: string; activity?: string; from?: Moment; to?: Moment }
  | { op: "tags"; id?: string }
  | { op: "tagged"; tag: string }
  | { op: "worlds" }
  | { op: "places"; world?: string }
  | { op: "spots"; at: Location }
  | { op: "portals"; world?: string; npc?: string }
  | { op: "portal"; id: string; npc?: string }
  | { op: "blocked_cells"; world?: string }
  | { op: "can_stand"; at: Location }
  | { op: "route"; from: Location; to: Location; npc?: string; time?: Moment }
  | { op: "get"; id?: string }
  | { op: "set"; values: Values; id?: string }
  | { op: "override"; npc: string; source: Source; from?: Moment; until?: Moment; [field: string]: unknown }
  | { op: "clear"; npc: string; source: Source }
  | { op: "bind"; npc: string; name: string; at: Location }
  | { op: "interrupt"; npc: string; hold?: string; priority?: number; force?: boolean; minutes?: number; transient?: boolean }
  | { op: "release"; npc: string; hold?: string; at?: Location }
  | { op: "face"; npc: string; toward?: string; facing?: Facing }
  | { op: "appearances"; minutes: number }
  | { op: "end_transient_holds" }
  | { op: "resync"; npc: string; at: Location }
  | { op: "block"; at: Location }
  | { op: "unblock"; at: Location }
  | { op: "patch"; id: string; [field: string]: unknown }
  | { op: "unpatch"; id: string }
  | { op: "patches" }
  | { op: "patch_content"; id: string }
  | { op: "create"; to?: string; [field: string]: unknown }
  | { op: "remove"; id: string }
  | { op: "place"; id: string; at: Location }
  | { op: "give"; id: string; to: string }
  | { op: "observe"; id: string; world: string; position?: number[]; radius?: number }
  | { op: "unobserve"; id: string }
  | { op: "follow"; npc: string }
  | { op: "unfollow"; npc: string }
  | { op: "space_puppets"; is_spaced?: boolean }
  | { op: "puppets" }
  | { op: "save"; path?: string }
  | { op: "load"; path?: string; data?: string }
  | { op: "hash" }
);

/** The fields of each op's answer, beside `ok` and `events`. */
export interface Answers {
  advance: object;
  jump: object;
  where: Whereabouts;
  day: { steps: Step[] };
  why: object;
  find: { found: Spell[] };
  tags: { tags: string[] };
  tagged: { tagged: string[] };
  worlds: { worlds: string[] };
  places: { places: PlaceInfo[] };
  spots: { spots: LocationInfo[] };
  portals: { portals: PortalInfo[] };
  portal: PortalTimes;
  blocked_cells: { blocked_cells: LocationInfo[] };
  can_stand: { can_stand: boolean };
  route: RouteAnswer;
  get: Variables;
  set: object;
  override: object;
  clear: { cleared: boolean };
  bind: object;
  interrupt: object;
  release: object;
  face: object;
  appearances: { appearances: Appearance[] };
  end_transient_holds: object;
  resync: object;
  block: object;
  unblock: object;
  patch: object;
  unpatch: object;
  patches: { patches: string[] };
  patch_content: { content: string };
  create: { id: string };
  remove: { id: string };
  place: { id: string };
  give: { id: string };
  observe: object;
  unobserve: object;
  follow: object;
  unfollow: object;
  space_puppets: object;
  puppets: Frame;
  save: Saved;
  load: LoadReport;
  hash: { hash: string };
}

export type Answer<Op extends Line["op"]> =
  | ({ ok: true; events: Event[] } & Answers[Op])
  | { ok: false; error: string };
