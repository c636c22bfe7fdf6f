// The view: all that decides what the page shows. It is kept in the URL.

/** @import { NpcDay, Scenario, View } from "./types.js" */
import { memo } from "./dom.js";
import { status } from "./server.js";

/** @typedef {{prompt: string, take: (location: string) => void}} Picking */

/** Browsers refuse more than a few changes of address a second. */
const URL_PAUSE = 350;

/** @type {Readonly<View>} */
const USUAL = {
  day: 1,
  time: null,
  live: true,
  speed: 5,
  world: null,
  overview: false,
  camera: null,
  heat: 0,
  art: true,
  floor: null,
  npc: null,
  follow: false,
  place: null,
  tab: "why",
  lanes: "people",
  only: "all",
  search: "",
  tall: false,
  editing: false,
  compare: null,
  finding: null,
  example: null,
  aside: null,
  file: null,
  fileName: "",
  changes: [],
};
const TEXTS = ["world", "npc", "place", "tab", "lanes", "only", "search", "file", "fileName"];

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
const isFlag = (value) => typeof value === "boolean";

/**
 * A URL may have been cut short or edited, so each part that is not text must pass its test.
 * @type {Record<string, (value: any) => boolean>}
 */
const TESTS = {
  day: (day) => Number.isInteger(day) && day >= 1 && day < 2 ** 31,
  time: (time) => Number.isInteger(time) && time >= 0 && time < 86_400_000,
  speed: (speed) => Number.isFinite(speed) && speed > 0,
  camera: (camera) => [camera?.x, camera?.y, camera?.scale].every(Number.isFinite) && camera.scale > 0,
  heat: (days) => [0, 1, 7].includes(days),
  floor: (floor) => typeof floor?.world === "string" && Number.isInteger(floor.top) && floor.top >= 0,
  finding: Number.isInteger,
  compare: (other) => isObject(other) && TESTS.day(other.day ?? 1) && isObject(other.facts ?? {}),
  example: (example) => TESTS.day(example?.day),
  aside: (aside) =>
    TESTS.changes(aside?.changes) &&
    typeof aside.fileName === "string" &&
    (aside.file === null || typeof aside.file === "string"),
  changes: (changes) =>
    Array.isArray(changes) &&
    changes.every(
      (one) =>
        typeof one?.line?.op === "string" &&
        (one.from === null || Number.isSafeInteger(one.from)) &&
        Object.keys(one).length === 2,
    ),
  live: isFlag,
  art: isFlag,
  overview: isFlag,
  follow: isFlag,
  tall: isFlag,
  editing: isFlag,
};

/** @type {Readonly<View>} */
export let view = readUrl();

/** What is not worth a bookmark. */
export const passing = {
  /** 1 while it plays forwards, and -1 backwards. */
  playing: 0,
  /** @type {Picking | null} While a click on the map names a location. */
  picking: null,
  /** Whether an edit is being dragged into shape. */
  isDragging: false,
  /** @type {NpcDay | null} The selected NPC's day as that edit would make it. */
  triedDay: null,
};

/** @type {(now: number) => void} */
let draw = () => {};
let [frameRequest, urlTimer] = [0, 0];
/**
 * The steps of the history that share this made no jump in time, so going between them keeps the moment in view.
 * @type {number}
 */
let lastJump = history.state?.lastJump ?? Math.random();

/** @param {(now: number) => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  history.replaceState({ lastJump }, "");
  addEventListener("popstate", ({ state }) => {
    const kept = state?.lastJump === lastJump ? { day: view.day, time: view.time } : {};
    lastJump = state?.lastJump ?? Math.random();
    change({ ...readUrl(), ...kept });
  });
  redraw();
}

export function redraw() {
  frameRequest ||= requestAnimationFrame((now) => {
    frameRequest = 0;
    draw(now);
  });
}

/** Whether the page or its URL has yet to catch up with the view. */
export const isBehind = () => frameRequest !== 0 || urlTimer !== 0;

/** @param {Partial<View>} patch */
export function change(patch) {
  view = { ...view, ...patch };
  document.body.ariaBusy = "true";
  urlTimer ||= window.setTimeout(() => {
    urlTimer = 0;
    history.replaceState({ lastJump }, "", url());
    redraw();
  }, URL_PAUSE);
  redraw();
}

/**
 * As `change`, for a step that the browser's Back button should undo.
 * @param {Partial<View>} patch
 */
export function go(patch) {
  const [before, { day, time }] = [url(), view];
  change(patch);
  if (url() === before) return;
  history.replaceState({ lastJump }, "", before);
  if (view.day !== day || view.time !== time) lastJump = Math.random();
  history.pushState({ lastJump }, "", url());
}

const scenarioOf = memo(
  (
    /** @type {View["example"]} */ example,
    /** @type {View["file"]} */ file,
    /** @type {View["changes"]} */ changes,
    /** @type {number | undefined} */ epoch,
  ) => ({
    example: example ?? undefined,
    file: file ?? undefined,
    game:
      epoch === undefined || example || file !== null
        ? undefined
        : { epoch, version: (changes.length && status.game?.play?.version) || 0 },
    changes,
  }),
);

/** @returns {Scenario} */
export const scenario = () => scenarioOf(view.example, view.file, view.changes, status.game?.play?.epoch);

function url() {
  const parts = Object.entries(view).flatMap(([key, value]) => {
    const text = JSON.stringify(value, (name, part) => (key === "camera" && name ? Number(part.toPrecision(7)) : part));
    if (text === JSON.stringify(USUAL[/** @type {keyof View} */ (key)])) return [];
    return [[key, TEXTS.includes(key) ? String(value) : text]];
  });
  return `#${new URLSearchParams(parts)}`;
}

/** @returns {View} */
function readUrl() {
  const given = [...new URLSearchParams(location.hash.slice(1))].flatMap(([key, text]) => {
    if (TEXTS.includes(key)) return [[key, text]];
    try {
      const value = JSON.parse(text);
      return Object.hasOwn(TESTS, key) && TESTS[key](value) ? [[key, value]] : [];
    } catch {
      return [];
    }
  });
  return { ...USUAL, ...Object.fromEntries(given) };
}
