// The list under the time bar. Only the lanes in sight exist, so it can be of any length.

import { day, shownWorld } from "../data.js";
import { byId, changeTest, clamp, fill, find, h, mark, write } from "../dom.js";
import { occupancyNow } from "../occupancy.js";
import { termsOf } from "../search.js";
import { change, redraw, view } from "../view.js";
import { showTipsIn, timeUnder } from "./bars.js";
import { peopleListing } from "./people.js";
import { placesListing } from "./places.js";

/**
 * @typedef {object} Listing
 * @property {string} label
 * @property {string[]} keys
 * @property {[string, string][]} filters The values and names of the choices of what to show.
 * @property {HTMLElement[]} legend
 * @property {(key: string, time?: number) => void} choose
 * @property {(index: number) => {name: string, badges: (HTMLElement | false)[], track: HTMLElement}} lane
 */

/** As in css/timeline.css. */
const LANE_HEIGHT = 22;
const SPARE_LANES = 3;

const [list, room] = [byId("lanes"), byId("lanes-room")];
const [search, only] = [find("search", HTMLInputElement), find("only", HTMLSelectElement)];
const [controlsChanged, listingChanged, questionChanged, choiceChanged] = [
  changeTest(),
  changeTest(),
  changeTest(),
  changeTest(),
];
/** @type {Map<number, HTMLElement>} */
const lanes = new Map();
/** @type {Listing | undefined} */
let listing;
let [scrolled, height] = [0, 0];

const chosenKey = () => (view.lanes === "places" ? view.place : view.npc) ?? "";

export function startLanes() {
  for (const kind of ["people", "places"])
    byId(`show-${kind}`).addEventListener("click", () => change({ lanes: kind, only: "all" }));
  byId("tall").addEventListener("click", () => change({ tall: !view.tall }));
  only.addEventListener("change", () => change({ only: only.value }));
  search.addEventListener("input", () => change({ search: search.value }));
  search.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") change({ search: "" });
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const first = currentListing()?.keys[0];
    if (first !== undefined) currentListing()?.choose(first);
    list.focus();
  });
  const measure = () => {
    [scrolled, height] = [list.scrollTop, list.clientHeight];
    redraw();
  };
  list.addEventListener("scroll", measure);
  new ResizeObserver(measure).observe(list);
  list.addEventListener("click", (event) => {
    const key = event.target instanceof Element ? event.target.closest(".lane")?.getAttribute("data-id") : undefined;
    if (typeof key === "string") listing?.choose(key, timeUnder(event));
  });
  list.addEventListener("keydown", onKey);
  showTipsIn(list);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const page = Math.floor(height / LANE_HEIGHT);
  const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity, Enter: 0 }[
    event.key
  ];
  if (move === undefined || !listing?.keys.length) return;
  event.preventDefault();
  listing.choose(listing.keys[clamp(listing.keys.indexOf(chosenKey()) + move, 0, listing.keys.length - 1)]);
}

function currentListing() {
  if (view.lanes !== "places") return day.value && peopleListing(day.value, view.only, termsOf(view.search));
  const places = occupancyNow();
  return places && placesListing(places, view.only, termsOf(view.search), shownWorld()?.id);
}

export function drawLanes() {
  if (controlsChanged(view.lanes, view.tall, view.search)) {
    mark(byId("show-people"), "aria-pressed", view.lanes !== "places");
    mark(byId("show-places"), "aria-pressed", view.lanes === "places");
    byId("dock").classList.toggle("tall", view.tall);
    search.placeholder = view.lanes === "places" ? "Search places" : "Search names, places, activities";
    if (search.value !== view.search) search.value = view.search;
  }
  listing = currentListing();
  if (listingChanged(listing)) showListing();
  if (!listing) return;
  const isNewQuestion = questionChanged(view.lanes, view.only, view.search);
  if (choiceChanged(chosenKey()) || isNewQuestion) scrollTo(listing.keys.indexOf(chosenKey()), isNewQuestion);

  const first = Math.max(0, Math.floor(scrolled / LANE_HEIGHT) - SPARE_LANES);
  const end = Math.min(listing.keys.length, Math.ceil((scrolled + height) / LANE_HEIGHT) + SPARE_LANES);
  for (const [index, lane] of lanes) if ((index < first || index >= end) && lanes.delete(index)) lane.remove();
  let active = "";
  for (let index = end - 1; index >= first; index--) {
    const lane = lanes.get(index) ?? room.insertBefore(buildLane(listing, index), lanes.get(index + 1) ?? null);
    lanes.set(index, lane);
    mark(lane, "aria-selected", listing.keys[index] === chosenKey());
    if (listing.keys[index] === chosenKey()) active = lane.id;
  }
  mark(list, "aria-activedescendant", active);
}

function showListing() {
  lanes.clear();
  fill(room);
  room.style.height = `${(listing?.keys.length ?? 0) * LANE_HEIGHT}px`;
  scrolled = list.scrollTop;
  byId("no-lanes").hidden = listing?.keys.length !== 0;
  write(byId("no-lanes"), view.search ? `Nothing matches “${view.search}”.` : "There is nothing to list.");
  if (!listing) return;
  mark(list, "aria-label", listing.label);
  fill(byId("legend"), listing.legend);
  fill(
    only,
    listing.filters.map(([value, name]) => h("option", { value, selected: value === view.only }, name)),
  );
}

/**
 * @param {number} index
 * @param {boolean} orToTop
 */
function scrollTo(index, orToTop) {
  if (index >= 0)
    list.scrollTop = clamp(list.scrollTop, (index + 1) * LANE_HEIGHT - list.clientHeight, index * LANE_HEIGHT);
  else if (orToTop) list.scrollTop = 0;
  scrolled = list.scrollTop;
}

/**
 * @param {Listing} from
 * @param {number} index
 */
function buildLane(from, index) {
  const { name, badges, track } = from.lane(index);
  const attributes = {
    class: "lane",
    role: "option",
    id: `lane-${index}`,
    "data-id": from.keys[index],
    "aria-label": name,
    "aria-posinset": index + 1,
    "aria-setsize": from.keys.length,
  };
  return h(
    "div",
    { ...attributes, style: { top: `${index * LANE_HEIGHT}px` } },
    h("div", { class: "lane-name" }, h("span", { title: name }, name), badges),
    track,
  );
}
