import { expect, test } from "./support/fixtures.js";
import { at } from "./support/programs.js";

/** Ana comes to the shop twenty minutes before it opens. A beat raises a wall at noon. */
const town = {
  format: 1,
  speed: 1,
  facts: { flood: false },
  worlds: [
    {
      id: "lane",
      grid: { rows: ["...............", "...............", "..............."] },
      places: { home: [0, 1], door: [10, 1] },
      walls: [{ id: "water", box: [13, 0, 14, 2], when: { flood: true } }],
    },
    { id: "shop", kind: "interior", grid: { rows: ["....."] }, places: { door: [0, 0], till: [4, 0] } },
  ],
  portals: [{ id: "shop", from: "lane/door", to: "shop/door", hours: "09:00-17:00" }],
  story: [{ id: "flood", when: { time: "12:00" }, set: { flood: true } }],
  npcs: [
    {
      id: "ana",
      schedules: [
        {
          blocks: [
            { from: "08:30", at: "shop/till" },
            { from: "10:00", at: "lane/home" },
          ],
        },
      ],
    },
  ],
};

test("a wait is on the timeline, and Why says what it is for", async ({ viewer, serve }) => {
  await viewer.open((await serve(town)).url, { time: at("08:50") });
  await expect(viewer.lane("ana").locator(".bar.waiting")).toHaveAttribute("data-tip", /^08:40–09:00 wait/);
  await viewer.clickMap("lane/door");
  await expect(viewer.answer).toContainText("until shop opens at 09:00");
});

test("doors and walls are as they stand at the moment in view", async ({ viewer, serve }) => {
  await viewer.open((await serve(town)).url, { time: at("08:00") });
  await expect(await viewer.hoverMap("lane/door")).toContainText(/\(shut\)\s*09:00 to 17:00/);
  expect(await viewer.colourAt("ground", "lane/14,0")).toBe(await viewer.colour("floor"));

  await viewer.setClock("12:00");
  expect(await viewer.colourAt("ground", "lane/14,0")).toBe(await viewer.colour("wall"));
  await viewer.hoverMap("lane/5,0");
  await expect(await viewer.hoverMap("lane/door")).toContainText(/Door to shop\s*09:00 to 17:00/);
});
