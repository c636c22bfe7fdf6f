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

test("a gap and a shared spot show at their own times, and stay chosen as others are mended", async ({
  page,
  viewer,
  serve,
  write,
}) => {
  const town = ferry();
  town.npcs[2].schedules[0].blocks[1].at = "bank/barn";
  await viewer.open((await serve(town)).url, { tab: "check" });
  await viewer.panel.getByRole("button", { name: /Pim: no block covers 22:00/ }).click();
  await expect(viewer.clock).toHaveValue("22:00");
  await viewer.panel.getByRole("button", { name: /both stand at bank\/barn from 20:03/ }).click();
  await expect(viewer.clock).toHaveValue("20:03");

  const [tab, chosen] = [page.getByRole("tab", { name: "Check" }), viewer.panel.locator("[aria-current=true]")];
  const before = await viewer.panel.locator(".finding").count();
  town.npcs[0].schedules[1].blocks[1].at = "bank/jetty";
  write("town/town.json", town);
  await expect(viewer.panel.locator(".finding")).toHaveCount(before - 1);
  await expect(chosen).toContainText("both stand at bank/barn");

  write("town/town.json", "{");
  await expect(viewer.panel).toContainText("The town cannot be read");
  await expect(tab).toHaveText("Check1");
  write("town/town.json", ferry());
  await expect(viewer.panel.getByRole("button", { name: /unreachable/ })).toBeVisible();
  await expect(chosen).toHaveCount(0);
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
