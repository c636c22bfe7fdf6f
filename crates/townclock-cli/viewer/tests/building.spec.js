// A script that builds.

import { expect, test } from "./support/fixtures.js";
import { scriptOf } from "./support/programs.js";
import { ferry } from "./support/towns.js";

const HUT = {
  worlds: [{ id: "hut", kind: "interior", grid: { rows: ["...."] }, places: { cot: [3, 0] } }],
  portals: [{ from: "bank/3,0", to: "hut/0,0" }],
  patch: [{ target: "worlds/bank", cells: { origin: [14, 0], rows: ["#"] } }],
};

test("what a script builds is drawn from the moment at which it is built", async ({ viewer, serve, write }) => {
  await viewer.open((await serve(ferry())).url);
  const script = scriptOf(
    { op: "jump", to: "1 11:00" },
    { op: "patch", id: "hut", content: HUT },
    { op: "override", npc: "odo", source: "quest", at: "hut/cot" },
  );
  await viewer.openFile(write("hut.jsonl", script));
  await expect(viewer.panel).toContainText("patch hut");
  await viewer.setClock("10:00");
  await expect.poll(() => viewer.colourAt("ground", "bank/14,0")).toBe(await viewer.colour("floor"));
  await viewer.setClock("13:00");
  await expect.poll(async () => (await viewer.positions()).odo.world).toBe("hut");
  await expect.poll(() => viewer.colourAt("ground", "bank/14,0")).toBe(await viewer.colour("wall"));
});
