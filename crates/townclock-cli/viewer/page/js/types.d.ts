// What the server answers, and what the page keeps. Times are in milliseconds.

import type { Line, Value, Values } from "./protocol.js";

export type { Line, Value, Values };
export type Point = [number, number, number];
export type Flat = [number, number];

export interface Change {
  from: number | null;
  line: Line;
}
export interface Example {
  day: number;
  facts?: Values;
  fields?: Record<string, Values>;
  story?: object;
  rolls?: object;
}
export interface Scenario {
  example?: Example;
  file?: string;
  /** The running game, and the version of it in which the what-ifs were made. */
  game?: { epoch: number; version: number };
  changes: Change[];
  /** Facts that nothing changes. */
  fixed?: Values;
}
export interface Camera {
  x: number;
  y: number;
  scale: number;
}
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
export interface Comparison {
  day?: number;
  facts?: Values;
  unchanged?: boolean;
}

/** All that the URL holds. */
export interface View {
  day: number;
  /** Since the day began; none until the town says when that is. */
  time: number | null;
  /** Whether it follows the clock of an attached game. */
  live: boolean;
  speed: number;
  world: string | null;
  overview: boolean;
  /** None while the map is fitted to its frame. */
  camera: Camera | null;
  heat: number;
  art: boolean;
  /** The highest floor that is shown, if a world is not shown whole. */
  floor: { world: string; top: number } | null;
  npc: string | null;
  follow: boolean;
  place: string | null;
  tab: string;
  lanes: string;
  only: string;
  search: string;
  tall: boolean;
  editing: boolean;
  compare: Comparison | null;
  finding: number | null;
  example: Example | null;
  /** What an example has taken the place of. */
  aside: Pick<View, "file" | "fileName" | "changes"> | null;
  file: string | null;
  fileName: string;
  changes: Change[];
}

export interface Site {
  world: number;
  at: Point;
  node: string | null;
  /** On a mesh. */
  area?: number;
}
export interface Fact {
  name: string;
  default: Value;
  one_of: Value[];
}
export interface GridLayout {
  origin: Flat;
  size: Flat;
  shape?: string;
  layout?: string;
  shifted?: string;
}
export interface CellShape {
  /** Where a step along each axis of the lattice leads. */
  axes: Flat[];
  /** In order, about the cell's middle. */
  corners: Flat[];
}
export interface MeshLayout {
  dimensions: number;
  up: "y" | "z";
  vertices: Point[];
  /** Three vertices and an area. */
  triangles: number[][];
  /** By area. */
  polygons: number[];
  links: { from: Point; to: Point; one_way: boolean }[];
}
export interface ArtHeader {
  /** The middle of cell 0,0, and the side of a unit of the map, in the art's pixels. */
  origin: Flat;
  unit: number;
  background: number[] | null;
  notes: string[];
  images: { path: string; bytes: number }[];
  pictures: { image: number; transparent: number[] | null; tint: number[] }[];
  stamps: number;
  sprites: number;
}
export interface WorldLayout {
  id: string;
  interior: boolean;
  places: { id: string; at: Point; spots: Point[]; solid: boolean }[];
  grid?: GridLayout;
  mesh?: MeshLayout;
  network?: { nodes: Point[]; edges: { from: number; to: number; one_way: boolean }[] };
}
export interface Layout {
  name: string;
  calendar: { weekdays: string[]; day_start: number; last_day: number };
  facts: Fact[];
  worlds: WorldLayout[];
  /** The worlds that are maps of an editor, by id. Square cells have no shape here. */
  editor_grids: Record<string, CellShape | null>;
  doors: { id: string; from: Site; to: Site; one_way: boolean; has_condition: boolean; timetable: string | null }[];
}

export interface Opening {
  time: number;
  facts: Values;
  file: {
    is_save: boolean;
    end: number;
    notes: string[];
    marks: { number: number | null; time: number; line: Line; calls: number }[];
  } | null;
}
export interface GameStatus {
  link: "waiting" | "attached" | "ended" | "refused";
  cause?: string;
  port: number;
  /** The number changes with each new game, the epoch with the indexes of people and worlds, and the version with all but the time. */
  play?: { number: number; epoch: number; version: number; now: number };
}
export interface Entity {
  id: string;
  name: string;
  is_player: boolean;
  world: string | null;
  at: Point | null;
  holder: string | null;
}
/** What a played game has beside its NPCs. */
export interface Extras {
  entities: Entity[];
  /** How many entities are left out. */
  more: number;
  holds: Record<string, string[]>;
  drifts: Record<string, Point>;
}
export interface Played extends Extras {
  overrides: (Override & { npc: string; source: string })[];
}
export interface Season {
  day: number;
  season: string;
  year: number;
  days: { day: number; of_season: number; weekday: string; date: string }[];
}

export interface Segment {
  start: number;
  end: number;
  state: string;
  source: string | null;
  block: string | null;
  activity: string | null;
  place: string | null;
  leader?: string | null;
  trouble: string | null;
  trouble_from: number;
}
export interface Person {
  id: string;
  name: string;
  segments: number[];
  /** If the what-ifs change her day: the segments that they take from it. */
  before?: number[];
}
export interface Timeline {
  day: number;
  date: string;
  people: Person[];
  words: string[];
  refused: [number, string][];
  built: number[];
  cut_short: { change: number; time: number; how: string }[];
}
export interface Walk {
  start: number;
  end: number;
  legs: { world: string; points: Point[] }[];
}
export interface NpcDay {
  segments: Segment[];
  walks: Walk[];
}
export interface Diff {
  date: string;
  other: NpcDay;
  rows: {
    sign: string;
    cells: [from: string, lasts: string, state: string, activity: string, place: string, source: string];
    details?: string[];
  }[];
}
export interface Heat {
  cells: number[];
  edges: { ends: [Point, Point]; walks: number }[];
}
/** A person's index, a start and an end. */
export type Visit = [number, number, number];

/** Which map is meant: that of the town's files, or with a `time` that which a game has built. */
export interface MapQuestion {
  time?: number;
  scenario?: Scenario;
}
export interface Origin {
  mod?: string | null;
  file: string;
  line: number;
}
export interface Failing extends Origin {
  alternative: number;
  message: string;
}
export interface Contender extends Origin {
  kind: string;
  id: string;
  standing: string;
  reason: string;
  failing: Failing[];
}
export interface Why {
  npc: string;
  summary: string;
  source: string | null;
  slots: { source: string; won: boolean; contenders: Contender[] }[];
  seat: { place: string; spots: number; spot: number | null; free_at: string | null; others: string[] } | null;
  walk: { leaves: string; arrives: string; minutes: number; length: number; legs: { world: string }[] } | null;
  wait: { portal: string; until: string; arrives: string } | null;
  shut_portals: { id: string; failing: Failing[]; timetable: string | null }[];
}
/** Before a save's own moment, it has only its time. */
export interface Instant {
  time: number;
  facts?: Values;
  story?: string[];
  shut_portals?: number[];
  shut_back?: number[];
  blocked?: Site[];
  walls?: Site[];
  played?: Played;
  why?: Why;
  fields?: Values;
}

export interface Block {
  id: string;
  start: number;
  minutes: number;
  at: string[];
  activity: string | null;
  text: string;
}
export interface Schedule extends Origin {
  id: string;
  kind: string;
  applies: boolean;
  partial: boolean;
  text: string;
  blocks: Block[];
}
export interface Override {
  beat: string | null;
  standing: "waiting" | "in force" | "booked";
  from: number;
  until: number | null;
  replaced: number | null;
  daily: boolean;
  text: string;
  blocks: Block[];
}
export interface Slot {
  source: string;
  overrides: Override[];
  schedules: Schedule[];
}
export interface Inputs {
  tags: string[];
  bindings: Record<string, string>;
  slots: Slot[];
}

export interface Issue extends Partial<Origin> {
  severity: string;
  brought_by_mods?: boolean;
  message: string;
  code?: string;
  npc?: string;
  help?: string;
  example?: Example;
  excerpt?: [string, string, string];
  also?: { npc?: string }[];
  fixes?: { description: string; by_hand?: string }[];
}
export interface Findings {
  issues?: Issue[];
  progress?: { stage: string; done: number; total: number };
}
export interface FindingLocation {
  time: number | null;
  place: string | null;
}

/** Something on the map that the pointer can be over, in pixels. */
export interface Target {
  x: number;
  y: number;
  reach: Flat;
  tip: string;
  location?: string;
  act?: () => void;
}

/** What a tab of the side panel shows. */
export interface Page {
  element: HTMLElement;
  draw: () => void;
}
