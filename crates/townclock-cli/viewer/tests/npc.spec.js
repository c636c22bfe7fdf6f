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

test("a finding sets the day and the facts of its example, and shows the place", async ({ page, viewer, serve }) => {
  const town = ferry();
  town.npcs[0].schedules[0].when = { any: [{ holiday: true }, { not: { weekday: "Thu" } }] };
  const { url, file } = await serve(town);
  const { issues } = cli("check", file);
  await viewer.open(url);
  await viewer.tab("Check");
  await expect(viewer.panel.locator(".finding")).toHaveCount(issues.length);
  await viewer.panel.getByRole("button", { name: /unreachable/ }).click();

  const { example } = issues.find(({ code }) => code === "unreachable");
  expect(example.day % 7).toBe(4);
  await expect(page.locator("#date")).toContainText(`Day ${example.day} · Thu`);
  await expect(page.locator("#chips")).toContainText("bridge_out = true");
  await expect(viewer.clock).toHaveValue("09:00");
  await expect(viewer.world).toHaveValue("isle");
  await expect(page).toHaveURL(/place=isle%2Ftower/);
  await viewer.button("See why").click();
  await expect(viewer.panel).toContainText("The door bridge is shut");
  await viewer.button("Leave the example").click();
  await expect(viewer.lane("odo").locator(".bar.trouble")).toHaveCount(0);
});
