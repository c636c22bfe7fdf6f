// Prints a table of frame times. `cargo xtask bench-viewer` runs it.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { chromium } from "@playwright/test";

import { address, at, launchOptions, startViewer, target } from "../tests/support/programs.js";
import { city } from "../tests/support/towns.js";
import { manaTown } from "./mana.js";

const MILLIS = 5000;
const [shared] = process.argv.slice(2);
const folder = path.join(target, "viewer/frames");
const mana = (people) => () => manaTown(path.join(shared, "data/tmw"), folder, people);
const TOWNS = [
  ...(shared
    ? [
        ["The Mana World, 200 NPCs", mana(200)],
        ["The Mana World, 10,000 NPCs", mana(10_000)],
      ]
    : []),
  ["One map, 10,000 NPCs", () => city(10_000)],
];

/** Runs in the page. It does one thing in each frame, and returns when each frame began and when the people moved. */
async function record({ work, millis }) {
  const [{ frame }, { panBy, zoomBy }] = await Promise.all([import("/js/data.js"), import("/js/map/map.js")]);
  const scrub = document.getElementById("scrub");
  const steps = {
    play() {},
    scrub() {
      scrub.valueAsNumber = (scrub.valueAsNumber + 1437) % 1440;
      scrub.dispatchEvent(new Event("input"));
    },
    pan(count) {
      zoomBy(count % 120 < 60 ? 1.03 : 1 / 1.03);
      panBy([4 * Math.sin(count / 20), 0]);
    },
  };
  const [times, shown] = [[], new Set()];
  if (work !== "scrub") document.getElementById("play").click();
  while (!times.length || times.at(-1) - times[0] < millis) {
    times.push(await new Promise(requestAnimationFrame));
    shown.add(frame.value.time);
    steps[work](times.length);
  }
  return { times, moves: shown.size - 1 };
}

const WORKS = [
  ["Playing", "play", {}],
  ["Scrubbing backwards", "scrub", { time: at("22:00") }],
  ["Playing, panning and zooming", "pan", {}],
  ["Playing, following one", "play", { npc: "n7", follow: true }],
  ["Playing, all worlds", "play", { overview: true }],
];

const browser = await chromium.launch(launchOptions);
console.log(`Chromium ${browser.version()}\n`);
console.log("| Town | Work | Median, ms | 95%, ms | Longest, ms | Moves a second |\n|---|---|--:|--:|--:|--:|");
const openings = [];
for (const [name, make] of TOWNS) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, "town.json"), JSON.stringify(make()));
  const started = performance.now();
  const viewer = await startViewer(folder);
  try {
    for (const [index, [doing, work, view]] of WORKS.entries()) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      await page.goto(address(viewer.url, { time: at("11:00"), ...view }));
      await page.locator("body[aria-busy=false]").waitFor({ timeout: 300_000 });
      if (!index) openings.push(`${name}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
      const { times, moves } = await page.evaluate(record, { work, millis: MILLIS });
      const gaps = times
        .slice(1)
        .map((time, before) => time - times[before])
        .sort((a, b) => a - b);
      const figures = [0.5, 0.95, 1].map((share) => gaps[Math.round(share * (gaps.length - 1))].toFixed(1));
      console.log(
        `| ${index ? "" : name} | ${doing} | ${figures.join(" | ")} | ${Math.round((1000 * moves) / (times.at(-1) - times[0]))} |`,
      );
      await page.close();
    }
  } finally {
    await viewer.stop();
  }
}
await browser.close();
console.log(`\nFrom the command to the first full picture:\n${openings.join("\n")}`);
