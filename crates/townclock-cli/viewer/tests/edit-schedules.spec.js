// Schedules, conditions, the year and new NPCs, judged by what ends up in the files.

import { existsSync } from "node:fs";

import AxeBuilder from "@axe-core/playwright";

import { DALE, expect, test } from "./support/editor.js";

const ADA = "npcs/ada.json";
const schedule = (viewer, id) =>
  viewer.panel
    .getByRole("region", { name: "Schedules" })
    .getByRole("button", { name: new RegExp(`^(work|routine) ${id} `) });

test("a condition is built with no JSON, and the year shows what it does", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  const year = viewer.panel.getByRole("region", { name: "Year" });
  await expect(year.getByRole("button", { name: "job, 80 days" })).toBeVisible();
  await expect(year.getByRole("button", { name: "Sat, winter 6: usual", exact: true })).toBeVisible();
  await schedule(viewer, "job").click();
  await town.pick("Add a test: When", "Season");
  await town.press("summer");
  await town.pick("Add a test: When", "fame");
  await town.pick("How fame compares", "at most");
  await town.type("fame", "3");
  await town.pick("Add a test: When", "raining");
  await town.press("false");
  const built = '{"not": "weekend", "season": ["spring", "summer"], "fame": {"<=": 3}, "raining": false}';
  await town.expectChanges({ [ADA]: [['{"not": "weekend"}', built]] });
  await expect(year.getByRole("button", { name: "job, 40 days" })).toBeVisible();
  await year.getByRole("button", { name: "Tue, summer 2: job over usual" }).click();
  await expect(viewer.date).toContainText("summer 2");

  for (const name of ["Season", "fame"]) await town.press(`Remove the test ${name}`);
  await town.pick("How the tests combine", "Any of these holds");
  await town.press("Not weekend");
  await town.expectChanges({ [ADA]: [['{"not": "weekend"}', '{"any": ["weekend", {"raining": false}]}']] });
});

test("schedules are added, copied, reordered and deleted", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada", time: 15 * 3_600_000 });
  await town.press("Add schedule");
  await town.type("Id", "mondays");
  const added = `{"id": "mondays", "when": {"weekday": "Mon"}, "partial": true, "blocks": [
      {"from": "15:00", "to": "16:00", "at": "lane/well"}]},\n    `;
  await town.expectChanges({ [ADA]: [['{"id": "job"', `${added}{"id": "job"`]] });
  await town.press("Delete schedule");
  await town.expectChanges();

  await schedule(viewer, "job").click();
  await town.press("Copy schedule");
  const job = DALE[ADA].match(/\{"id": "job".*?\}\]\},/s)[0];
  const copy = job.replace('"job"', '"job_copy"');
  await town.expectChanges({ [ADA]: [[job, `${copy}\n    ${job}`]] });
  await town.press("Try job earlier");
  await town.expectChanges({ [ADA]: [["// her living", `// her living\n    ${copy}`]] });
});

test("a new NPC from a template gets a file beside the others, which undo takes away", async ({ edit, viewer }) => {
  const town = await edit(DALE);
  await town.press("New NPC");
  await town.field("Name").fill("Dóra Vik");
  await town.keys("Tab");
  await town.pick("Template", "local");
  await town.press("Add NPC");
  await expect(viewer.toast).toContainText("has no binding bed");
  await town.press("Pick on the map: @bed");
  await viewer.clickMap("lane/home");
  await town.press("Add NPC");
  await expect(town.row("idler")).toBeVisible();
  expect(town.read("npcs/dóra_vik.json")).toBe(
    '{"id": "dóra_vik", "name": "Dóra Vik", "template": "local", "bindings": {"bed": "lane/home"}}\n',
  );
  await town.expectChanges();
  await town.press("Undo");
  await expect(viewer.lanes).toHaveCount(3);
  expect(existsSync(`${town.folder}/npcs/dóra_vik.json`)).toBe(false);

  await viewer.lane("cy").click();
  await viewer.panel.getByText("Name, speed and bindings").click();
  await town.press("Delete NPC");
  await expect(viewer.lanes).toHaveCount(2);
  expect(existsSync(`${town.folder}/npcs/cy.json`)).toBe(false);
  await town.press("Undo");
  await town.expectChanges();
});

test("the editor's forms are accessible", async ({ edit, page, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  const expectNoFaults = async () => {
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
      .analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  };
  await schedule(viewer, "job").click();
  await viewer.settle();
  await expectNoFaults();
  await town.clickBlock("job", "10:00");
  for (const summary of await viewer.panel.locator("summary").all()) await summary.click();
  await expectNoFaults();
  await town.press("Map");
  await town.press("bench");
  await expectNoFaults();
});
