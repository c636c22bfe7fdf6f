// Millbrook's game loop. `cargo xtask js` puts this page together with the package and the town's files.

import { Content, Town } from "townclock/slim";

import { MapView } from "./map.js";

const MINUTE = 60_000;

/** @param {string} id */
const element = (id) => /** @type {HTMLSelectElement} */ (document.getElementById(id));

/** @type {string[]} */
const files = await (await fetch("millbrook/files.json")).json();
const town = new Town(await Content.fetch("millbrook/town.json", { files }));
town.jump("1 07:30");
town.observe("player", "town");
const map = await MapView.load(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));

/** The name of each entity that has a puppet. @type {Map<string, string>} */
const names = new Map();
let [lastFrame, listedAt] = [performance.now(), -Infinity];

element("skip").onclick = () => town.jump(town.now + 60 * MINUTE);
element("weather").onchange = () => town.setFact("weather", element("weather").value);

/** @param {number} time */
function frame(time) {
  // A tab that was hidden gets no frames, and should not leap when it comes back.
  const seconds = Math.min(Math.max(time - lastFrame, 0) / 1000, 0.25);
  lastFrame = time;
  town.advanceMinutes(seconds * Number(element("speed").value));

  for (const event of town.takeEvents()) {
    if (event.type === "spawn") names.set(event.id, event.name);
    if (event.type === "despawn") names.delete(event.id);
    if (event.type === "hook" && event.say) element("said").textContent = `${names.get(event.id)}: “${event.say}”`;
  }
  const date = town.date();
  map.draw(town.puppets(), names, date.millisSinceMidnight / (60 * MINUTE));
  const clock = new Date(date.millisSinceMidnight).toISOString().slice(11, 16);
  element("clock").textContent = `${date.weekday}, ${date.season} ${date.day}, ${clock}`;
  if (time - listedAt > 200) {
    listedAt = time;
    element("people").replaceChildren(...town.npcs().map(row));
  }
  town.prepare(1);
  requestAnimationFrame(frame);
}

/** Anyone can be asked about, on screen or off. @param {string} id */
function row(id) {
  const { name, state, activity, place } = town.status(id);
  const cells = document.createElement("tr");
  for (const text of [name, state === "performing" ? activity : state, place]) cells.insertCell().textContent = text;
  return cells;
}

requestAnimationFrame(frame);
