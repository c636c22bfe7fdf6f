// A town on The Mana World's maps.

import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { call } from "../tests/support/programs.js";
import { crowd, dice } from "../tests/support/towns.js";

const MAPS = {
  tiled: "maps/*.tmx",
  moves: 8,
  blocked: { layers: ["Collision"] },
  portals: { type: "warp", world: "dest_map", x: "dest_x", y: "dest_y" },
};
/** In Hurnscald, the town in the middle of the maps. */
const HUB = "009-1/52,40";
const [TRIED, PLACES] = [2500, 300];

/** Copies the maps from `data` into `folder`. Everyone walks between cells that can be reached from the hub and back. */
export function manaTown(data, folder, people) {
  cpSync(data, folder, { recursive: true });
  const town = { format: 1, name: "The Mana World", speed: 8, maps: [MAPS] };
  writeFileSync(path.join(folder, "town.json"), JSON.stringify(town));

  const below = dice();
  const maps = readdirSync(path.join(folder, "maps")).map((file) => {
    const [, width, height] = /<map .*?\bwidth="(\d+)" height="(\d+)"/.exec(
      readFileSync(path.join(folder, "maps", file), "utf8"),
    );
    return () => `${path.basename(file, ".tmx")}/${below(width)},${below(height)}`;
  });
  const cells = Array.from({ length: TRIED }, () => maps[below(maps.length)]());
  const routes = cells.flatMap((cell) => [
    { op: "route", from: HUB, to: cell },
    { op: "route", from: cell, to: HUB },
  ]);
  const answers = call(["run", folder], routes.map((line) => JSON.stringify(line)).join("\n")).stdout.split("\n");
  const places = cells
    .filter((_, index) => [0, 1].every((way) => JSON.parse(answers[2 * index + way]).cost))
    .slice(0, PLACES);
  if (places.length < PLACES) throw new Error(`only ${places.length} cells can be reached from ${HUB}`);
  return { ...town, npcs: crowd(people, () => places[below(PLACES)], below) };
}
