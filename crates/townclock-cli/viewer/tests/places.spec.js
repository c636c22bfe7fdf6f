import { expect, test } from "./support/fixtures.js";
import { at } from "./support/programs.js";

const visitors = (viewer) => viewer.panel.getByRole("list", { name: "Who comes" }).getByRole("button");

test("a place's lane says who is there when", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  await viewer.button("Places").click();
  const desks = viewer.lane("school/desks");
  await expect(desks).toContainText("2/2");
  await desks.locator(".level").first().hover();
  await expect(page.getByRole("tooltip")).toHaveText("09:00–12:00 2 people at school/desks\nPip Alder, Wren Alder");
  await desks.click();
  await expect(viewer.world).toHaveValue("school");
});

test("a click on a place lists who comes, and a click on a name says why", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook, { world: "school", time: at("05:00") });
  await viewer.clickMap("school/desks");
  await expect(viewer.panel.getByRole("status")).toHaveText(
    "2 people come on day 1, at most 2 at once. It has 2 spots.",
  );
  await expect(visitors(viewer)).toHaveText([/^Pip Alder +09:00–12:00/, /^Wren Alder +09:00–12:00/]);
  await visitors(viewer).last().click();
  await expect(viewer.answer).toContainText("Wren Alder is at school/desks");
});

test("the keyboard alone lists who comes to a place", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { world: "mine", time: at("05:00"), lanes: "places" });
  for (const key of ["/", ..."desks", "Enter"]) await page.keyboard.press(key);
  await expect(visitors(viewer)).toHaveCount(2);
  const isOnPip = () =>
    visitors(viewer)
      .first()
      .evaluate((button) => button === document.activeElement);
  for (let stops = 0; stops < 10 && !(await isOnPip()); stops++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(viewer.answer).toContainText("Pip Alder is at school/desks");

  await viewer.open(millbrook, { time: at("05:00"), camera: { x: 0, y: 20, scale: 30 } });
  for (const key of ["m", "Enter"]) await page.keyboard.press(key);
  await expect(visitors(viewer).filter({ hasText: "Jory" })).toHaveCount(1);
});

test("a patroller is at one stop at a time, and a wanderer about her own place", async ({ viewer, serve }) => {
  const stops = (world) => ["well", "gate"].map((place) => ({ at: `${world}/${place}`, wait: 355 }));
  const npc = (id, block) => ({ id, schedules: [{ blocks: [{ from: "00:00", ...block }] }] });
  const { url } = await serve({
    format: 1,
    speed: 1,
    worlds: [
      { id: "yard", grid: { rows: ["......", "......"] }, places: { gate: [0, 0], well: [5, 0], pen: [4, 0] } },
      { id: "keep", places: ["gate", "well"] },
    ],
    npcs: [
      npc("guard", { at: "yard/gate", patrol: stops("yard") }),
      npc("hen", { at: "yard/pen", wander: 1 }),
      npc("ghost", { at: "keep/gate", patrol: stops("keep") }),
    ],
  });
  const whoIsAt = async (place) => {
    await viewer.open(url, { time: at("03:00"), tab: "place", place, world: "keep" });
    return Promise.all((await visitors(viewer).all()).map((one) => one.textContent()));
  };
  expect(await whoIsAt("yard/well")).toEqual(["guard here now 00:05–06:00 12:05–18:00"]);
  expect(await whoIsAt("yard/gate")).toEqual(["guard  06:05–12:00 18:05–24:00"]);
  expect(await whoIsAt("yard/pen")).toEqual(["hen here now 00:00–24:00"]);
  expect(await whoIsAt("keep/gate")).toEqual([expect.stringMatching(/^ghost +05:55–11:50/)]);
  await expect(await viewer.hoverMap("keep/well")).toContainText("ghost");
});
