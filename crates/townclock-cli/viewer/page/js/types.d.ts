// What the server answers, and what the page keeps. Times are in milliseconds.

export type Value = boolean | number | string;
export type Values = Record<string, Value>;
export type Point = [number, number, number];
export type Flat = [number, number];

/** A line of a script. */
export interface Line {
  op: string;
  id?: string;
  npc?: string;
  at?: string;
  to?: string;
  source?: string;
  activity?: string;
  until?: string;
  values?: Values;
}
export interface Change {
  from: number | null;
  line: Line;
}
export interface Example {
  day: number;
  facts?: Values;
}
export interface Scenario {
  example?: Example;
  file?: string;
  changes: Change[];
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
  speed: number;
  world: string | null;
  overview: boolean;
  /** None while the map is fitted to its frame. */
  camera: Camera | null;
  heat: number;
  npc: string | null;
  follow: boolean;
  place: string | null;
  tab: string;
  lanes: string;
  only: string;
  search: string;
  tall: boolean;
  compare: Comparison | null;
  finding: number | null;
  example: Example | null;
  file: string | null;
  fileName: string;
  changes: Change[];
}

export interface Site {
  world: number;
  at: Point;
  node: string | null;
}
export interface Fact {
  name: string;
  default: Value;
  one_of: Value[];
}
export interface WorldLayout {
  id: string;
  interior: boolean;
  places: { id: string; at: Point; spots: Point[] }[];
  grid?: { origin: Flat; size: Flat };
  network?: { nodes: Point[]; edges: { from: number; to: number; one_way: boolean }[] };
}
export interface Layout {
  name: string;
  calendar: { weekdays: string[]; day_start: number; last_day: number };
  facts: Fact[];
  worlds: WorldLayout[];
  doors: { id: string; from: Site; to: Site; one_way: boolean }[];
}

export interface Opening {
  time: number;
  facts: Values;
  file: {
    is_save: boolean;
    end: number;
    notes: string[];
    marks: { number: number; time: number; line: Line }[];
  } | null;
}
export interface Season {
  day: number;
  season: string;
  year: number;
  days: { day: number; of_season: number; weekday: string; date: string }[];
}

export interface Stretch {
  start: number;
  end: number;
  state: string;
  source: string | null;
  block: string | null;
  activity: string | null;
  place: string | null;
  trouble: string | null;
  trouble_from: number;
}
export interface Person {
  id: string;
  name: string;
  stretches: number[];
  before?: number[];
}
export interface Timeline {
  day: number;
  date: string;
  people: Person[];
  words: string[];
  refused: [number, string][];
}
export interface Walk {
  start: number;
  end: number;
  legs: { world: string; points: Point[] }[];
}
export interface NpcDay {
  stretches: Stretch[];
  walks: Walk[];
}
export interface Diff {
  date: string;
  other: NpcDay;
  rows: Record<"sign" | "from" | "to" | "lasts" | "state" | "activity" | "place" | "source", string>[];
}
export interface Heat {
  cells: number[];
  edges: { ends: [Point, Point]; walks: number }[];
}
/** A person's index, a start and an end. */
export type Visit = [number, number, number];

export interface Origin {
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
  shut_portals: { id: string; failing: Failing[] }[];
}
export interface Instant {
  time: number;
  facts: Values;
  story: string[];
  shut_portals: number[];
  blocked: Site[];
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
  text: string;
  blocks: Block[];
}
export interface Override {
  beat: string | null;
  from: number;
  until: number | null;
  daily: boolean;
  text: string;
  blocks: Block[];
}
export interface Slot {
  source: string;
  override: Override | null;
  schedules: Schedule[];
}
export interface Inputs {
  tags: string[];
  bindings: Record<string, string>;
  slots: Slot[];
}

export interface Issue extends Partial<Origin> {
  severity: string;
  message: string;
  code?: string;
  npc?: string;
  help?: string;
  example?: Example;
  excerpt?: [string, string, string];
}
export interface Findings {
  issues?: Issue[];
  progress?: { stage: string; done: number; total: number };
}
export interface Scene {
  day: number | null;
  time?: number | null;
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
