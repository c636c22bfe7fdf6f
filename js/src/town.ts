import type { At, Bytes, Dot, GameDate, Moment, Options, Override, Search, When, Why } from "./arguments.js";
import { ReadContent } from "./content.js";
import { TownclockError } from "./error.js";
import { Handle } from "./library.js";
import { Calls, type LoadReport, type Route, type Source, type Spell, type TownEvent } from "./protocol.js";
import { type Puppet, Puppets } from "./puppets.js";

/** A town's state at one instant, in memory. It is cheap enough to take for each step of a rewind. */
export class Snapshot {
  /** @internal */
  constructor(/** @internal */ readonly handle: Handle) {}

  /** Frees its memory now, and not when the garbage collector comes to it. */
  free(): void {
    this.handle.free();
  }
}

/**
 * A running town: a clock, and what play has changed.
 *
 * Nothing ticks. Each frame, call `advanceMinutes`, `takeEvents` and `puppets`. A wrong call throws a `TownclockError`, and
 * changes nothing.
 */
export class Town extends Calls {
  readonly #handle: Handle;
  readonly #puppets = new Puppets();
  #content: ReadContent;
  /** Of a millisecond, left over from the last frame. */
  #fraction = 0;

  /** Starts a new game at the beginning of day 1. */
  constructor(content: ReadContent, options: Options = {}) {
    super();
    const source = handleOf(content);
    this.#content = content;
    this.#handle = options instanceof Handle ? options : source.beside(source.call("new", [options]));
  }

  /** The content that it runs. */
  get content(): ReadContent {
    return this.#content;
  }

  /** Starts a town from a save, which has its own seed and facts. The report says what did not fit the content. */
  static fromSave(content: ReadContent, save: Bytes, options: Options = {}): { town: Town; report: LoadReport } {
    const { handle, report } = handleOf(content).call("fromSave", [options], save) as {
      handle: number;
      report: LoadReport;
    };
    return { town: new Town(content, content.handle.beside(handle) as Options), report };
  }

  /** An independent town in the same state. Advance it to look ahead. */
  clone(): Town {
    return new Town(this.content, this.#handle.beside(this.call("clone")) as Options);
  }

  /** Frees its memory now, and not when the garbage collector comes to it. */
  free(): void {
    this.#handle.free();
  }

  /**
   * Moves the clock on by a frame's game minutes, as `advance` does. What is less than a millisecond is kept for the
   * next frame, so the clock keeps its pace at any frame rate.
   */
  advanceMinutes(minutes: number): void {
    if (!(Number.isFinite(minutes) && minutes >= 0)) {
      throw new TownclockError("bad-value", `\`minutes\` is a number, 0 or more, not ${String(minutes)}`);
    }
    const millis = this.#fraction + minutes * 60_000;
    this.call("advanceBy", Math.floor(millis));
    this.#fraction = millis % 1;
  }

  /** Takes the events that have happened since the last call, oldest first. They pile up until taken. */
  takeEvents(): TownEvent[] {
    return this.call("takeEvents") as TownEvent[];
  }

  /** Every puppet as it is now: the one question that a frame needs. */
  puppets(): readonly Puppet[] {
    this.#puppets.update(this.#handle.library, this.#handle.number);
    return this.#puppets.list;
  }

  /** The x, y and z of each that `puppets` last gave, in its order. Read it after that call, as it may be a new array. */
  get positions(): Float64Array {
    return this.#puppets.positions;
  }

  /** Their offsets, as `positions` has their positions. All are zero until the game calls `spacePuppets`. */
  get offsets(): Float64Array {
    return this.#puppets.offsets;
  }

  /** The dots for a map. */
  dots(): Dot[] {
    return this.call("dots") as Dot[];
  }

  /** A scheduled NPC's puppet, as last given to `place`, less her true position. */
  drift(npc: string): [number, number, number] | null {
    return this.call("drift", npc) as [number, number, number] | null;
  }

  /**
   * Spends about so much real time on work that would otherwise fall in one later frame, such as tomorrow's days.
   * It changes no position and no hash. Returns whether work is left.
   */
  prepare(milliseconds: number): boolean {
    return this.call("prepare", milliseconds) as boolean;
  }

  /** Reads `"3 09:40"`, `"3 09:40:30.5"` or `"winter 12 09:40"`. */
  parseMoment(text: string): Moment {
    return this.call("parseMoment", text) as Moment;
  }

  /** Writes a moment as `"3 09:40"`. */
  formatMoment(moment: When = this.now): string {
    return this.call("formatMoment", moment) as string;
  }

  /** The date and the time of day of a moment. */
  date(moment: When = this.now): GameDate {
    return this.call("date", moment) as GameDate;
  }

  /** Puts an override in one of an NPC's five slots, by default from now until it is cleared. */
  setOverride(npc: string, source: Source, what: Override, during: { from?: When; until?: When } = {}): void {
    this.call("setOverride", npc, source, what, during);
  }

  /**
   * The way that a walker would take who leaves at `time` or else now, if there is one. `npc` gives her pace, her
   * rights at doors and her bindings. `minutes` includes any waits.
   */
  route(from: At, to: At, npc?: string, time?: When): (Route & { minutes: number }) | null {
    return this.call("route", from, to, npc, time) as (Route & { minutes: number }) | null;
  }

  /** Why an NPC is where she is, now or at a later moment. */
  why(npc: string, time?: When): Why {
    return this.call("why", npc, time) as Why;
  }

  /** Searches a time to come, as it will be if you do nothing until then. */
  find(search: Search): Spell[] {
    return this.call("find", search) as Spell[];
  }

  /** The town's state as bytes. The same state gives the same bytes in every language. */
  save(): Uint8Array {
    return this.#handle.library.callForBytes("save", this.#handle.number, []).slice();
  }

  /** Replaces the town's state with a save's. Observers stay, and puppets come and go as they must. */
  load(save: Bytes): LoadReport {
    return this.#handle.call("load", [], save) as LoadReport;
  }

  /**
   * Plays on in other content, as an editor does when a file has been saved. Observers stay, and every puppet is
   * despawned and spawned again.
   */
  reload(content: ReadContent): LoadReport {
    const report = this.call("reload", this.#numberOf(handleOf(content))) as LoadReport;
    this.#content = content;
    return report;
  }

  /** Takes a snapshot to go back to with `restore`. */
  snapshot(): Snapshot {
    return new Snapshot(this.#handle.beside(this.call("snapshot")));
  }

  /** Goes back, or forward, to a snapshot of a town with the same content. */
  restore(snapshot: Snapshot): void {
    if (!(snapshot instanceof Snapshot)) throw new TownclockError("bad-value", "`snapshot` comes from `snapshot()`");
    this.call("restore", this.#numberOf(snapshot.handle));
  }

  /** Ends the log that `startRecording` began, and returns it. */
  stopRecording(): string {
    return this.call("stopRecording") as string;
  }

  protected call(name: string, ...values: unknown[]): unknown {
    return this.#handle.call(name, values);
  }

  #numberOf(other: Handle): number {
    if (other.library === this.#handle.library) return other.number;
    throw new TownclockError("refused", "that is from another build of Townclock than this town; use a save for that");
  }
}

function handleOf(content: unknown): Handle {
  if (content instanceof ReadContent) return content.handle;
  const hint = content instanceof Promise ? "is a promise; await it" : "comes from `Content.open` or `Content.fetch`";
  throw new TownclockError("bad-value", `\`content\` ${hint}`);
}
