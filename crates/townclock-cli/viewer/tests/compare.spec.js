import { expect, test } from "./support/fixtures.js";
import { at, scriptOf, whatIf } from "./support/programs.js";
import { ferry, ring } from "./support/towns.js";

test("a day is compared with another day, and with other facts", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook, { npc: "hester" });
  await viewer.tab("Compare");
  const other = viewer.panel.getByRole("textbox", { name: "The other day" });
  await other.fill("spring 6");
  await other.press("Enter");
  await expect(viewer.panel.locator("tr.removed", { hasText: "calendar" }).last()).toContainText("town/farm_stall");

  await viewer.button("Other facts").click();
  await expect(viewer.panel.getByRole("status")).toContainText("The day is the same");
  await viewer.panel.getByRole("switch", { name: "bridge_out" }).click();
  await expect(viewer.panel.locator("tr.removed")).toHaveText([/19:0238m/, /19:39/, /22:0039m/, /22:39/]);
  await expect(viewer.panel.locator("tr.added")).toHaveText([/19:0226m/, /19:27/, /22:0027m/, /22:27/]);
});

test("a day is compared with one on which her own fields differ", async ({ viewer, serve }) => {
  const town = ferry();
  town.npcs[0].state = { retired: false };
  town.npcs[0].schedules[0].when = { "self.retired": true };
  await viewer.open((await serve(town)).url, { day: 2, npc: "odo", tab: "compare" });
  await viewer.button("Other facts").click();
  await viewer.panel.getByRole("switch", { name: "npc.odo.retired" }).click();
  await expect(viewer.panel.locator("tr.removed", { hasText: "feast at bank/well" })).toHaveCount(1);
});

test("another fact holds, though a beat sets it", async ({ viewer, serve }) => {
  await viewer.open((await serve(ring())).url, { day: 2, time: at("10:00"), npc: "bo", tab: "compare" });
  await viewer.button("Other facts").click();
  await viewer.panel.getByRole("switch", { name: "flood" }).click();
  await expect(viewer.panel.getByRole("status")).toContainText("The day differs with flood = false all along");
  await expect(viewer.panel.locator("tr.added", { hasText: "bail at yard/0,0" })).toHaveCount(1);
  await expect(viewer.panel.locator("tr.removed")).toHaveText([/00:0024h/]);
});

test("another fact holds, though a script sets it and loads a save", async ({ page, viewer, serve, write }) => {
  await viewer.open((await serve(ferry())).url, { npc: "odo" });
  const lines = [
    { op: "jump", to: "1 06:30" },
    { op: "save", path: "early" },
    { op: "jump", to: "1 06:45" },
    { op: "load", path: "early" },
    { op: "jump", to: "1 07:00" },
    { op: "set", values: { bridge_out: true } },
  ];
  await viewer.openFile(write("washout.jsonl", scriptOf(...lines)));
  await expect(page.locator("#chips")).toHaveText("washout.jsonl");
  await viewer.setClock("10:00");
  await viewer.tab("Compare");
  await viewer.button("Other facts").click();
  await viewer.panel.getByRole("switch", { name: "bridge_out" }).click();
  await expect(viewer.panel.locator("tr.removed", { hasText: "stay at isle/tower" })).toHaveCount(1);
  await expect(viewer.panel.locator("tr.added", { hasText: "no way to isle/tower" })).toHaveCount(1);
});

test("steps that read alike are one row, which says how they differ", async ({ viewer, serve }) => {
  const { url } = await serve(ring());
  await viewer.open(url, { npc: "ann", tab: "compare", compare: { facts: { winter: true } } });
  await expect(viewer.panel.locator("tr.added, tr.removed")).toHaveCount(0);
  await expect(viewer.panel.locator("tr.altered").last()).toContainText("is from mild, not cold");

  const pause = [
    whatIf({ op: "interrupt", npc: "ann" }, at("08:59")),
    whatIf({ op: "release", npc: "ann" }, at("09:00:20")),
  ];
  await viewer.open(url, { npc: "ann", tab: "compare", changes: pause });
  await expect(viewer.panel.locator("tr.altered", { hasText: "walk to" })).toHaveText(
    /09:006m.*starts 20s later; ends 20s later/,
  );
});

test("a day that is rejected does not stay in its field", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook, { npc: "hester", tab: "compare" });
  const other = viewer.panel.getByRole("textbox", { name: "The other day" });
  await other.fill("spring 40");
  await other.press("Enter");
  await expect(viewer.toast).toContainText("spring has no day 40");
  await expect(other).toHaveValue("2");
});
