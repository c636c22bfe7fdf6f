// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
import type { At, Coordinates, Hold, Moment, Observer, Value, Values, When } from "./arguments.js";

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

/**
 * An entity at the present instant. While an NPC walks, the block is the one that she is going to.
 */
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
  inInventoryOf: string | null;
  /** The game's own data about it. */
  meta: unknown;
  /** The id of the portal that she waits for, or rides for its `minutes`. */
  portal: string | null;
  /** The id of the NPC or the entity that her block has her follow. */
  leader: string | null;
}

/**
 * An NPC who is about to turn up with no walk.
 */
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

/**
 * One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
 */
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
  lostSeat: boolean;
  /** Whether she has already arrived, and this is part of wandering or patrolling. */
  roaming: boolean;
  /** Where she is as it begins; none if she is absent. */
  from: Coordinates | null;
  /** Where she is as it ends; none if she is absent. */
  to: Coordinates | null;
  /** The id of the portal that she waits for, or rides for its `minutes`. */
  portal: string | null;
  /** The id of the NPC or the entity that her block has her follow. */
  leader: string | null;
}

/**
 * A way between two positions.
 */
export interface Route {
  /** Its length, weighted by terrain costs: what is least among all ways. */
  cost: number;
  /** Its length in distance units, which sets how long it takes on foot. */
  length: number;
  /** Its stays in each world. A portal lies between each and the next. */
  legs: Leg[];
}

/**
 * The part of a route between two portals.
 */
export interface Leg {
  /** The world's id. */
  world: string;
  /** Its ends and its corners. */
  points: number[][];
}

/**
 * An unbroken time that a search found, cut to the time that was searched.
 */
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

/**
 * What came of loading a save.
 */
export interface LoadReport {
  /** The save was made with other content, or in an earlier format, or under other routing or random rules. */
  contentChanged: boolean;
  /** Each thing that is not as it was saved. It is empty if the content is unchanged. */
  notes: LoadNote[];
}

/**
 * One thing that is not as it was saved.
 */
export interface LoadNote {
  /** What was done. */
  kind: LoadNoteKind;
  /** The entity, fact or beat that it is about. */
  id: string;
  /** A sentence for a log. */
  message: string;
}

/**
 * A named place.
 */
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

/**
 * A spot, a cell or a node.
 */
export interface LocationInfo {
  /** Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place. */
  at: string;
  /** Where it is. */
  world: string;
  /** Where it is. */
  position: number[] | null;
}

/**
 * A door or another link between two positions.
 */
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
  oneWay: boolean;
  /** Whether the walker may start through it now, from `from` to `to`. */
  open: boolean;
}

/**
 * Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future
 * is judged by the facts as they are now, and for a year.
 */
export interface PortalTimes {
  /** Whether she may start through it now. */
  open: boolean;
  /** When it next opens or departs. If it is open, that is after it has shut. */
  opens: Moment | null;
  /** When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it opens. */
  shuts: Moment | null;
}

/** Something that happened, to the entity or the story beat in `id`. */
export type TownEvent = { time: Moment; id: string } & (
  | {
      /**
       * An observer now covers the entity: give it a puppet.
       */
      type: "spawn";
      /** The entity's name, or else its id. */
      name: string;
      /** The world that it is in. */
      world: string;
      /** Where it is in that world, at the event's time. */
      position: number[] | null;
      /** What it is doing. */
      state: State;
      /** Its block's activity. */
      activity: string | null;
      /** The way that it looks. */
      facing: Facing | null;
      /** The animation that hooks have set. */
      animation: string | null;
      /** Whether hooks have left it visible. */
      visible: boolean;
      /** The game's own data about it, such as which scene to make. */
      meta: unknown;
    }
  | {
      /**
       * The entity's puppet is no longer needed.
       */
      type: "despawn";
    }
  | {
      /**
       * A block's or a beat's hook fired.
       */
      type: "hook";
      /** Which of a block's hooks it is; none for a beat's, in catch-up, and for a look with no hook. */
      on: Phase | null;
      /** The block's id, where there is an `on`. */
      block: string | null;
      /** The animation to play from now on. None leaves it as it is, and an empty name ends it. */
      animation: string | null;
      /** Whether the NPC is to be visible from now on. */
      visible: boolean | null;
      /** A line for the NPC to say. */
      say: string | null;
      /** The group to call `method` on. */
      group: string | null;
      /** The method to call on `group`. */
      method: string | null;
      /** The call was made earlier, and is repeated so that a fresh scene can catch up. */
      catchUp: boolean;
      /** The call is an effect, which is delivered exactly once. Any other is state, and may be repeated. */
      once: boolean;
    }
  | {
      /**
       * The NPC set off for a block, arrived at it, or it ended.
       */
      type: "block";
      /** Which of the three. */
      on: Phase;
      /** The block's id. */
      block: string;
      /** The block's source. */
      source: Source;
    }
  | {
      /**
       * The NPC has no way to her block's place, and stays put until one opens.
       */
      type: "blocked";
      /** The block's id. */
      block: string;
    }
  | {
      /**
       * The NPC got no spot, and goes to the block's `else` or idles where she is.
       */
      type: "lost-seat";
      /** The block's id. */
      block: string;
    }
  | {
      /**
       * A story beat fired.
       */
      type: "story";
      /** The line of the beat's hook. */
      say: string | null;
    }
  | {
      /**
       * A story beat stopped being active.
       */
      type: "story-ended";
    }
  | {
      /**
       * The clock brought story beats into a cycle, which is a fault in the content. Each of them fired
       * once, and the town went on.
       */
      type: "story-cycle";
      /** Names the beats. */
      message: string;
    }
  | {
      /**
       * An override that had time left was pushed out of its slot by another.
       */
      type: "override-replaced";
      /** The slot. */
      source: Source;
      /** When the old one would have ended, if ever. */
      until: Moment | null;
    }
  | {
      /**
       * An override's time ran out, or the NPC gave it up after an interruption.
       */
      type: "override-expired";
      /** The slot. */
      source: Source;
    }
  | {
      /**
       * A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone.
       */
      type: "held";
      /** The hold's name. */
      hold: string;
    }
  | {
      /**
       * A hold's minutes have run out, or `endTransientHolds` has ended it.
       */
      type: "hold-expired";
      /** The hold's name. */
      hold: string;
    }
  | {
      /**
       * After a load or a restore, no state call stands for a group that had one: put its nodes back as
       * their scene has them. The event's id is that of whoever had made the call.
       */
      type: "group-reset";
      /** The group. */
      group: string;
    }
  | {
      /**
       * A game day has begun, in a town whose game has called `reportDays`, which a script cannot. It comes
       * before the other events of its instant, and its id is the town's name.
       */
      type: "day-changed";
    }
  | {
      /**
       * A patch has taken away the entity's world, and it is now outside that world's door. An NPC who has
       * a puppet or is followed has it too when her own cell is built on, and she is put beside it.
       */
      type: "displaced";
      /** The world that it was in. */
      world: string;
    }
  | {
      /**
       * An escort who was beside her leader is now far from her: she is too slow, or has had to take
       * another way.
       */
      type: "fell-behind";
      /** The other entity. */
      other: string;
    }
  | {
      /**
       * Two puppets have come within the town's `meet_distance` of each other. A pair has one event, whose
       * id is the NPC's if only one is an NPC, and otherwise the id that sorts first.
       */
      type: "met";
      /** The other one's id. */
      other: string;
    }
  | {
      /**
       * Two puppets that had met are now a quarter farther apart than `meet_distance`, or one is about to
       * be despawned.
       */
      type: "parted";
      /** The other one's id. */
      other: string;
    }
);

/** The calls that the protocol declares. */
export abstract class Calls {
  protected abstract call(name: string, ...values: unknown[]): unknown;

  /**
   * What the clock says.
   */
  get now(): Moment {
    return this.call("now") as Moment;
  }

  /**
   * Moves the clock, and reports every event up to and including that instant, once and in order. The
   * result does not depend on how the time is cut into frames.
   */
  advance(to: When): void {
    this.call("advance", to);
  }

  /**
   * Reaches the same state as `advance`, but reports only story beats, effects, holds that run out, the
   * puppets that come and go, and catch-up. Use it for sleep and fast travel.
   */
  jump(to: When): void {
    this.call("jump", to);
  }

  /**
   * Has each rollover from now on reported as an event, or stops that. It is off at first.
   *
   * The event comes once for each day that passes, in a jump too, and never for a new game or a load. One
   * that has not been taken is kept in a save, as an effect is, so crops that grow by it miss no day.
   */
  reportDays(isReported: boolean): void {
    this.call("reportDays", isReported);
  }

  /**
   * Where an NPC or another entity is now, and doing what.
   */
  status(id: string): Status {
    return this.call("status", id) as Status;
  }

  /**
   * An NPC's steps from the start of today to the rollover, each beginning where the last ends. After more
   * than 50 changes of plan in one day, they begin with the fiftieth last.
   *
   * Those before now have been played and never change. The rest are what will happen if nothing else does.
   * A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
   */
  day(npc: string): Step[] {
    return this.call("day", npc) as Step[];
  }

  /**
   * An NPC's pace, or with none the town's, in distance a game minute. A block may set another.
   */
  speed(npc?: string): number {
    return this.call("speed", npc) as number;
  }

  /**
   * The id of every entity, NPCs included: the authored ones, then those created since.
   */
  entities(): string[] {
    return this.call("entities") as string[];
  }

  /**
   * The id of every NPC: the authored ones, then those created since.
   */
  npcs(): string[] {
    return this.call("npcs") as string[];
  }

  /**
   * An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once.
   */
  tags(id?: string): string[] {
    return this.call("tags", id) as string[];
  }

  /**
   * The ids of the entities that have a tag: the authored ones, then those created since.
   */
  tagged(tag: string): string[] {
    return this.call("tagged", tag) as string[];
  }

  /**
   * The id of every world, in authored order.
   */
  worlds(): string[] {
    return this.call("worlds") as string[];
  }

  /**
   * The named places of one world, or of all, by world and then by name. A network's nodes are places too.
   */
  places(world?: string): PlaceInfo[] {
    return this.call("places", world) as PlaceInfo[];
  }

  /**
   * The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
   */
  spots(at: At): LocationInfo[] {
    return this.call("spots", at) as LocationInfo[];
  }

  /**
   * The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else for
   * a walker with no tags.
   */
  portals(world?: string, npc?: string): PortalInfo[] {
    return this.call("portals", world, npc) as PortalInfo[];
  }

  /**
   * Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens` and
   * `shuts`. `id` may be the location of its `from` instead. `npc` may be any entity, so the player's doors
   * can obey the same hours.
   */
  portal(id: string, npc?: string): PortalTimes {
    return this.call("portal", id, npc) as PortalTimes;
  }

  /**
   * The cells and nodes that `block` has closed, in one world or in all.
   */
  blockedCells(world?: string): LocationInfo[] {
    return this.call("blockedCells", world) as LocationInfo[];
  }

  /**
   * Whether a location exists, is walkable, and is not closed by `block` or by a wall. It is false, and no
   * error, for one that is misspelt. In a network any point can be stood on, and counts as its nearest
   * node.
   */
  canStand(at: At): boolean {
    return this.call("canStand", at) as boolean;
  }

  /**
   * The whole route of the walk that an NPC is on; none if she is not walking.
   */
  currentRoute(npc: string): Route | null {
    return this.call("currentRoute", npc) as Route | null;
  }

  /**
   * A fact's value: true or false, a number or a text.
   */
  fact(name: string): Value {
    return this.call("fact", name) as Value;
  }

  /**
   * Every fact and its value, by name.
   */
  facts(): Values {
    return this.call("facts") as Values;
  }

  /**
   * Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
   */
  setFact(name: string, value: Value): void {
    this.call("setFact", name, value);
  }

  /**
   * Sets several facts at once, so that nothing sees some set and others not.
   */
  setFacts(values: Values): void {
    this.call("setFacts", values);
  }

  /**
   * The value of one of the fields in an entity's `state`.
   */
  field(id: string, name: string): Value {
    return this.call("field", id, name) as Value;
  }

  /**
   * Every field of an entity and its value, by name.
   */
  fields(id: string): Values {
    return this.call("fields", id) as Values;
  }

  /**
   * Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
   */
  setField(id: string, name: string, value: Value): void {
    this.call("setField", id, name, value);
  }

  /**
   * Sets several of an entity's fields at once.
   */
  setFields(id: string, values: Values): void {
    this.call("setFields", id, values);
  }

  /**
   * The ids of the story beats that are active, in authored order.
   */
  activeBeats(): string[] {
    return this.call("activeBeats") as string[];
  }

  /**
   * Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a beat
   * which had given way fills it again. If there are none, it ends the beat's that is in force. The answer
   * says whether it ended any.
   */
  clearOverride(npc: string, source: Source): boolean {
    return this.call("clearOverride", npc, source) as boolean;
  }

  /**
   * Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
   */
  bind(npc: string, name: string, at: At): void {
    this.call("bind", npc, name, at);
  }

  /**
   * Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule says,
   * until every hold on her is released.
   */
  interrupt(npc: string, hold: Hold = {}): void {
    this.call("interrupt", npc, hold);
  }

  /**
   * Ends a hold. When it was the last, the NPC walks on from where she is.
   */
  release(npc: string, hold: string = "default"): void {
    this.call("release", npc, hold);
  }

  /**
   * Ends a hold, and says where the game has left the NPC.
   */
  releaseAt(npc: string, hold: string, at: At): void {
    this.call("releaseAt", npc, hold, at);
  }

  /**
   * Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and
   * `right`, or the id of an entity, which she goes on facing as it moves.
   */
  face(npc: string, toward: string): void {
    this.call("face", npc, toward);
  }

  /**
   * The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To keep
   * one from [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
   */
  appearances(minutes: number): Appearance[] {
    return this.call("appearances", minutes) as Appearance[];
  }

  /**
   * Releases every hold that is marked `transient`, and reports each as expired.
   *
   * Call it when the player loads a game. A load does not do it, since a hot reload and a replay are loads
   * too, and there the release is still to come.
   */
  endTransientHolds(): void {
    this.call("endTransientHolds");
  }

  /**
   * The names of the holds on an NPC, oldest first.
   */
  holds(npc: string): string[] {
    return this.call("holds", npc) as string[];
  }

  /**
   * Replans an NPC's walk from where her puppet really stands, when it has been held up.
   */
  resync(npc: string, at: At): void {
    this.call("resync", npc, at);
  }

  /**
   * Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it
   * replan. In a network, a point stands for its nearest node.
   */
  block(at: At): void {
    this.call("block", at);
  }

  /**
   * Opens a cell or a node that `block` closed. Those who were blocked by it set off.
   */
  unblock(at: At): void {
    this.call("unblock", at);
  }

  /**
   * Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or changes
   * anything else that a mod can. `content` is a mod's body with no files. It replaces any patch that has
   * this `id`.
   *
   * A patch is part of the game, and is saved with it. Steps that have been played stay as they were, and
   * walkers replan from where they are.
   */
  patch(id: string, content: object): void {
    this.call("patch", id, content);
  }

  /**
   * Takes a patch back. Whoever is in a world that goes with it is put out at its door.
   */
  unpatch(id: string): void {
    this.call("unpatch", id);
  }

  /**
   * The id of every patch, in the order in which they apply.
   */
  patches(): string[] {
    return this.call("patches") as string[];
  }

  /**
   * The `content` that a patch was given, as JSON text with its keys sorted.
   */
  patchContent(id: string): string {
    return this.call("patchContent", id) as string;
  }

  /**
   * Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or a
   * `routine`, and gives its id. An NPC with an `at` walks from there, and any other stands where her day
   * has her. One with no id gets a UUID made from the seed.
   */
  create(entity: object): string {
    return this.call("create", entity) as string;
  }

  /**
   * Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots go
   * to others.
   */
  remove(id: string): void {
    this.call("remove", id);
  }

  /**
   * Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free
   * entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only
   * compared with hers, to give her `drift`.
   */
  place(id: string, at: At): void {
    this.call("place", id, at);
  }

  /**
   * Puts an entity in another's inventory, taking it from wherever it was.
   */
  give(id: string, to: string): void {
    this.call("give", id, to);
  }

  /**
   * The ids of the entities that this one holds, in the order given.
   */
  inventory(id: string): string[] {
    return this.call("inventory", id) as string[];
  }

  /**
   * Declares an observer, or moves the one of that id. Moving one each frame is cheap.
   *
   * Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up
   * follows.
   */
  observe(id: string, observer: Observer): void {
    this.call("observe", id, observer);
  }

  /**
   * Ends an observer.
   */
  unobserve(id: string): void {
    this.call("unobserve", id);
  }

  /**
   * Has an NPC yield all her events even with no puppet, or stops that.
   */
  follow(npc: string, isFollowed: boolean = true): void {
    this.call("follow", npc, isFollowed);
  }

  /**
   * Has each puppet come with an `offset` that keeps it out of the others. `is_spaced` is true unless it is
   * given.
   *
   * Offsets are zero until this is called. They change no position and no hash.
   */
  spacePuppets(isSpaced: boolean = true): void {
    this.call("spacePuppets", isSpaced);
  }

  /**
   * A digest of the town's state. Peers that have made the same calls at the same game times agree on it.
   * It costs only as much as has changed since the last.
   */
  hash(): string {
    return this.call("hash") as string;
  }

  /**
   * Begins logging every command as a script that `townclock run` replays, in place of any log so far. The
   * script opens with a save of the present state, so it replays on its own.
   */
  startRecording(): void {
    this.call("startRecording");
  }
}
