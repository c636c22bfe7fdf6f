import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, cli } from "./support/programs.js";
import { ferry } from "./support/towns.js";

test("compiled steps stand beside the schedules and the five slots", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook, { npc: "mira" });
  await viewer.tab("Day");
  const steps = viewer.panel.getByRole("region", { name: "Compiled steps" }).getByRole("button");
  const expected = cli("day", MILLBROOK, "mira").steps;
  await expect(steps).toHaveText(expected.map(({ start, place }) => new RegExp(`^${start.slice(2, 7)}.* ${place}`)));

  const inputs = viewer.panel.getByRole("region", { name: "Inputs" });
  await expect(inputs.locator(".slot-name")).toHaveText(["story", "quest", "calendar", "work", "routine"]);
  await expect(inputs.locator("summary", { hasText: "applies" })).toHaveText([/^baking/, /^early_days/]);
  await inputs.getByText("As written in").filter({ visible: true }).first().click();
  await expect(inputs.getByText('"at": "bakery/oven"')).toBeVisible();
  await steps.filter({ hasText: "bake at" }).click();
  await expect(viewer.clock).toHaveValue("04:00");
});

test("the selected NPC's route is drawn", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("03:02"), npc: "odo" });
  await expect(viewer.panel).toContainText("bank → isle");
  expect(await viewer.colourAt("ground", "bank/15,0")).toBe(await viewer.colour("accent"));
  await page.keyboard.press("Escape");
  expect(await viewer.colourAt("ground", "bank/15,0")).toBe(await viewer.colour("floor"));
});

test("schedules and overrides with no id read well", async ({ page, viewer, serve }) => {
  const town = ferry();
  delete town.npcs[1].schedules[0].id;
  await viewer.open((await serve(town)).url, { tab: "day" });
  await expect(viewer.panel.getByRole("heading", { level: 2 })).toHaveText("What is her day?");
  await viewer.panel.getByRole("button", { name: "Una" }).click();
  await viewer.tab("Why");
  await expect(viewer.answer).toContainText("Because schedule 1 won");
  await expect(viewer.panel.locator(".won .grow")).toHaveText("schedule 1");

  await viewer.tab("What if");
  await page.getByLabel("Send to").fill("bank/barn");
  await viewer.button("Put in").click();
  await expect(page.getByRole("list", { name: "What-ifs" })).toHaveText(
    "una: quest override at bank/barn from day 1, 09:00 until day 1, 11:00",
  );
  await expect(viewer.lane("una").locator(".bar.performing[data-source=quest]")).toHaveText("barn");
  await viewer.tab("Why");
  await expect(viewer.answer).toContainText("Because override won");
});
