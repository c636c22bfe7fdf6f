import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, call, cli } from "./support/programs.js";
import { ferry } from "./support/towns.js";

test("a flipped fact changes the day as --set does, and can be undone", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("07:40") });
  await viewer.tab("What if");
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await viewer.button("Changes 2 people today").click();
  await expect(viewer.lanes).toHaveText([/^Bram/, /^Hester/]);
  await viewer.expectPositions(cli("where", MILLBROOK, "--at", "07:40", "--set", "bridge_out=true").npcs);
  await viewer.button("Undo all").click();
  await viewer.expectPositions(cli("where", MILLBROOK, "--at", "07:40").npcs);
});

test("a fact that is changed from now leaves the past alone", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("06:00"), tab: "whatif" });
  await viewer.button("Now, 12:00").click();
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await expect(viewer.lane("odo").locator(".bar.trouble")).toHaveAttribute(
    "data-tip",
    /^18:00–06:00 no way to bank\/hut/,
  );
  expect((await viewer.positions()).odo.world).toBe("isle");
});

test("a cell is blocked and cleared by clicking it", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("03:15"), tab: "whatif" });
  await viewer.button("Pick cells to block on the map").click();
  await viewer.clickMap("bank/14,0");
  await expect(page.getByRole("list", { name: "What-ifs" })).toContainText("block bank/14,0");
  expect((await viewer.positions()).odo.at).toEqual([13, 2, 0]);
  expect(await viewer.colourAt("ground", "bank/14,0")).toBe(await viewer.colour("bad"));
  await viewer.clickMap("bank/14,0");
  await expect(page.getByRole("list", { name: "What-ifs" })).toHaveCount(0);
  expect((await viewer.positions()).odo.at).toEqual([15, 0, 0]);
});

test("what the library refuses is explained, and not applied", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { tab: "whatif", npc: "mira" });
  await page.getByLabel("Send to").fill("town/fountian");
  await viewer.button("Put in").click();
  await expect(viewer.panel.getByRole("alert")).toContainText("did you mean fountain");
  await expect(page.locator("#chips")).toBeEmpty();
});

test("an override, a fact and a block export as a script that plays the same day", async ({
  page,
  viewer,
  millbrook,
  write,
}) => {
  await viewer.open(millbrook, { day: 2, time: at("10:00"), tab: "whatif", npc: "mira" });
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await viewer.settle();
  await page.getByLabel("Cell to block").fill("town/33,10");
  await viewer.button("Block").click();
  await viewer.button("Pick the place on the map").click();
  await viewer.clickMap("town/barley");
  await page.getByLabel("Activity").fill("glean");
  await viewer.button("Put in").click();
  await expect(page.locator("#chips")).toHaveText("3 what-ifs");
  await expect(viewer.lane("mira").locator(".bar.performing[data-source=quest]")).toHaveAttribute(
    "data-tip",
    /–12:00 glean at town\/barley/,
  );
  await viewer.setClock("10:15");

  const download = page.waitForEvent("download");
  await viewer.button("Export script").click();
  const script = readFileSync(await (await download).path(), "utf8");
  expect(script).toContain('"expect":{"state":"walking","world":"town","place":"town/barley","source":"quest"}');
  const ids = Object.keys(await viewer.positions());
  const played = call(["run", MILLBROOK], script + ids.map((id) => JSON.stringify({ op: "where", id })).join("\n"));
  expect([played.status, played.stderr]).toEqual([0, ""]);
  const npcs = played.stdout
    .trim()
    .split("\n")
    .slice(-ids.length)
    .map((line) => JSON.parse(line));
  await viewer.expectPositions(npcs);

  await page.locator("#file").setInputFiles(write("what-if.jsonl", script));
  await expect(page.locator("#chips")).toHaveText("what-if.jsonl");
  await viewer.button("The day after").click();
  await viewer.setClock("10:15");
  await viewer.expectPositions(npcs);
});
