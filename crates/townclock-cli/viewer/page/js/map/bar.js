// The controls around the map.

import { showWorld, toggleOverview } from "../actions.js";
import { frame, shownWorld, shutDoors, town } from "../data.js";
import { byId, changeTest, fill, find, h, mark, write } from "../dom.js";
import { attachMenu } from "../floating.js";
import { colours } from "../theme.js";
import { change, view } from "../view.js";
import { count, people } from "../words.js";
import { artOf, drawArtNotes } from "./art.js";
import { goThrough } from "./fixtures.js";
import { topFloor } from "./floors.js";
import { gradient, heatOf } from "./heat.js";
import { fitMap, headCounts, zoomBy } from "./map.js";

const [worlds, heatChoice] = [find("world", HTMLSelectElement), find("heat", HTMLSelectElement)];
const floors = find("floor", HTMLSelectElement);
const floorsChanged = changeTest();
const [townChanged, choiceChanged, heatChanged] = [changeTest(), changeTest(), changeTest()];

export function startMapBar() {
  byId("overview").addEventListener("click", toggleOverview);
  worlds.addEventListener("change", () => showWorld(worlds.value));
  heatChoice.addEventListener("change", () => change({ heat: Number(heatChoice.value) }));
  floors.addEventListener("change", () => {
    const world = shownWorld()?.id;
    change({ floor: world !== undefined && floors.value ? { world, top: Number(floors.value) } : null });
  });
  byId("art").addEventListener("click", () => change({ art: !view.art }));
  byId("zoom-in").addEventListener("click", () => zoomBy(1.5));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / 1.5));
  byId("zoom-fit").addEventListener("click", fitMap);
  attachMenu(byId("door-list"), byId("doors"), listDoors);
}

/** One for each world that they lead to. */
function listDoors() {
  const shut = new Set(shutDoors());
  const buttons = [...Map.groupBy(shownWorld()?.doors ?? [], (door) => door.to.world)].map(([world, doors], index) => {
    const click = () => {
      byId("door-list").hidePopover();
      goThrough(doors[0]);
    };
    const note = doors.every((door) => shut.has(door.index)) ? "shut" : people(headCounts(frame.value)(world.id));
    return h("button", { click, autofocus: index === 0 }, `To ${world.id}`, h("span", { class: "soft" }, note));
  });
  fill(byId("door-list"), buttons.length ? buttons : h("p", { class: "soft" }, "No door leads out of this world."));
}

export function drawMapBar() {
  const [layout, world] = [town.value, shownWorld()];
  if (townChanged(layout))
    fill(
      worlds,
      layout?.worlds.map(({ id }) => h("option", { value: id }, id)),
    );
  const floorCount = world?.mesh?.floors.length ?? 1;
  if (floorsChanged(floorCount)) {
    const lower = Array.from({ length: floorCount - 1 }, (_, top) =>
      h("option", { value: top }, top ? `Floors 1 to ${top + 1}` : "Floor 1"),
    );
    fill(floors, h("option", { value: "" }, `All ${floorCount} floors`), lower.reverse());
  }
  if (choiceChanged(world, view.heat, view.overview, view.art, view.floor)) {
    floors.value = world && topFloor(world) < floorCount - 1 ? String(topFloor(world)) : "";
    floors.hidden = view.overview || floorCount === 1;
    byId("art").hidden = view.overview || !world?.hasArt;
    mark(byId("art"), "aria-pressed", view.art);
    [worlds.value, heatChoice.value] = [world?.id ?? "", String(view.heat)];
    mark(byId("overview"), "aria-pressed", view.overview);
    for (const id of ["doors", "heat"]) byId(id).hidden = view.overview;
  }
  drawArtNotes(world && artOf(world));
  if (!layout || !world) return write(byId("head-count"), layout ? "This town has no worlds." : "");
  const note = world.isBare ? " This world has no geometry." : "";
  const summary = `${count(layout.worlds.length, "world")} and ${count(layout.doorCount, "door")}. Click a world to enter it.`;
  write(byId("head-count"), view.overview ? summary : `${people(headCounts(frame.value)(world.id))} here.${note}`);
  const heat = view.overview ? undefined : heatOf(world);
  if (!heatChanged(heat, colours)) return;
  byId("heat-key").hidden = !heat;
  fill(
    byId("heat-key"),
    heat?.most
      ? ["Walked 1", h("i", { style: { background: gradient() } }), count(heat.most, "time")]
      : "Nobody walks here",
  );
}
